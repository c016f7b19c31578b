"""From rules to a graph: by the rules as written if that takes few enough runs, and otherwise by merging."""

from collections.abc import Callable, Hashable

from synth.frontend.budget import Budget, Ticker, natively_or_merged
from synth.frontend.kept_state import Watch
from synth.frontend.names import UsersExplorer
from synth.frontend.rules import Rules
from synth.frontend.shares import explored_in_shares
from synth.frontend.size import Branches
from synth.frontend.supervision import judged, shape_of, supervised
from synth.kernel.calls import Then
from synth.kernel.games.rules.explore import Explorer
from synth.kernel.games.rules.graph import Explored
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

        def share(kind: type[Explorer]) -> Explorer | None:
            watch = Watch((copy := rules.fresh()).reach)
            explorer = kind(tick=budget.part(min(budget.shares, core_count())))
            supervised(copy, lambda: explorer.explore(watch.warm(Then(copy))))
            return None if watch.kept() or watch.partial else explorer

        plain = not (choose or payoffs or rules.reach.has_blind_spots)
        return (plain and explored_in_shares(UsersExplorer, share, budget.shares)) or judged(
            rules, walk, shape_of
        )

    return natively_or_merged(rules, native, NATIVE_RUNS, choose, payoffs)
