"""From rules to a graph: by the rules as written if that takes few enough runs, and otherwise by merging."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from functools import cache
from math import inf
from typing import Any, TypeVar

from synth.frontend.kept_state import Watch
from synth.frontend.rules import Obstacle, Rules
from synth.frontend.size import LONG_PLAY, MAX_RUNS, Branches, Size, require_room
from synth.kernel.calls import Then
from synth.kernel.errors import TooLarge
from synth.kernel.games.rules.explore import Explorer
from synth.kernel.games.rules.graph import Explored
from synth.kernel.host import Endless
from synth.runtime.child import can_fork
from synth.runtime.collector import collecting_seldom
from synth.runtime.processes import core_count
from synth.runtime.progress import report

Result = TypeVar("Result")
# A game with no more runs is never merged. Nor is one that merging would shrink by less than the gain.
NATIVE_RUNS, GAIN = 50_000, 2
# With less, starting a process and joining its share cost more than they save.
RUNS_PER_SHARE = 10_000
CIRCLE_RUNS = 5_000


class _Outgrown(TooLarge):
    """The rules as written take more runs than they were allowed."""


class Budget:
    """A walk's limit, and its progress. With an infinite one, the user has asked for any number of runs.

    One that `foresees` ends as soon as the walk's progress suggests that it will be passed by far.
    """

    def __init__(self, runs: float, obstacle: str = "", foresees: bool = False, shares: int = 1) -> None:
        self.runs, self.obstacle, self.foresees, self.shares, self.due = (
            runs,
            obstacle,
            foresees,
            shares,
            1_000,
        )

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
            if self.foresees and runs > 2 * self.runs * finished:
                raise _Outgrown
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
    merged: Callable[[int], tuple[Result, int]],
    floor: int,
) -> Result:
    """A game of at most `floor` runs is never merged. Which it is depends on counts alone.

    `merged` is told how many shares are worth it, and gives the game's number of plays too.
    """
    if rules.unmerged:
        return native(Budget(inf))
    size = Size(rules, choose)
    if size.long:
        _look_for_circle(rules, choose)
    # Each state of `game.then` is run once, so the plays say little of the runs.
    has_then = "then" in rules.reach.words
    if has_then or size.plays <= floor:
        with suppress(_Outgrown):
            shares = 1 if has_then else min(size.first_options, size.plays // RUNS_PER_SHARE)
            return native(Budget(floor, foresees=not has_then, shares=shares))
    from synth.frontend.merging.estimate import merged_runs

    try:
        runs = merged_runs(rules, choose)
        shares = min(size.first_options, runs // RUNS_PER_SHARE)
        if floor < size.least_plays <= size.plays <= GAIN * runs:
            with suppress(TooLarge):
                return native(Budget(2 * GAIN * runs, foresees=True, shares=shares))
        found, plays = merged(shares)
        return found if plays > floor else native(Budget(MAX_RUNS))
    except Obstacle as obstacle:
        runs = merged_runs(rules, choose, obstacle)
        return native(Budget(MAX_RUNS, str(obstacle), shares=min(size.first_options, runs // RUNS_PER_SHARE)))


def explored(
    rules: Rules, choose: Branches | None = None, payoffs: Callable[[object], Hashable] | None = None
) -> Explored:
    """The whole game, or with `choose` a trace. A merged graph has yet to be tested against the rules."""

    def native(budget: Budget) -> Explored:
        def walk(start: Then, backwards: bool) -> Explored:
            tick = _Ticker(rules, budget)
            return Explorer(choose, payoffs=payoffs, backwards=backwards, tick=tick).explore(start)

        def share(explorer: Callable[..., Explorer]) -> Explored | None:
            watch = Watch((copy := rules.fresh()).reach)
            tick = Budget(budget.runs / min(budget.shares, core_count()), budget.obstacle, budget.foresees)
            found = copy.supervised(lambda: explorer(tick=tick).explore(watch.warm(Then(copy))))
            return None if watch.kept() or watch.partial else found

        plain = not (choose or payoffs or rules.reach.has_blind_spots)
        return (plain and _in_shares(Explorer, share, budget.shares)) or rules.judged(walk, _shape)

    def merged(shares: int) -> tuple[Explored, int]:
        found, plays = merged_graph(rules, choose, payoffs, shares), [1, 1]
        # Many nodes share their tuple of children.
        below = cache(lambda children: sum(map(plays.__getitem__, children)) or 1)
        for node in found.graph.nodes[2:]:
            plays.append(below(node.children))
        return found, plays[found.graph.root]

    return natively_or_merged(rules, choose, native, merged, NATIVE_RUNS)


def merged_graph(
    rules: Rules,
    choose: Branches | None,
    payoffs: Callable[[object], Hashable] | None = None,
    shares: int = 1,
) -> Explored:
    from synth.frontend.merging.explorer import MergingExplorer

    def walk(explorer: Callable[..., MergingExplorer]) -> Explored:
        copy = rules.fresh()
        return copy.supervised(
            lambda: explorer(copy, choose, payoffs=payoffs, tick=Budget(MAX_RUNS)).merged()
        )

    return (not (choose or payoffs) and _in_shares(MergingExplorer, walk, shares)) or walk(MergingExplorer)


def _in_shares(explorer: type[Explorer], walk: Any, most: int) -> Explored | None:
    if most < 2:
        return None
    from synth.frontend.shares import in_shares

    return in_shares(explorer, walk, count) if (count := min(most, core_count())) > 1 and can_fork() else None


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
