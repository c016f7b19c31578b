"""From rules to a graph: by the rules as written if that takes few enough runs, and otherwise by merging."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from functools import partial
from math import inf
from typing import Any, TypeVar

from synth.frontend.rules import Obstacle, Rules
from synth.frontend.size import LONG_PLAY, MAX_RUNS, MAX_STATES, Branches, Size, require_room
from synth.kernel.calls import Then
from synth.kernel.errors import TooLarge
from synth.kernel.games.rules.explore import Explorer
from synth.kernel.games.rules.graph import Explored
from synth.kernel.host import Endless
from synth.runtime.collector import collecting_seldom
from synth.runtime.progress import report

Result = TypeVar("Result")
# A game with no more runs is never merged. Nor is one that merging would shrink by less than the gain.
NATIVE_RUNS, GAIN = 50_000, 4
# With less, starting a process and joining its share cost more than they save.
RUNS_PER_SHARE = 10_000
CIRCLE_RUNS = 5_000


class _Outgrown(TooLarge):
    """The rules as written take more runs than they were allowed."""


class Budget:
    """A walk's limit, and its progress. With an infinite one, the user has asked for any number of runs."""

    def __init__(self, runs: float, obstacle: str = "") -> None:
        self.runs, self.obstacle, self.due = runs, obstacle, 2_000

    def spend(self, runs: int, states: int, path: Iterable[tuple[int, int]], obstacle: str = "") -> None:
        """`path` has, for each call so far, how many of its branches are finished, and how many it has."""
        obstacle = obstacle or self.obstacle
        if self.runs < inf:
            require_room(runs, states, obstacle)
        if runs > self.runs:
            raise _Outgrown
        if runs > self.due:
            self.due, finished, share = runs + min(runs // 16, 20_000), 0.0, 1.0
            for done, branches in path:
                share /= branches
                finished += share * done
            stage = f"Exploring the rules without merging ({obstacle})" if obstacle else None
            report(stage, finished=finished, obstacle=obstacle or None)

    def __call__(self, explorer: Explorer) -> None:
        frames = (frame for segment in explorer.segments[:20] for frame in segment.frames[:20])
        states = max(len(explorer.folded), len(explorer.found.graph.nodes))
        path = ((len(frame.results), len(frame.branches)) for frame in frames)
        self.spend(explorer.runs, states, path, getattr(explorer, "obstacle", ""))


@collecting_seldom()
def natively_or_merged(
    rules: Rules,
    choose: Branches | None,
    native: Callable[[Budget], Result],
    merged: Callable[[Size, int], Result],
    floor: int,
) -> Result:
    """Which it is depends on counts alone. `merged` is told the size, and about how many runs it needs."""
    if rules.unmerged:
        return native(Budget(inf))
    size = Size(rules, choose)
    # Each state of `game.then` is run once, so there may be far fewer runs than plays.
    has_then = "then" in rules.reach.words
    if size.long:
        _look_for_circle(rules, choose)
    if (has_then and size.most_plays <= MAX_STATES) or (
        size.most_plays <= 8 * floor and size.least_plays <= 2 * floor
    ):
        with suppress(_Outgrown):
            return native(Budget(3 * floor if size.plays <= 2 * floor else floor))
    from synth.frontend.merging.estimate import merged_runs

    try:
        runs = merged_runs(rules, choose)
        allowed = 3 * GAIN * runs if size.plays <= GAIN * runs else 0
        if has_then and size.most_plays > MAX_STATES:
            allowed = max(allowed, floor)
        if allowed:
            with suppress(TooLarge):
                return native(Budget(allowed))
        return merged(size, runs)
    except Obstacle as obstacle:
        merged_runs(rules, choose, obstacle)
        return native(Budget(MAX_RUNS, str(obstacle)))


def explored(
    rules: Rules,
    choose: Branches | None = None,
    payoffs: Callable[[object], Hashable] | None = None,
) -> Explored:
    """The whole game, or with `choose` a trace. A merged graph has yet to be tested against the rules."""

    def native(budget: Budget) -> Explored:
        def walk(start: Then, backwards: bool) -> Explored:
            return Explorer(
                choose, payoffs=payoffs, backwards=backwards, tick=_Ticker(rules, budget)
            ).explore(start)

        return rules.judged(walk, _shape)

    return natively_or_merged(
        rules, choose, native, partial(merged_graph, rules, choose, payoffs), NATIVE_RUNS
    )


def merged_graph(
    rules: Rules, choose: Branches | None, payoffs: Callable[[object], Hashable] | None, size: Size, runs: int
) -> Explored:
    from synth.frontend.merging.explorer import MergingExplorer
    from synth.frontend.merging.shares import merged_in_shares
    from synth.runtime.child import can_fork
    from synth.runtime.processes import core_count

    rules, tick = rules.fresh(), Budget(MAX_RUNS)
    shares = min(core_count(), size.first_options, runs // RUNS_PER_SHARE)
    if shares > 1 and not (choose or payoffs) and can_fork():
        if found := merged_in_shares(rules, shares, tick=tick):
            return found
        rules = rules.fresh()
    return rules.supervised(lambda: MergingExplorer(rules, choose, payoffs=payoffs, tick=tick).merged())


class _Ticker:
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
        rules.supervised(lambda: MergingExplorer(rules, choose, tick=Budget(CIRCLE_RUNS)).merged())


def _shape(found: Explored) -> int:
    """The same for the same game, in whatever order it was explored."""
    shapes = [0, 1]
    for kind, children, label, odds in found.graph.nodes[2:]:
        what: Any = found.ends[label] if kind == "end" else None
        if kind == "decide":
            table, situation, options = found.decisions[label]
            what = table, situation, options.cells
        shapes.append(hash((kind, what, odds, *map(shapes.__getitem__, children))))
    picks = frozenset((call.name, call.options.cells) for call in found.picks)
    return hash((shapes[found.graph.root], picks))
