"""The winning strategy that departs least from given tables. Each part is done alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from synth.kernel.certificate import Certificate
from synth.kernel.errors import Undecided
from synth.kernel.goal import Goal
from synth.kernel.tables import Strategy
from synth.kernel.verdicts import departures
from synth.search.portfolio import Disproved, OnProof, OutOfTime, Trials, Won, won_as_written

FIRST_BUDGET = 4.0
GROWTH = 3


@dataclass
class Nearest(Trials):
    """Brackets the least distance: `won` lies at `distance`, and `proof` rules out all below `floor`.

    `afresh` says that `won` comes from a search that paid no heed to `near`.
    """

    near: Strategy
    on_proof: OnProof = None
    won: Won | None = None
    distance: int = 0
    floor: int = 0
    proof: Certificate | None = None
    afresh: bool = False

    @property
    def least(self) -> bool:
        return self.floor == self.distance

    def find_any(self) -> Disproved | None:
        """A slip of a row or two is the usual case, so small distances come before a fresh solve."""
        if won := won_as_written(self.game, self.part, self.near, self.asked):
            self._keep(won)
        budget = FIRST_BUDGET
        while not self.won:
            for within in range(self.floor, self.floor + 3):
                if not self._probe(within, budget) or self.won:
                    break
            budget *= GROWTH
            try:
                if not self.won and (disproved := self._search(self.asked, budget)):
                    return disproved
            except OutOfTime:
                continue
        return None

    def close_in(self) -> Iterator[None]:
        """Bisects, stepping over distances that time out, and comes back to them with a larger budget.

        It pauses whenever the bracket narrows.
        """
        budget, tried = FIRST_BUDGET, self.floor
        while not self.least and self.left:
            if tried >= self.distance:
                budget, tried = GROWTH * budget, self.floor
            before, within = self.distance, min(2 * tried, (tried + self.distance - 1) // 2)
            if (settled := self._probe(within, budget)) is None:
                return
            if settled:
                yield
            if self.distance == before:
                tried = within + 1

    def _probe(self, within: int, budget: float) -> bool | None:
        """Whether the question was settled; None if more time would not help."""
        try:
            if disproved := self._search(replace(self.asked, near=self.near, within=within), budget):
                self.floor, self.proof = within + 1, disproved.certificate
        except Undecided as failure:
            return False if isinstance(failure, OutOfTime) else None
        return True

    def _search(self, goal: Goal, budget: float) -> Disproved | None:
        # A proof about a distance is no verdict on the game.
        outcome = self.attempt(goal, budget, self.on_proof if goal.within is None else None)
        if isinstance(outcome, Disproved):
            return outcome
        self._keep(outcome, afresh=goal.within is None)
        return None

    def _keep(self, won: Won, afresh: bool = False) -> None:
        distance = len(departures(won.replay.used, self.near))
        if self.won is None or distance < self.distance:
            self.won, self.distance, self.afresh = won, distance, afresh
