"""A game, its parts, and what may be asked of a strategy for it."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

from synth.kernel.calls import Then
from synth.kernel.errors import InputError, Rejected
from synth.kernel.referee import Referee, Replay, follow
from synth.kernel.tables import Schema, Situation, Strategy

if TYPE_CHECKING:
    from synth.kernel.games.rules.graph import Explored
    from synth.kernel.model import Encoding

MAIN = "main"
# Pairs of a table and a column on which its move may not depend.
Ignored: TypeAlias = frozenset[tuple[str, str]]


@dataclass(frozen=True)
class Goal:
    """Rows of `given` bind. With `within`, at most that many situations may depart from `near`."""

    given: Strategy = field(default_factory=dict)
    near: Strategy = field(default_factory=dict)
    within: int | None = None
    ignore: Ignored = frozenset()

    def binds(self, schemas: Mapping[str, Schema]) -> bool:
        """Whether it asks more of these tables than that they win."""
        return self.has_rows(schemas) or self.ignores(schemas)

    def ignores(self, schemas: Mapping[str, Schema]) -> bool:
        return any(table in schemas for table, _ in self.ignore)

    def has_rows(self, schemas: Mapping[str, Schema]) -> bool:
        tables = [*self.given.values(), *(self.near.values() if self.within is not None else ())]
        return any(table.rows and table.schema.name in schemas for table in tables)


class Part(ABC):
    """A game that the team must survive. No table belongs to two parts."""

    family: ClassVar[str]
    # Otherwise, asking for `schemas` explores the whole game.
    declares_tables: ClassVar[bool] = True
    name: str = MAIN
    start: Then

    @property
    def title(self) -> str:
        return "main game" if self.name == MAIN else self.name

    @property
    @abstractmethod
    def schemas(self) -> Mapping[str, Schema]:
        """The part's tables, by name."""

    @property
    @abstractmethod
    def encoding(self) -> "Encoding":
        """Only certificates rest on it, so it is imported when one is made or checked."""

    @property
    def explored(self) -> "Explored | None":
        """The graph, if its models are built from one."""
        return None

    def confirm_graph(self) -> bool:
        """Whether its models rest on merged states. If so, the graph is first tested against the rules."""
        return False

    @property
    def is_vast(self) -> bool:
        """Whether it has no graph yet, and had better be tried without one. No verdict rests on this."""
        return False

    def check_own(self, kind: str, recipe: Mapping[str, Any], proof: str) -> int | None:
        """Checks a kind of proof that only this family has, and returns its figure, if it has one."""
        raise Rejected(f"A certificate of kind {kind!r:.40} proves nothing about this game.")

    def always_known(self, table: str, situation: Situation) -> Hashable:
        """What the player knows in a situation, whichever columns are ignored."""
        return None

    def verify(self, strategy: Strategy, weigh: bool = False) -> Replay:
        """The referee's finding on a strategy. To `weigh` the odds of a win, no play may be skipped."""
        return Referee(self.schemas, follow(strategy), weigh=weigh).replay(self.start)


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
