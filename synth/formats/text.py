"""Text, TOML and CSV as people really save them."""

import csv
import io
import sys
import tomllib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.util import decode_source
from pathlib import Path
from typing import Any, TypeAlias

from synth.formats.bundled import bundled_folder
from synth.kernel.errors import InputError

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# A row's number, as a spreadsheet shows it, and its cells.
Row: TypeAlias = tuple[int, list[str]]


@contextmanager
def file_errors(path: Path, verb: str = "write to") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot {verb} {path}: {error.strerror}.") from None


def read_bytes(path: Path) -> bytes:
    with file_errors(path, "read"):
        return path.read_bytes()


def decode_text(data: bytes, source: str) -> str:
    """Text in any of the `ENCODINGS`. Every line ends in a bare newline."""
    import chardet

    # It finds no encoding for text that merely looks binary, such as a table whose header starts with GIF8.
    encoding = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := data.decode(encoding or "utf-8")):
            return text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(f"{source} is not a text file. Save it as UTF-8.")


def read_text(path: Path) -> str:
    """A user's data may be in any of the `ENCODINGS`. Code is read as Python reads it."""
    data = read_bytes(path)
    if path.suffix.lower() != ".py":
        return data.decode() if path.is_relative_to(bundled_folder()) else decode_text(data, str(path))
    with suppress(SyntaxError, UnicodeError, LookupError):
        if "\0" not in (text := decode_source(data)):
            return text
    raise InputError(f"{path} is not in an encoding that Python reads. Save it as UTF-8.")


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        curly = " Use straight quotes, not curly ones." if set("“”‘’") & set(text) else ""
        raise InputError(f"{path} is not valid TOML: {error}.{curly}") from None


def split_best(
    text: str, source: str, delimiters: str, fit: Callable[[list[Row], str], Any]
) -> tuple[str, list[Row]]:
    """The delimiter whose rows `fit` scores highest, the earliest on a tie, and those rows.

    csv.Sniffer gives up on a title or a ragged row, and splits `1,5;2,5` at its commas.
    """
    present = [each for each in delimiters if each in text or each == delimiters[0]]
    splits = ((each, split_rows(text, each, source)) for each in present)
    return max(splits, key=lambda split: fit(split[1], split[0]))


def split_rows(text: str, delimiter: str, source: str) -> list[Row]:
    """The rows that hold anything, with their cells stripped."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(number, [cell.strip() for cell in row]) for number, row in enumerate(reader, 1)]
    except csv.Error as error:
        raise InputError(f"{source} line {reader.line_num} is not valid CSV: {error}.") from None
    return [(number, cells) for number, cells in rows if any(cells)]


def csv_bytes(rows: Iterable[Sequence[str]]) -> bytes:
    """Cells are written as they come: pass users' text through `cells.encode` first."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


@contextmanager
def all_digits() -> Iterator[None]:
    """Lifts Python's limit on the digits of a number as text, which exact fractions can pass."""
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(limit)
