"""From rules to a graph: by the rules as written if that takes few enough runs, and otherwise by merging."""

from collections.abc import Callable, Hashable
from functools import cache
from typing import Any

from synth.frontend.budget import Budget, Ticker, natively_or_merged
from synth.frontend.kept_state import Watch
from synth.frontend.names import UsersExplorer
from synth.frontend.rules import Rules
from synth.frontend.size import MAX_RUNS, Branches
from synth.kernel.calls import Then
from synth.kernel.games.rules.explore import Explorer
from synth.kernel.games.rules.graph import Explored
from synth.runtime.child import can_fork
from synth.runtime.processes import core_count

# A game with no more runs is never merged.
NATIVE_RUNS = 50_000


def explored(
    rules: Rules, choose: Branches | None = None, payoffs: Callable[[object], Hashable] | None = None
) -> Explored:
    """The whole game, or with `choose` a trace. A merged graph has yet to be tested against the rules."""

    def native(budget: Budget) -> Explored:
        def walk(start: Then, backwards: bool) -> Explored:
            tick = Ticker(rules, budget)
            return UsersExplorer(choose, payoffs=payoffs, backwards=backwards, tick=tick).explore(start)

        def share(explorer: Callable[..., Explorer]) -> Explored | None:
            watch = Watch((copy := rules.fresh()).reach)
            tick = budget.part(min(budget.shares, core_count()))
            found = copy.supervised(lambda: explorer(tick=tick).explore(watch.warm(Then(copy))))
            return None if watch.kept() or watch.partial else found

        plain = not (choose or payoffs or rules.reach.has_blind_spots)
        return (plain and _in_shares(UsersExplorer, share, budget.shares)) or rules.judged(walk, _shape)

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
