"""What a family of games must offer to the referee, the checkers, the search and the views."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from synth.core.calls import Play, Then
from synth.core.cells import Cell
from synth.core.errors import InputError, Rejected
from synth.core.evidence import Certificate, Recipe
from synth.core.model import Model
from synth.core.replay import Policy, Replay, follow, replay
from synth.core.table import Schema, Situation, Strategy

MAIN = "main"
# Before solving, "sat+symmetry" breaks the model's symmetries, and "sat+count" tightens it by a count.
# "cp+local" can only find, and "own" is the part's own `search`.
Engine: TypeAlias = Literal["sat", "sat+symmetry", "sat+count", "cp", "cp+local", "lp", "matching", "own"]


@dataclass(frozen=True)
class Goal:
    """Rows of `given` bind. With `within`, at most that many situations may depart from `near`."""

    given: Strategy = field(default_factory=dict)
    near: Strategy = field(default_factory=dict)
    within: int | None = None

    def binds(self, schemas: Mapping[str, Schema]) -> bool:
        tables = [*self.given.values(), *(self.near.values() if self.within is not None else ())]
        return any(table.rows and table.schema.name in schemas for table in tables)


@dataclass(frozen=True)
class Attempt:
    """One entry in the race. It starts once the others have had `delay` seconds, with `share` of the time.

    `finds` says which answer it is good for, so that `solve` and `prove` can each put theirs first.
    """

    recipe: Recipe
    engine: Engine
    finds: Literal["strategy", "proof", "either"] = "either"
    delay: float = 0.0
    share: float = 1.0
    seed: int = 0


@dataclass(frozen=True)
class Formulation:
    """A model of one part. `lift` turns a solution into moves; a relaxation has none.

    `scope` is a sentence on what a refutation shows. `shortfall` words a counting argument, given how
    many demands there are and how many can be met.
    """

    model: Model
    lift: Callable[[Sequence[int]], Policy] | None
    scope: str = ""
    shortfall: Callable[[int, int], str] | None = None


@dataclass(frozen=True)
class Relabelling:
    """A symmetry of one part. `apply` takes a table's name and a row, and returns the row's image.

    `tried` and `chosen` are for a person; `details` spells it out as JSON. It is `best` if none fits better.
    """

    apply: Callable[[str, Situation, Cell], tuple[Situation, Cell]]
    tried: str
    chosen: str
    best: bool = True
    details: Mapping[str, Any] = field(default_factory=dict)


class Part(ABC):
    """A game that the team must survive. No table belongs to two parts."""

    name: str = MAIN
    start: Then

    @property
    @abstractmethod
    def schemas(self) -> Mapping[str, Schema]:
        """The part's tables, by name."""

    @abstractmethod
    def formulate(self, recipe: Recipe, goal: Goal) -> Formulation:
        """Trusted: if a strategy meets the goal, this model has a solution.

        The recipe may come from a stranger's certificate. Raises Rejected for any that is not understood.
        """

    @abstractmethod
    def exact_recipe(self, goal: Goal) -> Recipe:
        """A recipe for `formulate` whose model has a solution only if a strategy meets the goal, too."""

    @abstractmethod
    def attempts(self, goal: Goal) -> list[Attempt]:
        """What is worth racing, most promising first."""

    def narrow(self, recipe: Recipe, goal: Goal) -> Formulation | None:
        """The model of an attempt that `finds` only strategies, or None if it does not apply. Untrusted."""
        return self.formulate(recipe, goal)

    def search(self, recipe: Recipe) -> Strategy | Certificate | None:
        """Runs an attempt whose engine is "own". Untrusted."""
        return None

    def check_own(self, certificate: Certificate) -> str:
        """Checks a kind of certificate that only this family has, and returns its reason."""
        raise Rejected(f"A certificate of kind {certificate.kind!r} proves nothing about this game.")

    def policy(self, strategy: Strategy) -> Policy:
        return follow(strategy)

    def verify(self, strategy: Strategy) -> Replay:
        """The referee's finding on a strategy."""
        return replay(self.start, self.schemas, self.policy(strategy))

    def narrate(self, play: Play) -> list[str]:
        """A play, perhaps unfinished, as lines for a person."""
        lines = []
        for step in play:
            call = step.call
            if call.kind == "decide":
                seen = ", ".join(f"{column}={cell or '(empty)'}" for column, cell in call.seen.items())
                lines.append(f"{call.name} sees {seen or 'nothing'}, and moves {step.cell}.")
            else:
                who = "Chance" if call.kind == "chance" else "The adversary"
                lines.append(f"{who} picks {call.name} = {step.cell or '(empty)'}.")
        return lines

    def outcome(self, play: Play) -> dict[str, int | str]:
        """What there is to say of a finished play besides who won, such as `mulligans_left`."""
        return {}

    def align(self, rows: Strategy, target: Strategy) -> Relabelling:
        """The symmetry that brings `rows` closest to `target`, and onto it if any can. No wildcards."""
        return Relabelling(
            lambda table, situation, move: (situation, move),
            "none, as synth knows no symmetry of these tables",
            "nothing relabelled",
        )


@dataclass(frozen=True)
class Game:
    """`parameters` are those that `--set` can change, as solved. `digest` identifies the game itself."""

    name: str
    parameters: Mapping[str, Any]
    digest: str
    parts: tuple[Part, ...]

    @property
    def schemas(self) -> dict[str, Schema]:
        return {name: schema for part in self.parts for name, schema in part.schemas.items()}

    def part(self, name: str) -> Part:
        for part in self.parts:
            if part.name == name:
                return part
        raise InputError(f"{self.name} has no part {name!r}, only {', '.join(p.name for p in self.parts)}.")


def digest_of(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()


def rows_digest(strategy: Strategy) -> str | None:
    """The same for the same rows, however their files were saved."""
    rows = {name: sorted(table.rows.items()) for name, table in strategy.items() if table.rows}
    return digest_of(rows) if rows else None
