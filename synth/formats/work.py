"""The folder of `--work`, which keeps the finished pieces of a long search. Nothing in it is believed.

    work.json             the game and the goal that the folder belongs to
    claims/PART/          a certificate with an empty proof, which names the model that is being refuted
    splits/NAME           the literal that splits a cube
    leaves/NAME.lrat.gz   a cube's refutation, as in a result folder

Each file arrives whole, by a rename, so the search may be killed at any moment.
"""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from synth.formats.certificates import certificate_files, read_certificate
from synth.formats.folders import read_folder
from synth.formats.text import file_errors
from synth.kernel.certificate import Certificate
from synth.kernel.checker import leaf_file
from synth.kernel.errors import InputError, Rejected, Undecided
from synth.kernel.game import Game
from synth.kernel.goal import Goal, rows_digest

LABEL, FORMAT = "work.json", 1
_ARRIVING = ".synth-arriving"
MAX_TEMPORARY_BYTES = 2 * 10**9


@contextmanager
def reserved(folder: Path) -> Iterator[None]:
    """Makes the folder, and keeps other searches out. The lock ends with its process, however that ends."""
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give --work a folder.")
    with file_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        handle = os.open(folder, os.O_RDONLY)
    try:
        with file_errors(folder, "lock"):
            try:
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(
                    f"Another search is using {folder}. Wait for it, or choose another --work."
                ) from None
        yield
    finally:
        os.close(handle)


@dataclass
class Work:
    """A `temporary` folder is one that the user did not name, so it may not grow without bound."""

    folder: Path
    temporary: bool = False
    written: int = 0

    def dedicate(self, game: Game, goal: Goal) -> None:
        """Labels an empty folder, and refuses any other that is not this search's."""
        about = {"given": rows_digest(goal.given), "ignore": sorted(map(list, goal.ignore))}
        label = {"format": FORMAT, "game": game.name, "parameters": game.parameters, "digest": game.digest}
        with file_errors(self.folder, "read"):
            if not set(os.listdir(self.folder)) - {_ARRIVING}:
                return self._write(LABEL, json.dumps(label | about, indent=2, default=repr).encode())
        found = None
        with suppress(OSError, ValueError, RecursionError):
            found = json.loads((self.folder / LABEL).read_bytes())
        if not isinstance(found, dict) or found.keys() != (label | about).keys() or found["format"] != FORMAT:
            problem = "is not empty, and holds no search that this release can resume"
        elif found["digest"] != game.digest:
            problem = (
                f"holds the search of another game: {found['game']!r:.60} with {found['parameters']!r:.200}"
            )
        elif any(found[key] != about[key] for key in about):
            problem = "holds a search of this game under another --given or --ignore"
        else:
            return None
        raise InputError(f"{self.folder} {problem}. Choose another --work.")

    def claim(self, part: str) -> Certificate | None:
        with suppress(InputError, Rejected, KeyError):
            return read_certificate(read_folder(self.folder / "claims" / part))
        return None

    def keep_claim(self, claim: Certificate) -> None:
        for name, data in certificate_files(claim, f"claims/{claim.part}/").items():
            self._write(name, data)

    def split(self, name: str) -> int:
        """0 if the cube has not been split."""
        with suppress(OSError, ValueError):
            return int((self.folder / "splits" / name).read_bytes())
        return 0

    def has_leaf(self, name: str) -> bool:
        return (self.folder / leaf_file(name)).is_file()

    def keep(self, name: str, piece: int | bytes) -> None:
        if isinstance(piece, int):
            self._write(f"splits/{name}", f"{piece}\n".encode())
        else:
            self._write(leaf_file(name), piece)

    def drop_leaf(self, name: str) -> None:
        with file_errors(self.folder):
            (self.folder / leaf_file(name)).unlink(missing_ok=True)

    def _write(self, name: str, data: bytes) -> None:
        self.written += len(data)
        if self.temporary and self.written > MAX_TEMPORARY_BYTES:
            size = f"{MAX_TEMPORARY_BYTES / 1e9:g} GB"
            raise Undecided(f"The unfinished proof has passed {size}. Give it a folder with --work.")
        path, arriving = self.folder / name, self.folder / _ARRIVING
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            arriving.unlink(missing_ok=True)
            arriving.write_bytes(data)
            arriving.replace(path)
        except OSError as error:
            kept = "The finished cases are kept, and the same command goes on from them."
            advice = "Choose a folder with --work." if self.temporary else kept
            raise InputError(f"Cannot write to {self.folder}: {error.strerror}. {advice}") from None
