"""The winning strategy that is shortest to state, of those found. Each part is done alone.

It tries symmetry and formulas, takes columns away, and then counts exceptions.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from typing import TypeVar

from synth.families.family import family_of
from synth.kernel.errors import Rejected, TooLarge, Undecided
from synth.kernel.game import Game, Part
from synth.kernel.goal import Goal
from synth.kernel.tables import Strategy
from synth.prose.search import Stage
from synth.runtime.processes import TICK, Processes
from synth.runtime.progress import report
from synth.search.portfolio import Trials, Won, checked_tables
from synth.solvers.engine import Query, Solved
from synth.strategies.short import shorten

Found = TypeVar("Found")
# The CPU time for one question about columns, and the most for any other step.
PROBE_SECONDS, STEP_SECONDS = 3.0, 20.0
# After the likeliest of a family's sets, a column can go only if there is room to spare.
GLANCE_SECONDS = 0.4
# The turns that CP-SAT takes at the exceptions: whether by local search, and its own deterministic time.
TURNS = ((False, 0.1), (True, 1.0), (True, 2.0), (True, 4.0))
# It stops after this many turns in a row that gain nothing.
PATIENCE = 2
# A symmetric strategy of at most this many rules can be learnt by heart.
FEW_RULES = 20


@dataclass
class Simplest(Trials):
    """`won` is the best so far, `rules` its count for each table, and `goal` ignores all that it could.

    `on_better` is told of each new best as soon as the referee has passed it.
    """

    won: Won
    on_better: Callable[[Won], None]
    rules: dict[str, int] = field(default_factory=dict)
    size: float = inf

    def improve(self) -> None:
        self.family, self.goal = family_of(self.part), self.asked
        if not self.family.has_rows:
            return
        self.rules = dict(self.won.rows)
        self._consider(self.won.replay.used, self.won.solver)
        settled = self._fold()
        # With no more rules than tables, only the plainest formulas could be an improvement.
        tiny = settled and self.size <= len(self.rules)
        if self._fit_formulas(self.goal, plain=tiny):
            self._take_away(self._columns(), self._fit_formulas)
            return
        if tiny:
            return
        sets = self.family.column_sets()
        seconds = GLANCE_SECONDS if settled else PROBE_SECONDS
        self._take_away(self._columns() if sets is None else sets[:1], partial(self._search, seconds=seconds))
        if self.goal != self.asked:
            settled = self._fold()
        if not settled:
            self._take_away((sets or [])[1:], partial(self._search, seconds=GLANCE_SECONDS))
            self._count_exceptions()

    def _columns(self) -> Iterator[list[tuple[str, str]]]:
        """The longest tables first, and the columns with most values. A derived table has no rules."""
        used = self.won.replay.used
        for name in sorted(
            (name for name in used if self.rules.get(name)), key=lambda name: -self.rules[name]
        ):
            columns = used[name].schema.header[:-1]
            values = Counter({c: len({row[at] for row in used[name].rows}) for at, c in enumerate(columns)})
            yield from ([(name, column)] for column, count in values.most_common() if count > 1)

    def _take_away(self, sets: Iterable[list[tuple[str, str]]], meets: Callable[[Goal], bool]) -> None:
        """Greedily, with half of the budget at most. A set is not tried once a part of it has failed."""
        failed: list[set[tuple[str, str]]] = []
        # Under a time limit the work is endless, and the clock is the budget.
        reserve, halfway = self.left / 2, self.deadline.within(self.deadline.left / 2)
        for columns in sets:
            goal = replace(self.goal, ignore=self.goal.ignore | {*columns})
            if not self.left or self.left < reserve or halfway.passed:
                return
            if goal == self.goal or any(each <= goal.ignore for each in failed):
                continue
            if meets(goal):
                self.goal = goal
            else:
                failed.append({*columns})

    def _search(self, goal: Goal, seconds: float) -> bool:
        with suppress(TooLarge, Undecided):
            if isinstance(outcome := self.attempt(goal, seconds), Won):
                self._consider(outcome.replay.used, outcome.solver)
                return True
        return False

    def _fit_formulas(self, goal: Goal, plain: bool = True) -> bool:
        """With a column less, only the plainest formulas are tried, since most such questions fail."""
        if found := self._apart(self.family.formulas, goal, self.effort.seed, plain):
            self._consider(found, "formula search")
        return bool(found)

    def _fold(self) -> bool:
        """Whether symmetry has left so few rules that little else is worth trying."""
        if found := self._apart(self.family.symmetric, self.goal, self.won.replay.used):
            self._consider(found, "orbit folding")
        return bool(found) and self.size <= FEW_RULES

    def _count_exceptions(self) -> None:
        used = self.won.replay.used
        listed = {name: used[name] for name, count in self.rules.items() if count > 2}
        hint: list[int] = []
        sizes = [self.size]
        for turn, (local, length) in enumerate(TURNS):
            query = Query(seed=self.effort.seed + turn, hint=hint)
            if found := self._apart(self._fewest, listed, query, local, length):
                tables, answer = found
                self._consider(tables, "CP-SAT")
                hint = answer.values
                if answer.optimal:
                    return
            sizes.append(self.size)
            if sizes.count(self.size) > PATIENCE:
                return

    def _fewest(
        self, listed: Strategy, query: Query, local: bool, length: float
    ) -> tuple[Strategy, Solved] | None:
        if (built := self.family.fewest_exceptions(self.goal, listed)) is None:
            return None
        from synth.solvers import cpsat

        (model, decode, _), exceptions = built
        tuning = f"{cpsat.LOCAL_SEARCH * local} max_deterministic_time: {length}"
        answer = cpsat.solve(model, replace(query, maximize=exceptions * -1), tuning)
        return (tables, answer) if isinstance(answer, Solved) and (tables := decode(answer.values)) else None

    def _consider(self, found: Strategy, solver: str) -> None:
        """Keeps the tables of the short form, so that `explain` finds in them the form that was measured."""
        if measured := self._apart(_measure, self.game, self.part, found, self.asked):
            size, counts, tables = measured
            if size <= self.size:
                with suppress(Rejected):
                    asked = self.asked
                    self.won = checked_tables(self.game, self.part, tables, asked.given, solver, asked.ignore)
                    self.size, self.rules = size, counts
                    self.on_better(self.won)

    def _apart(self, step: Callable[..., Found], *args: object) -> Found | None:
        """Runs a step in a process of its own, so that it can be given up at any moment."""
        if not (seconds := min(STEP_SECONDS, self.left)):
            return None
        report(Stage.SIMPLIFYING)
        with Processes(fork=True) as processes, suppress(Rejected, TooLarge, Undecided):
            began, task = processes.cpu_seconds(), processes.submit(step, *args)
            while processes and not self.deadline.passed and processes.cpu_seconds() - began < seconds:
                processes.wait(self.deadline.within(TICK))
            self.spent += processes.cpu_seconds() - began
            return None if processes else task.result()
        return None


def _measure(game: Game, part: Part, found: Strategy, goal: Goal) -> tuple[int, dict[str, int], Strategy]:
    short = shorten(Game(game.name, game.parameters, "", (part,)), found, goal)
    return short.size, dict(short.rules), short.strategy
