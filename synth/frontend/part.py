"""A rules file as a part of a game, whose walks are supervised, and merged if they must be."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from synth.frontend.graphs import explored
from synth.frontend.names import schemas_of
from synth.frontend.refereeing import refereed
from synth.frontend.rules import Rules
from synth.frontend.supervision import judged
from synth.kernel.calls import Then
from synth.kernel.game import Part
from synth.kernel.games.rules.graph import Explored
from synth.kernel.referee import Replay
from synth.kernel.tables import Schema, Strategy

if TYPE_CHECKING:
    from synth.kernel.games.rules.encoding import RulesEncoding


class RulesPart(Part):
    family = "rules"
    declares_tables = False

    def __init__(self, rules: Rules) -> None:
        self.rules, self.start, self._tested = rules, Then(rules), False

    @cached_property
    def explored(self) -> Explored:
        return explored(self.rules)

    @cached_property
    def schemas(self) -> Mapping[str, Schema]:
        return schemas_of(self.explored)

    @cached_property
    def encoding(self) -> "RulesEncoding":
        from synth.kernel.games.rules.encoding import RulesEncoding

        return RulesEncoding(self.explored)

    def check_own(self, kind: str, recipe: Mapping[str, Any], proof: str) -> int | None:
        from synth.kernel.games.rules.counterplay import KIND, RECIPE, check_counterplay

        if (kind, recipe) != (KIND, RECIPE):
            return super().check_own(kind, recipe, proof)
        return judged(self.rules, lambda start, backwards: check_counterplay(start, proof, backwards), int)

    def confirm_graph(self) -> bool:
        if self.explored.merged and not self._tested:
            from synth.frontend.agreement import require_agreement

            require_agreement(self.rules, self.explored)
            self._tested = True
        return self.explored.merged

    def verify(self, strategy: Strategy, weigh: bool = False) -> Replay:
        return refereed(self.rules, strategy, weigh)
