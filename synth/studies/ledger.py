"""A study's folder. Each instance's evidence is stored as it arrives, and a summary at the end."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any

from synth.formats.folders import check_destination, publish
from synth.kernel.errors import InputError
from synth.studies.instances import Instance, Outcome


@dataclass
class Ledger:
    """`redone` names the instances whose stored evidence could not be kept."""

    command: str
    out: Path | None
    changed: bool = False
    redone: list[str] = field(default_factory=list)

    def folder(self, *names: str) -> Path | None:
        return None if self.out is None else self.out.joinpath(*names)

    def reserve(self, subject: str, names: Sequence[str], subfolders: Sequence[str], game: object) -> None:
        """Refuses, before any work, a folder in which the summary's `names` would cost somebody something."""
        check_destination(self.out, subject=subject, study=self.command, names=names, inputs=[game])
        for name in subfolders:
            check_destination(self.folder(name))

    def enter(self, instance: Instance, outcome: Outcome) -> Outcome:
        """Stores any new evidence, and returns the outcome without it."""
        if outcome.record and instance.folder is not None:
            if not self.changed:
                # An earlier summary must not outlive what it describes, even if this run is killed.
                publish(self.out, {}, {"command": self.command})
                self.changed = True
            if instance.folder.exists():
                self.redone.append(instance.name)
            _store(instance.folder, outcome)
        return replace(outcome, files={})

    @contextmanager
    def summarised(self, summary: Callable[[], tuple[Mapping[str, bytes], dict[str, Any]]]) -> Iterator[None]:
        """Writes the summary at the end, and also when Ctrl-C stops a run that has stored something."""
        ended = False
        try:
            yield
            ended = True
        except KeyboardInterrupt:
            ended = self.changed
            raise
        finally:
            if ended and self.out is not None:
                files, record = summary()
                publish(self.out, files, {"command": self.command} | record)


def _store(folder: Path, outcome: Outcome) -> None:
    """A folder that was edited or damaged is moved aside: it may hold somebody's work."""
    try:
        publish(folder, outcome.files, outcome.record)
    except InputError as refusal:
        check_destination(folder.parent)
        names = (folder.with_name(f"{folder.name}.rejected-{number}") for number in count(1))
        try:
            folder.rename(next(name for name in names if not name.exists()))
        except OSError:
            raise refusal from None
        publish(folder, outcome.files, outcome.record)
