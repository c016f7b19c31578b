"""One game of a study: deciding it, and believing stored evidence only once it is checked again."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from synth.families.loader import GameSource, load_game, load_spec
from synth.formats.bundled import locate
from synth.formats.folders import RECORD, game_record, record_in
from synth.formats.records import Verdict
from synth.formats.studies import SPEC
from synth.formats.text import read_toml
from synth.kernel.errors import InputError, Rejected, SynthError
from synth.kernel.game import Game
from synth.kernel.goal import Goal
from synth.runtime.processes import TimeUp
from synth.search.jobs import Effort
from synth.search.result import Result
from synth.search.solve import decide
from synth.strategies.checking import check_folder
from synth.strategies.loading import ignored_columns

# In place of a verdict, for parameters that describe no game.
ERROR = "error"


@dataclass(frozen=True)
class Instance:
    """With `spec`, that text is the game, and is stored beside the evidence. `game` then only names it."""

    name: str
    game: GameSource
    settings: Mapping[str, Any] = field(default_factory=dict)
    folder: Path | None = None
    spec: str | None = None
    ignore: tuple[str, ...] = ()

    def load(self) -> Game:
        if self.spec is None:
            return load_game(self.game, self.settings)
        return load_spec(Path(SPEC).stem, tomllib.loads(self.spec), str(self.game))


@dataclass(frozen=True)
class Outcome:
    """`files` and `record` are new evidence, not yet stored. `timed_out` says that more time may help."""

    verdict: str = Verdict.UNKNOWN
    reason: str = "It was not reached."
    seconds: float = 0.0
    reused: bool = False
    timed_out: bool = False
    # The team wins, but only an easier game than the one in question.
    easier: bool = False
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    record: Mapping[str, Any] = field(default_factory=dict, repr=False)

    @property
    def settled(self) -> bool:
        return self.verdict in (Verdict.STRATEGY, Verdict.IMPOSSIBLE)


def failed(error: SynthError) -> Outcome:
    verdict = ERROR if isinstance(error, InputError) else Verdict.UNKNOWN
    return Outcome(verdict, str(error), timed_out=isinstance(error, TimeUp))


def found(game: Game, result: Result, seed: int, instance: Instance) -> Outcome:
    spec = instance.spec
    files = {**result.files, **({} if spec is None else {SPEC: spec.encode()})}
    record = game_record(game, result.verdict, result.solver or "", seed)
    if instance.ignore:
        record["ignore"] = sorted(set(instance.ignore))
    return Outcome(result.verdict, result.reason, files=files, record=record)


def spec_of(game: GameSource) -> dict[str, Any]:
    """Empty for rules, which are a program, and so run only in a child."""
    if isinstance(game, Mapping):
        return dict(game)
    path = None if callable(game) else locate(game)
    return read_toml(path) if path and path.suffix.lower() == ".toml" else {}


def name_of(game: GameSource) -> str:
    if isinstance(game, Mapping):
        return str(game.get("game"))
    return getattr(game, "__name__", "rules") if callable(game) else locate(game).stem


def settle(instance: Instance, effort: Effort) -> Outcome:
    """For a process that can be killed."""
    game = instance.load()
    ignore = ignored_columns(game, instance.ignore)
    return recheck(instance, game) or found(game, decide(game, effort, ignore=ignore), effort.seed, instance)


def recheck(instance: Instance, game: Game) -> Outcome | None:
    """What the instance's folder proves, if it was written for this very game and passes the checker."""
    if instance.folder is None or not (instance.folder / RECORD).is_file():
        return None
    try:
        record = record_in(instance.folder)
        if record.get("digest") != game.digest:
            return None
        if instance.spec is not None and read_toml(instance.folder / SPEC) != tomllib.loads(instance.spec):
            return None
        check = check_folder(game, instance.folder, Goal(ignore=ignored_columns(game, instance.ignore)))
    except (InputError, Rejected):
        return None
    agrees = check.valid and record.get("verdict") == check.verdict
    return Outcome(check.verdict, check.reason, reused=True) if agrees else None
