"""Finding the bundled games and examples."""

from collections.abc import Collection
from pathlib import Path

from synth.formats.spelling import suggest
from synth.kernel.errors import InputError

_PACKAGE = Path(__file__).resolve().parent.parent


def bundled_folder() -> Path:
    # A wheel carries `encodings/` as `synth/bundled`; an editable install sees only the checkout.
    shipped = _PACKAGE / "bundled"
    return shipped if shipped.is_dir() else _PACKAGE.parent / "encodings"


def bundled_files(suffixes: Collection[str] = (".toml", ".py", ".csv")) -> dict[str, Path]:
    return {path.stem: path for path in sorted(bundled_folder().iterdir()) if path.suffix in suffixes}


def locate(
    reference: str | Path, suffixes: Collection[str] = (".toml", ".py", ".csv"), offered: Collection[str] = ()
) -> Path:
    """The file that a bundled name or a path stands for. An error suggests the `offered` names, or all."""
    bundled = bundled_files(suffixes)
    if isinstance(reference, str) and reference in bundled:
        return bundled[reference]
    path = Path(reference)
    if path.suffix.lower() in suffixes:
        if not path.is_file():
            raise InputError(f"There is no file {path}.")
        return path
    if ".csv" in suffixes and path.suffix.lower() in (".tsv", ".txt"):
        raise InputError(f"If {path} is a payoff matrix, name it {path.stem}.csv. Tabs are read too.")
    raise InputError(
        f"{str(reference)!r} is neither a bundled name nor a {' or '.join(suffixes)} file. "
        + suggest(str(reference), offered or bundled)
    )


def summary(path: Path) -> str:
    """A bundled file describes itself in its first line: a comment, a docstring or a title."""
    return path.read_text("utf-8").partition("\n")[0].strip('#", ')
