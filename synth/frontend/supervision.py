"""The conditions under which a walk through the rules counts. It returns what the walk did, or refuses."""

import gc
from collections.abc import Callable
from itertools import count
from typing import Any, TypeVar

from synth.frontend.blame import Stalled, at_line, blame, code_of, last_return, passed_through, stall_guard
from synth.frontend.kept_state import Watch
from synth.frontend.rules import Rules
from synth.kernel.calls import Then
from synth.kernel.errors import Mistake, SynthError, Unrepeatable, abridge
from synth.kernel.games.rules.graph import Explored

Result = TypeVar("Result")
# How many times slower the rules may run while each of their calls is watched.
WATCHED = 5
RELOADS = 3_000


def judged(original: Rules, walk: Callable[[Then, bool], Result], gist: Callable[[Result], object]) -> Result:
    """The result of `walk(start, backwards)` in a fresh copy, if no play could have changed another."""
    rules = original.fresh()
    watch = Watch(rules.reach)

    def require_same(copy: Rules, start: Then, backwards: bool) -> None:
        if gist(result) != gist(supervised(copy, lambda: walk(start, backwards))):
            raise _unrepeatable(original, Unrepeatable("one play changes another"), kept)

    try:
        result = supervised(rules, lambda: walk(watch.warm(Then(rules)), False))
        if kept := watch.kept():
            require_same(rules, watch.cold(Then(rules)), False)
        if watch.stuck() and original.reload and rules.reach.reloads:
            require_same(rules, _reloading(original.reload, bool(rules.reach.outside)), False)
        elif read := [it for it in watch.stuck() if not rules.reach.only_advances(it)]:
            raise _unrepeatable(original, Unrepeatable("a play reads what others have used up"), read)
        # What cannot be seen or put back usually shows when the plays come in the opposite order.
        if watch.changed or watch.partial or rules.reach.has_blind_spots:
            require_same(other := original.fresh(), Then(other), True)
        return result
    finally:
        # A function from a notebook outlives this game, and the next must find it as it was.
        if rules is original:
            watch.put_back()


def supervised(rules: Rules, walk: Callable[[], Result]) -> Result:
    """Refuses the clock and luck, stops an endless play, and places an error at the user's line."""
    reach = rules.reach
    try:
        with stall_guard(reach.files, WATCHED if reach.library else 1):
            if not reach.library:
                return walk()
            from synth.frontend.entropy import without_entropy

            return without_entropy(walk, reach.package, reach.generators)
    except (Exception, SystemExit, Stalled) as error:
        raise blamed(rules, error, walk) from None


def blamed(rules: Rules, error: BaseException, walk: Callable[[], object]) -> BaseException:
    line = passed_through(error, rules.reach.files)
    kept = Watch(rules.reach).kept()
    if isinstance(error, Unrepeatable) and kept:
        return _unrepeatable(rules, error, kept, line)
    if isinstance(error, Mistake) and not line:
        Watch(rules.reach).put_back()
        line = last_return(walk, rules.reach.files)
    elif not isinstance(error, Mistake | Stalled) and (
        not line or isinstance(error, SynthError | MemoryError)
    ):
        return error
    doubt = f". Plays also change {abridge(kept)}, which may be the cause" * bool(kept)
    return blame(error, *(line or mention(rules)), doubt)


def mention(rules: Rules, name: str = "") -> tuple[str, int]:
    """The first line that names a variable, or else the line of the function."""
    code = code_of(rules)
    return rules.reach.mentions.get(name.rpartition(".")[2], (code.co_filename, code.co_firstlineno))


def _unrepeatable(
    rules: Rules, error: Mistake, kept: list[str], line: tuple[str, int] | None = None
) -> SynthError:
    changes = f". The rules change {abridge(kept)}" * bool(kept)
    return at_line(*(line or mention(rules, *kept[:1])), f"{error}{changes}")


def _reloading(reload: Callable[[], Rules], has_files: bool) -> Then:
    """The game with the file loaded again for each run, or in a long walk for one run in many."""
    copy, runs = reload(), count()

    def run(game: object) -> object:
        nonlocal copy
        if (number := next(runs)) < RELOADS or number % 100 == 0:
            copy = reload()
            if has_files and number % (50 if number < RELOADS else 5_000) == 0:
                # A copy is a cycle of references, so only the collector closes its files.
                gc.collect()
        return copy(game)

    return Then(run)


def shape_of(found: Explored) -> int:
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
