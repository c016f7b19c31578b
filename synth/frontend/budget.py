"""How many runs a walk may take, and so whether it merges states. Either way it finds the same game."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from math import inf
from typing import Any, TypeVar

from synth.frontend.blame import Obstacle
from synth.frontend.rules import Rules
from synth.frontend.size import LONG_PLAY, MAX_RUNS, Branches, Size, plays_below, require_room, samples
from synth.frontend.supervision import supervised
from synth.kernel.calls import Then
from synth.kernel.errors import TooLarge
from synth.kernel.games.rules.explore import Explorer
from synth.kernel.games.rules.graph import Explored
from synth.kernel.host import Endless
from synth.kernel.referee import Referee
from synth.runtime.collector import collecting_seldom
from synth.runtime.progress import report

Result = TypeVar("Result")
# With less, starting a process and joining its share cost more than they save.
RUNS_PER_SHARE = 10_000
# Rules that merge by hand gain less from the rewritten copy.
THEN_RUNS = 800_000
CIRCLE_RUNS = 5_000
VAST_RUNS, WIDE = 1_000_000, 16


class _Outgrown(TooLarge):
    """The rules as written take more runs than they were allowed."""


@dataclass
class Budget:
    """A walk's limit, and its progress. With an infinite one, the user has asked for any number of runs.

    From `due` runs on, it ends as soon as the walk's progress suggests more runs than were `foreseen`.
    """

    runs: float
    obstacle: str = ""
    foreseen: float = inf
    shares: int = 1
    due: int = 1_000

    def part(self, count: int) -> "Budget":
        return replace(self, runs=max(self.due, self.runs / count), foreseen=self.foreseen / count)

    def spend(self, runs: int, states: int, path: Iterable[tuple[int, int]], obstacle: str = "") -> None:
        """`path` has, for each call so far, how many of its branches are finished, and how many it has."""
        obstacle = obstacle or self.obstacle
        if self.runs < inf:
            require_room(runs, states, obstacle)
        if runs > self.runs and not self.obstacle:
            raise _Outgrown
        if runs > self.due:
            self.due, finished, share = runs + min(runs // 16, 20_000), 0.0, 1.0
            for done, branches in path:
                share /= branches
                finished += share * done
            if runs > self.foreseen * finished:
                raise _Outgrown
            stage = f"Exploring the rules without merging ({obstacle})" if obstacle else None
            report(stage, finished=finished, obstacle=obstacle or None)

    def __call__(self, explorer: Explorer) -> None:
        frames = (frame for segment in explorer.segments[:20] for frame in segment.frames[:20])
        states = max(len(explorer.folded), len(explorer.found.graph.nodes))
        path = ((len(frame.results), len(frame.branches)) for frame in frames)
        self.spend(explorer.runs, states, path, getattr(explorer, "obstacle", ""))

    def refereed(self, referee: Referee) -> None:
        path = ((turn.at, turn.size or 1 << 30) for tally in referee.stack[:20] for turn in tally.turns[:20])
        self.spend(referee.runs, len(referee.counted), path)


@lru_cache(1)
def is_vast(rules: Rules) -> bool:
    """Only where moves have many options can a search skip much of the game."""
    try:
        probes = supervised(rules, lambda: samples(Then(rules), 3))
        if not any(each.plays > max(VAST_RUNS, WIDE ** len(each.play)) for each in probes):
            return False
        from synth.frontend.merging.estimate import merged_runs

        return merged_runs(rules, None) > VAST_RUNS
    except (TooLarge, Obstacle):
        return True


@collecting_seldom()
def natively_or_merged(
    rules: Rules, native: Callable[[Budget], Result], floor: int, choose: Branches | None, payoffs: Any = None
) -> Result | Explored:
    """What `native` finds, or else the merged graph. A game of at most `floor` runs is never merged."""
    if rules.unmerged:
        return native(Budget(inf))
    size = Size(rules, choose)
    if size.long:
        _look_for_circle(rules, choose)
    shares = min(size.first_options, size.plays // RUNS_PER_SHARE)
    with suppress(_Outgrown):
        # Each state of `game.then` is run once in each share, so the plays say little of the runs.
        if "then" in rules.reach.words and size.widest <= THEN_RUNS:
            return native(Budget(2 * THEN_RUNS, foreseen=THEN_RUNS, shares=shares, due=floor))
        if size.plays <= floor:
            return native(Budget(floor, foreseen=2 * floor, shares=shares))
    from synth.frontend.merging.estimate import merged_runs
    from synth.frontend.merging.explorer import merged_graph

    try:
        shares = min(size.first_options, merged_runs(rules, choose) // RUNS_PER_SHARE)
        found = merged_graph(rules, choose, payoffs, shares)
        return found if plays_below(found)[found.graph.root] > floor else native(Budget(MAX_RUNS))
    except Obstacle as obstacle:
        runs = merged_runs(rules, choose, obstacle)
        return native(Budget(MAX_RUNS, str(obstacle), shares=min(size.first_options, runs // RUNS_PER_SHARE)))


class Ticker:
    """Spends a budget, and looks for a circle once a play is very long."""

    def __init__(self, rules: Rules, budget: Budget) -> None:
        self.rules, self.budget, self.looked = rules, budget, False

    def __call__(self, explorer: Explorer) -> None:
        self.budget(explorer)
        if len(explorer.frames) > LONG_PLAY and not self.looked:
            self.looked = True
            _look_for_circle(self.rules, explorer.choose)


def _look_for_circle(rules: Rules, choose: Branches | None) -> None:
    """Only a very long play's states can show that it returns to one. Finding none proves nothing."""
    from synth.frontend.merging.explorer import MergingExplorer

    if rules.reload:
        rules = rules.reload()
    with suppress(_Outgrown, Obstacle, Endless):
        supervised(rules, lambda: MergingExplorer(rules, choose, tick=Budget(CIRCLE_RUNS)).merged())
