"""Result folders, and the one rule of `--out`: replace only what synth wrote and nobody has edited since.

A record lists what was written, with each file's SHA-256, and is sealed with its own. A folder's record is
its result.json. A lone file's lies beside it, since LRAT and IBM's format have no room for a comment.
"""

import hashlib
import json
import os
import signal
import stat
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any

from synth.formats.certificates import CERTIFICATE, PROOF_FILES
from synth.formats.privacy import without_paths
from synth.formats.tables import TABLE_SUFFIXES, match_files
from synth.formats.text import file_errors, read_bytes
from synth.kernel.checker import LEAF_SUFFIX, LEAVES, MAX_LEAF_BYTES
from synth.kernel.errors import InputError, Rejected
from synth.kernel.game import Game

RECORD = "result.json"
FORMAT = 1
EARLIER = "earlier"
_RESERVED = (RECORD, CERTIFICATE, *PROOF_FILES)
# Two records that agree in these answer the same question.
_QUESTION = ("digest", "given", "ignore", "distance")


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
    """The content of a result.json, which is untrusted; empty if it has another shape."""
    with suppress(ValueError, RecursionError):
        record = json.loads(data or b"")
        if isinstance(record, dict) and "format" in record and isinstance(record.get("files"), dict):
            return {key: value for key, value in record.items() if key != "seal"}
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
    subject: str | None = None,
    inputs: Iterable[object] = (),
    rows: Sequence[Path | None] = (),
    study: str | None = None,
    names: Iterable[str] = (),
) -> None:
    """Refuses now, before the work, a folder in which a new result would cost somebody something.

    The result is about `game`, or else the `subject` so named, and will have files with these `names`.
    The files among `inputs` must survive, and so must the folders of `rows`.
    """
    if out is None:
        return
    with file_errors(out):
        existing = next(path for path in (out, *out.absolute().parents) if _mode(path))
        if not existing.is_dir():
            raise InputError(f"Cannot write to {out}: {existing} is a file. Choose another --out.")
        if not os.access(existing, os.W_OK | os.X_OK):
            raise InputError(f"Cannot write to {out}: permission denied. Choose another --out.")
        if existing != out:
            return
        if any(folder and folder.resolve() == out.resolve() for folder in rows):
            raise InputError(f"--out would replace the rows in {out}. Choose another folder.")
        earlier, ours = _unedited(out / RECORD)
        paths = {Path(each).resolve(): each for each in (*inputs, *rows) if isinstance(each, str | Path)}
        for kept in paths.keys() & {(out / name).resolve() for name in ours}:
            raise InputError(f"A new result in {out} would remove {paths[kept]}. Choose another --out.")
        others = [it for it in _result_names(out, table_folders(game) if game else ()) if it not in ours]
        tables = match_files(others, game.schemas, str(out)).values() if game else ()
        for name in (*tables, *_RESERVED, *names):
            if name not in ours and os.path.lexists(out / name):
                raise _not_ours(out / name)
    if earlier and earlier.get("command") != study:
        held = f"result that is no {study}" if study else earlier["command"]
        raise InputError(f"{out} holds a {held}. Choose another --out.")
    _refuse_other_game(out, earlier, game.name if game else subject)


def publish(out: Path | None, files: Mapping[str, bytes], record: Mapping[str, Any]) -> None:
    """Writes `files` and their result.json, whole or not at all.

    A result for another version of the game, such as other parameters, is not replaced but moved to EARLIER.
    """
    if out is None:
        return
    names, study = [name for name in files if name != RECORD], record.get("command")
    check_destination(out, subject=_subject(record), study=study, names=names)
    with file_errors(out), _uninterrupted():
        folder = out.resolve()
        earlier, ours = _unedited(folder / RECORD)
        folder.parent.mkdir(parents=True, exist_ok=True)
        whole = not folder.exists() or _can_swap(folder, ours)
        with tempfile.TemporaryDirectory(prefix=".synth-", dir=folder.parent if whole else folder) as staging:
            new, old = Path(staging, "new"), Path(staging, "old")
            record = _draft(new / RECORD, record, ((name, [files[name]]) for name in sorted(names)))
            _inherit_modes(new, folder, folder / RECORD)
            if earlier and not _supersedes(record, earlier, folder / RECORD):
                old = next(it for n in count(1) if not os.path.lexists(it := out / EARLIER / str(n)))
                _exchange(folder, new, [*names, RECORD], old, ours)
                _say_kept(old)
            elif whole:
                _move_all([(folder, old)] * folder.exists() + [(new, folder)])
            else:
                _exchange(folder, new, [*names, RECORD], old, ours)


def publish_file(out: Path, chunks: Iterable[bytes], game: Game) -> None:
    """Writes a report or an export of `game`, whole or not at all. A link is followed."""
    with file_errors(out):
        if (mode := _mode(out)) and not stat.S_ISREG(mode):
            kind = "folder" if stat.S_ISDIR(mode) else "pipe or a device"
            raise InputError(f"Cannot write to {out}: it is a {kind}. Give --out the name of a file.")
        folder, name = out.resolve().parent, out.resolve().name
        label = f".{name}.synth"
        if name in record_in(folder).get("files", ()):
            raise InputError(f"{out} belongs to the result in its folder. Choose another --out.")
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".synth-", dir=folder) as staging:
            new, old = Path(staging, "new"), Path(staging, "old")
            record = _draft(new / label, {"game": game.name}, [(name, chunks)])
            # An empty file, as mktemp makes, holds nothing to lose.
            if out.exists() and out.stat().st_size:
                if _sha256(out) == record["files"][name]:
                    return
                earlier, ours = _unedited(folder / label)
                if name not in ours:
                    raise _not_ours(out)
                _refuse_other_game(out, earlier, game.name)
            elif os.path.lexists(folder / label):
                _own_record(folder / label)
            _inherit_modes(new, folder, out)
            with _uninterrupted():
                _exchange(folder, new, [name, label], old, [it for it in (label, name) if _mode(folder / it)])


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


def _mode(path: Path) -> int:
    """0 if nothing is there. Unlike `exists`, it raises for a loop of links."""
    with suppress(FileNotFoundError, NotADirectoryError):
        return path.stat().st_mode
    return 0


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _as_json(record: Mapping[str, Any]) -> bytes:
    return f"{json.dumps(record, indent=2, default=repr)}\n".encode()


def _sealed(record: Mapping[str, Any]) -> bytes:
    return _as_json({**record, "seal": hashlib.sha256(_as_json(record)).hexdigest()})


def _own_record(path: Path) -> dict[str, Any]:
    data = path.read_bytes() if path.is_file() and not path.is_symlink() else b""
    if not (record := stored_record(data)) or record["format"] != FORMAT:
        raise _not_ours(path)
    # The first two releases wrote no seal.
    if data not in (_sealed(record), _as_json(record)):
        raise _edited(path) if b'"seal"' in data else _not_ours(path)
    return record


def _unedited(path: Path) -> tuple[dict[str, Any], list[str]]:
    """The record at `path`, and the names of it and of its files that remain. Refuses if one was edited."""
    if not os.path.lexists(path):
        return {}, []
    record, folder, ours = _own_record(path), path.parent, [path.name]
    for name, digest in record["files"].items():
        file = folder / name
        if "\0" not in name and file.is_file() and file.resolve() == folder.resolve() / name.lstrip("/"):
            if _sha256(file) != digest:
                raise _edited(file)
            ours.append(name)
    return record, ours


def _subject(record: Mapping[str, Any]) -> str | None:
    """A design's `game` is the deck that it found."""
    return record.get("rules_of" if record.get("command") == "design" else "game")


def _refuse_other_game(out: Path, earlier: Mapping[str, Any], subject: str | None) -> None:
    # A study that was killed has named no game, and each of its cells looks after itself.
    theirs = _subject(earlier) or (subject if "command" in earlier else None)
    if earlier and subject and theirs != without_paths(subject):
        other = f"another game, {theirs!r:.60}" if theirs else "another question"
        raise InputError(f"{out} was written for {other}. Move it, or choose another --out.")


def _supersedes(record: Mapping[str, Any], earlier: Mapping[str, Any], path: Path) -> bool:
    """Whether nothing is lost with the `earlier` result, whose record is at `path`."""
    if record == earlier:
        return True
    same = record.get("digest") and all(record.get(key) == earlier.get(key) for key in _QUESTION)
    # A study's summary only repeats what its cells hold. Without a seal, an edit would not show.
    return bool(same or "command" in record) and path.read_bytes() == _sealed(earlier)


def _draft(
    path: Path, about: Mapping[str, Any], files: Iterable[tuple[str, Iterable[bytes]]]
) -> dict[str, Any]:
    """Writes a record at `path` and its files beside it, and returns the record as it will be read."""
    path.parent.mkdir()
    digests = {}
    for name, chunks in files:
        (target := path.parent / name).parent.mkdir(parents=True, exist_ok=True)
        with target.open("wb") as file:
            file.writelines(chunks)
        digests[name] = _sha256(target)
    record = {"format": FORMAT, **without_paths(json.loads(_as_json(about))), "files": digests}
    path.write_bytes(_sealed(record))
    return record


def _inherit_modes(new: Path, folder: Path, model: Path) -> None:
    """What replaces a file or a folder is as private as it was. A file with a new name follows `model`."""
    for path in (*new.rglob("*"), new):
        before = folder / path.relative_to(new)
        if (before := before if before.exists() or path.is_dir() else model).exists():
            # Some file systems have neither groups nor modes.
            with suppress(OSError):
                os.chown(path, -1, before.stat().st_gid)
            with suppress(OSError):
                path.chmod(stat.S_IMODE(before.stat().st_mode))


def _can_swap(folder: Path, ours: list[str]) -> bool:
    """Whether the folder itself may be replaced: it holds nothing else, and nobody stands in it."""
    expected = {*ours, *(parent.as_posix() for name in ours for parent in PurePosixPath(name).parents)}
    return (
        not Path.cwd().is_relative_to(folder)
        and not folder.is_mount()
        and os.access(folder.parent, os.W_OK)
        and all(path.relative_to(folder).as_posix() in expected for path in folder.rglob("*"))
    )


def _exchange(folder: Path, new: Path, arriving: list[str], old: Path, leaving: list[str]) -> None:
    """The record leaves first and arrives last, so that it never vouches for a mixture."""
    _move_all([(folder / it, old / it) for it in leaving] + [(new / it, folder / it) for it in arriving])
    for emptied in sorted({it for name in leaving for it in PurePosixPath(name).parents[:-1]}, reverse=True):
        with suppress(OSError):
            (folder / emptied).rmdir()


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


def _edited(path: Path) -> InputError:
    return InputError(f"{path} was changed after synth wrote it. Move it, or choose another --out.")


def _say_kept(folder: Path) -> None:
    import logging

    logging.getLogger("synth").warning(
        "The result that was there may still matter, so it is kept in %s.", folder
    )


@contextmanager
def _uninterrupted() -> Iterator[None]:
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
