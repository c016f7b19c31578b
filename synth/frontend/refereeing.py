"""Refereeing a rules file on every core. Each process tries a share of the adversary's first options."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import Any

from synth.frontend.budget import Budget, natively_or_merged
from synth.frontend.rules import Rules
from synth.frontend.supervision import judged
from synth.frontend.traces import Moves, replay_of
from synth.kernel.calls import Then
from synth.kernel.referee import Referee, Replay, follow
from synth.kernel.tables import Strategy
from synth.runtime.spreading import in_shares

# The referee's runs are cheaper than the explorer's, since it builds nothing.
NATIVE_PLAYS = 250_000


class SharingReferee(Referee):
    """With more than one share, the rules' first call must be the adversary's, with an option for each."""

    def __init__(self, *args: Any, share: int = 0, shares: int = 1, **named: Any) -> None:
        super().__init__(*args, **named)
        self.share, self.shares, self.is_split = share, shares, False

    def picks(self, options: Any, ordered: bool) -> tuple[object, Iterable[Any], int]:
        first, values, size = super().picks(options, ordered)
        if not self.is_split:
            self.is_split = True
            # A share has the same options in either direction.
            start = (size - 1 - self.share) % self.shares if self.backwards and size else self.share
            return first, islice(values, start, None, self.shares), -((start - size) // self.shares)
        return first, values, size


def refereed(rules: Rules, strategy: Strategy, weigh: bool) -> Replay:
    """Explores nothing: each table brings its own columns."""
    schemas, policy = {name: table.schema for name, table in strategy.items()}, follow(strategy)

    def native(budget: Budget) -> Replay:
        def replay(share: int, shares: int) -> Replay:
            def walk(start: Then, backwards: bool) -> Replay:
                named = {"weigh": weigh, "backwards": backwards, "tick": budget.part(shares).refereed}
                return SharingReferee(schemas, policy, share=share, shares=shares, **named).replay(start)

            return judged(rules, walk, lambda it: (it.plays, it.lost, it.odds, it.used))

        # Shares would hide a play that changes another.
        alone = weigh or rules.reach.places or rules.reach.has_blind_spots
        first, *others = in_shares(replay, 1 if alone else budget.shares)
        # Which loss is told must not depend on the number of cores.
        if others and any(each.lost for each in (first, *others)):
            return replay(0, 1)
        for name, table in (item for each in others for item in each.used.items()):
            first.used.setdefault(name, table).rows.update(table.rows)
        return replace(first, plays=first.plays + sum(each.plays for each in others))

    if isinstance(found := natively_or_merged(rules, native, NATIVE_PLAYS, Moves(schemas, policy)), Replay):
        return found
    from synth.frontend.agreement import require_agreement

    require_agreement(rules, found)
    return replay_of(found, Moves(schemas, policy), weigh)
