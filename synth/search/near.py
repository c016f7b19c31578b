"""The winning strategy that departs least from given tables. Parts share no table, so each is done alone.

Budgets are seconds of CPU time, so a busy machine gives the same answer later.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from synth.kernel.certificate import Certificate
from synth.kernel.errors import Undecided
from synth.kernel.game import Game, Goal, Ignored, Part
from synth.kernel.tables import Strategy
from synth.kernel.verdicts import departures
from synth.runtime.deadline import NEVER, Deadline
from synth.search.jobs import Effort
from synth.search.portfolio import Disproved, OnProof, OutOfTime, Portfolio, Won, won_as_written

FIRST_BUDGET = 4.0
GROWTH = 3


@dataclass
class Nearest:
    """Brackets the least distance: `won` lies at `distance`, and `proof` rules out all below `floor`.

    `afresh` says that `won` comes from a search that paid no heed to `near`.
    """

    game: Game
    part: Part
    given: Strategy
    near: Strategy
    effort: Effort
    ignore: Ignored = frozenset()
    on_proof: OnProof = None
    won: Won | None = None
    distance: int = 0
    floor: int = 0
    proof: Certificate | None = None
    afresh: bool = False
    spent: float = 0.0

    @property
    def least(self) -> bool:
        return self.floor == self.distance

    def find_any(self) -> Disproved | None:
        """A slip of a row or two is the usual case, so small distances come before a fresh solve."""
        if won := won_as_written(self.game, self.part, self.near, Goal(self.given, ignore=self.ignore)):
            self._keep(won)
        budget = FIRST_BUDGET
        while not self.won:
            for within in range(self.floor, self.floor + 3):
                if not self._probe(within, budget) or self.won:
                    break
            budget *= GROWTH
            try:
                if not self.won and (disproved := self._search(Goal(self.given, ignore=self.ignore), budget)):
                    return disproved
            except OutOfTime:
                continue
        return None

    def close_in(self, deadline: Deadline, work: float = inf) -> Iterator[None]:
        """Bisects, stepping over distances that time out, and comes back to them with a larger budget.

        It pauses whenever the bracket narrows.
        """
        budget, tried, limit = FIRST_BUDGET, self.floor, self.spent + work
        while not self.least and not deadline.passed and self.spent < limit:
            if tried >= self.distance:
                budget, tried = GROWTH * budget, self.floor
            before, within = self.distance, min(2 * tried, (tried + self.distance - 1) // 2)
            if (settled := self._probe(within, min(budget, limit - self.spent), deadline)) is None:
                return
            if settled:
                yield
            if self.distance == before:
                tried = within + 1

    def _probe(self, within: int, budget: float, deadline: Deadline = NEVER) -> bool | None:
        """Whether the question was settled; None if more time would not help."""
        try:
            if disproved := self._search(Goal(self.given, self.near, within, self.ignore), budget, deadline):
                self.floor, self.proof = within + 1, disproved.certificate
        except Undecided as failure:
            return False if isinstance(failure, OutOfTime) else None
        return True

    def _search(self, goal: Goal, budget: float, deadline: Deadline = NEVER) -> Disproved | None:
        # A proof about a distance is no verdict on the game.
        on_proof = self.on_proof if goal.within is None else None
        portfolio = Portfolio(self.game, [self.part], goal, self.effort, on_proof)
        try:
            outcome = portfolio.run(deadline, budget)
        finally:
            self.spent += portfolio.spent
        if isinstance(outcome, Disproved):
            return outcome
        self._keep(outcome[self.part.name], afresh=goal.within is None)
        return None

    def _keep(self, won: Won, afresh: bool = False) -> None:
        distance = len(departures(won.replay.used, self.near))
        if self.won is None or distance < self.distance:
            self.won, self.distance, self.afresh = won, distance, afresh
