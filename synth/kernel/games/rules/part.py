"""A rules file as a `Game`."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from synth.kernel.calls import Then
from synth.kernel.errors import Rejected
from synth.kernel.game import Game, Part
from synth.kernel.games.rules.explore import Explorer
from synth.kernel.games.rules.graph import Explored
from synth.kernel.referee import Referee, Replay, follow
from synth.kernel.tables import Schema, Strategy

if TYPE_CHECKING:
    from synth.kernel.games.rules.encoding import RulesEncoding


class RulesPart(Part):
    family = "rules"
    declares_tables = False

    def __init__(self, start: Then) -> None:
        self.start = start

    @cached_property
    def explored(self) -> Explored:
        return Explorer().explore(self.start)

    @property
    def schemas(self) -> Mapping[str, Schema]:
        return self.explored.schemas

    @cached_property
    def encoding(self) -> "RulesEncoding":
        from synth.kernel.games.rules.encoding import RulesEncoding

        return RulesEncoding(self.explored)

    def verify(self, strategy: Strategy, weigh: bool = False) -> Replay:
        """Explores nothing: each table brings its own columns."""
        schemas = {name: table.schema for name, table in strategy.items()}
        return Referee(schemas, follow(strategy), weigh=weigh).replay(self.start)

    def check_own(self, kind: str, recipe: Mapping[str, Any], proof: str, backwards: bool = False) -> int:
        from synth.kernel.games.rules.counterplay import KIND, RECIPE, check_counterplay

        if (kind, recipe) != (KIND, RECIPE):
            raise Rejected(f"A certificate of kind {kind!r:.40} proves nothing about this game.")

        return check_counterplay(self.start, proof, backwards)


class RulesGame(Game):
    """Its digest is that of the explored game, so it waits until someone asks."""

    def __init__(self, name: str, part: RulesPart, parameters: Mapping[str, Any]) -> None:
        self._part = part
        vars(self).update(name=name, parameters=parameters, parts=(self._part,))

    @property
    def digest(self) -> str:
        return self._part.explored.digest
