"""A rules file as a part of a game, whose walks are supervised, and merged if they must be."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from synth.frontend.budget import Budget, is_vast, natively_or_merged
from synth.frontend.graphs import explored, merged_graph
from synth.frontend.refereeing import SharingReferee, replay_in_shares
from synth.frontend.rules import Rules
from synth.frontend.traces import Moves, replay_of
from synth.kernel.calls import Then
from synth.kernel.game import Part
from synth.kernel.games.rules.graph import Explored
from synth.kernel.referee import Replay, follow
from synth.kernel.tables import Schema, Strategy

if TYPE_CHECKING:
    from synth.kernel.games.rules.encoding import RulesEncoding

# The referee's runs are cheaper than the explorer's, since it builds nothing.
NATIVE_PLAYS = 250_000


class RulesPart(Part):
    family = "rules"
    declares_tables = False

    def __init__(self, rules: Rules) -> None:
        self.rules, self.start, self._tested = rules, Then(rules), False

    @cached_property
    def explored(self) -> Explored:
        return explored(self.rules)

    @property
    def schemas(self) -> Mapping[str, Schema]:
        return self.explored.schemas

    @cached_property
    def encoding(self) -> "RulesEncoding":
        from synth.kernel.games.rules.encoding import RulesEncoding

        return RulesEncoding(self.explored)

    @property
    def is_vast(self) -> bool:
        return "explored" not in vars(self) and self._vast

    @cached_property
    def _vast(self) -> bool:
        return is_vast(self.rules)

    def check_own(self, kind: str, recipe: Mapping[str, Any], proof: str) -> int | None:
        from synth.kernel.games.rules.counterplay import KIND, RECIPE, check_counterplay

        if (kind, recipe) != (KIND, RECIPE):
            return super().check_own(kind, recipe, proof)
        return self.rules.judged(lambda start, backwards: check_counterplay(start, proof, backwards), int)

    def confirm_graph(self) -> bool:
        if self.explored.merged and not self._tested:
            from synth.frontend.agreement import require_agreement

            require_agreement(self.rules, self.explored)
            self._tested = True
        return self.explored.merged

    def weigh(self, strategy: Strategy) -> Replay:
        return self.verify(strategy, weigh=True)

    def verify(self, strategy: Strategy, weigh: bool = False) -> Replay:
        """Explores nothing: each table brings its own columns."""
        schemas, policy = {name: table.schema for name, table in strategy.items()}, follow(strategy)

        def native(budget: Budget) -> Replay:
            def replay(share: int, shares: int) -> Replay:
                def walk(start: Then, backwards: bool) -> Replay:
                    named = {"weigh": weigh, "backwards": backwards, "tick": budget.part(shares).refereed}
                    return SharingReferee(schemas, policy, share=share, shares=shares, **named).replay(start)

                return self.rules.judged(walk, lambda it: (it.plays, it.lost, it.odds, it.used))

            # Shares would hide a play that changes another.
            alone = weigh or self.rules.reach.places or self.rules.reach.has_blind_spots
            return replay_in_shares(replay, 1 if alone else budget.shares)

        def merged(shares: int) -> tuple[Replay, int]:
            from synth.frontend.agreement import require_agreement

            traced = merged_graph(self.rules, moves := Moves(schemas, policy))
            require_agreement(self.rules, traced)
            return (found := replay_of(traced, moves, weigh)), found.plays

        return natively_or_merged(self.rules, Moves(schemas, policy), native, merged, NATIVE_PLAYS)
