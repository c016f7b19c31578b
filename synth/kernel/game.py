"""A game and its parts."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from synth.kernel.calls import Then
from synth.kernel.errors import InputError, Rejected
from synth.kernel.referee import Referee, Replay, follow
from synth.kernel.tables import Schema, Situation, Strategy

if TYPE_CHECKING:
    from synth.kernel.games.rules.graph import Explored
    from synth.kernel.model import Encoding

MAIN = "main"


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
        if found := next((part for part in self.parts if part.name == name), None):
            return found
        raise InputError(f"{self.name} has no part {name!r}, only {', '.join(p.name for p in self.parts)}.")
