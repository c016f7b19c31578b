"""Result folders. They appear whole or not at all, and replace only what `synth` wrote and nobody changed.

Every command takes one route: `check_destination` before its work, and `publish` after it.
"""

import hashlib
import json
import os
import signal
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import Any

from synth.formats.tables import TABLE_SUFFIXES, match_files
from synth.formats.text import read_bytes
from synth.kernel.certificate import CERTIFICATE, PROOF_FILES
from synth.kernel.checker import LEAF_SUFFIX, LEAVES, MAX_LEAF_BYTES
from synth.kernel.errors import InputError, Rejected
from synth.kernel.game import Game

RECORD = "result.json"
FORMAT = 1
_RESERVED = (RECORD, CERTIFICATE, *PROOF_FILES)
_STUDIES = ("sweep", "design")


class Files(Mapping[str, bytes]):
    """Files in memory, and stored leaves, which are too many to hold and are read from `folder` on demand."""

    def __init__(self, held: Mapping[str, bytes], folder: Path, leaves: Iterable[str]) -> None:
        self.held, self.folder, self.leaves = held, folder.absolute(), dict.fromkeys(leaves)

    def __getitem__(self, name: str) -> bytes:
        if name not in self.leaves:
            return self.held[name]
        with file_errors(path := self.folder / name, "read"):
            if path.stat().st_size > MAX_LEAF_BYTES:
                raise Rejected(f"A leaf holds over {MAX_LEAF_BYTES:,} bytes, which is the limit.")
            return path.read_bytes()

    def __contains__(self, name: object) -> bool:
        return name in self.held or name in self.leaves

    def __iter__(self) -> Iterator[str]:
        return iter([*self.held, *self.leaves])

    def __len__(self) -> int:
        return len(self.held) + len(self.leaves)


def read_folder(folder: Path, subfolders: Iterable[str] = ()) -> Mapping[str, bytes]:
    """The tables, certificates and record in a folder and in the named ones below it."""
    if not folder.is_dir():
        problem = "is a file. Give the folder that holds it" if folder.exists() else "does not exist"
        raise InputError(f"{folder} {problem}.")
    held = {name: read_bytes(folder / name) for name in _result_names(folder, subfolders)}
    return Files(held, folder, leaves) if (leaves := leaves_in(folder)) else held


def leaves_in(folder: Path) -> list[str]:
    """Plain files only, since a link could lead out of the folder."""
    with file_errors(folder, "read"):
        paths = [] if (folder / LEAVES).is_symlink() else sorted(folder.glob(f"{LEAVES}/*{LEAF_SUFFIX}"))
        return [f"{LEAVES}/{path.name}" for path in paths if path.is_file() and not path.is_symlink()]


def table_folders(game: Game) -> list[str]:
    return sorted({name.rpartition("/")[0] for name in game.schemas} - {""})


def stored_record(data: bytes | None) -> dict[str, Any]:
    """The content of a result.json, which is untrusted; empty if it is none of ours."""
    with suppress(ValueError, RecursionError):
        record = json.loads(data or b"")
        if isinstance(record, dict) and "format" in record and isinstance(record.get("files"), dict):
            return record
    return {}


def game_record(game: Game, verdict: str, solver: str, seed: int = 0) -> dict[str, Any]:
    return {
        "verdict": str(verdict),
        "game": game.name,
        "parameters": game.parameters,
        "digest": game.digest,
        "solver": solver,
        "seed": seed,
    }


def record_in(folder: Path) -> dict[str, Any]:
    return stored_record(read_bytes(folder / RECORD)) if os.path.isfile(folder / RECORD) else {}


def check_destination(
    out: Path | None,
    game: Game | None = None,
    *,
    inputs: Iterable[object] = (),
    rows: Sequence[Path | None] = (),
    study: str | None = None,
    names: Iterable[str] = (),
) -> None:
    """Refuses now, before the work, a folder in which a new result would cost somebody something.

    The files among `inputs` must survive, and so must the folders of `rows`. Someone else's tables for `game`
    are refused, and so are their files with these `names`. Only a `study` may write to that study's folder.
    """
    if out is None:
        return
    with file_errors(out):
        existing = next(path for path in (out, *out.absolute().parents) if path.exists())
        if not existing.is_dir():
            raise InputError(f"Cannot write to {out}: {existing} is a file. Choose another --out.")
        if not os.access(existing, os.W_OK | os.X_OK):
            raise InputError(f"Cannot write to {out}: permission denied. Choose another --out.")
        if existing != out:
            return
        for folder in (folder for folder in rows if folder and folder.resolve() == out.resolve()):
            raise InputError(f"--out would replace the rows in {folder}. Choose another folder.")
        paths = {Path(each).resolve(): each for each in (*inputs, *rows) if isinstance(each, str | Path)}
        ours = _our_files(out)
        for kept in paths.keys() & {(out / name).resolve() for name in ours}:
            raise InputError(f"A new result in {out} would remove {paths[kept]}. Choose another --out.")
        others = [
            name for name in _result_names(out, table_folders(game) if game else ()) if name not in ours
        ]
        tables = match_files(others, game.schemas, str(out)).values() if game else ()
        for name in (*tables, *_RESERVED, *names):
            if name not in ours and os.path.lexists(out / name):
                raise _not_ours(out / name)
    earlier = record_in(out).get("command")
    if study and ours and earlier != study:
        raise InputError(f"{out} holds a result that is no {study}. Choose another --out.")
    # A study could not resume once its record was replaced.
    if not study and earlier in _STUDIES:
        raise InputError(f"{out} holds a {earlier}. Choose another --out.")


def publish(out: Path | None, files: Mapping[str, bytes], record: Mapping[str, Any]) -> None:
    """Writes `files`, and a result.json that lists them, in place of any earlier result."""
    if out is None:
        return
    manifest = {name: hashlib.sha256(files[name]).hexdigest() for name in sorted(files)}
    described = json.dumps({"format": FORMAT, **record, "files": manifest}, indent=2, default=repr)
    contents = [*(name for name in files if name != RECORD), RECORD]
    study = record.get("command")
    check_destination(out, study=study if study in _STUDIES else None, names=contents)
    with file_errors(out), _uninterrupted():
        target = out.resolve()
        ours = _our_files(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        whole = not target.exists() or _can_swap(target, ours)
        with tempfile.TemporaryDirectory(prefix=".synth-", dir=target.parent if whole else target) as staging:
            new, old = Path(staging, "new"), Path(staging, "old")
            for name in contents:
                (new / name).parent.mkdir(parents=True, exist_ok=True)
                (new / name).write_bytes(f"{described}\n".encode() if name == RECORD else files[name])
            if whole:
                if target.exists():
                    new.chmod(target.stat().st_mode)
                _move_all([(target, old)] * target.exists() + [(new, target)])
            else:
                # The record leaves first and arrives last, so that it never vouches for a mixture.
                leaving = [(target / name, old / name) for name in ours]
                _move_all(leaving + [(new / name, target / name) for name in contents])
                for folder in sorted({f for name in ours for f in PurePosixPath(name).parents[:-1]})[::-1]:
                    with suppress(OSError):
                        (target / folder).rmdir()


def _result_names(folder: Path, subfolders: Iterable[str]) -> list[str]:
    with file_errors(folder, "read"):
        return [
            path.relative_to(folder).as_posix()
            for place in (folder, *(folder / name for name in subfolders))
            if place.is_dir()
            for path in sorted(place.iterdir())
            if (path.suffix.lower() in TABLE_SUFFIXES or path.name in _RESERVED)
            and not path.name.startswith((".", "~$"))
            and not path.is_dir()
        ]


def _our_files(folder: Path) -> list[str]:
    """The files of the earlier result that are still there, the record first."""
    record = record_in(folder)
    ours = [RECORD] if record else []
    for name, digest in record.get("files", {}).items():
        path = folder / name
        if "\0" not in name and path.is_file() and path.resolve() == folder.resolve() / name.lstrip("/"):
            if hashlib.sha256(path.read_bytes()).hexdigest() != digest:
                raise InputError(
                    f"{path} was changed after synth wrote it. Move it, or choose another --out."
                )
            ours.append(name)
    return ours


def _can_swap(folder: Path, ours: list[str]) -> bool:
    """Whether the folder itself may be replaced: it holds nothing else, and nobody stands in it."""
    expected = {*ours, *(parent.as_posix() for name in ours for parent in PurePosixPath(name).parents)}
    return (
        not Path.cwd().is_relative_to(folder)
        and not folder.is_mount()
        and os.access(folder.parent, os.W_OK)
        and all(path.relative_to(folder).as_posix() in expected for path in folder.rglob("*"))
    )


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    done = []
    try:
        for source, destination in moves:
            destination.parent.mkdir(parents=True, exist_ok=True)
            source.rename(destination)
            done.append((source, destination))
    except OSError:
        for source, destination in reversed(done):
            destination.rename(source)
        raise


def _not_ours(path: Path) -> InputError:
    return InputError(f"{path} exists, and synth did not write it. Move it, or choose another --out.")


@contextmanager
def file_errors(path: Path, verb: str = "write to") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot {verb} {path}: {error.strerror}.") from None


@contextmanager
def _uninterrupted() -> Iterator[None]:
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
