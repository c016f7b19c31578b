"""A user's rules, and the conditions under which a walk through them counts."""

import gc
from collections.abc import Callable, Container
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from typing import TypeVar

from synth.frontend.blame import Stalled, at_line, blame, code_of, last_return, passed_through, stall_guard
from synth.frontend.kept_state import Watch
from synth.frontend.reach import Reach
from synth.kernel.calls import Mistake, Then, Unrepeatable
from synth.kernel.errors import SynthError, abridge

Result = TypeVar("Result")
# How many times slower the rules may run while each of their calls is watched.
WATCHED = 5
RELOADS = 3_000


class Obstacle(SynthError):
    """What keeps a game's states from merging."""

    def __str__(self) -> str:
        file, line, reason = self.args
        return f"{Path(file).name}, line {line}: {reason}" if file else str(reason)


class Rules(partial[object]):
    """The function, with its parameters bound. Rules from a file can be loaded again.

    With `unmerged`, they are only ever run as written, however long that takes.
    """

    reload: Callable[[], "Rules"] | None = None
    unmerged = False

    @cached_property
    def reach(self) -> Reach:
        """As it was before the first play."""
        package = str(getattr(self.func, "__module__", "")).partition(".")[0]
        root = self.func, *self.args, *self.keywords.values()
        return Reach(root, "" if package == "synth" else package, bool(self.reload))

    @property
    def lasting(self) -> Container[object]:
        return self.reach.functions

    def mention(self, name: str = "") -> tuple[str, int]:
        """The first line that names a variable, or else the line of the function."""
        code = code_of(self)
        return self.reach.mentions.get(name.rpartition(".")[2], (code.co_filename, code.co_firstlineno))

    def fresh(self) -> "Rules":
        """A copy that no play has touched."""
        if self.reload:
            return self.reload()
        Watch(self.reach).put_back()
        return self

    def judged(self, walk: Callable[[Then, bool], Result], gist: Callable[[Result], object]) -> Result:
        """The result of `walk(start, backwards)` in a fresh copy, if no play could have changed another."""
        rules = self.fresh()
        watch = Watch(rules.reach)

        def require_same(copy: Rules, start: Then, backwards: bool) -> None:
            if gist(result) != gist(copy.supervised(lambda: walk(start, backwards))):
                raise self._unrepeatable(Unrepeatable("one play changes another"), kept)

        try:
            result = rules.supervised(lambda: walk(watch.warm(Then(rules)), False))
            if kept := watch.kept():
                require_same(rules, watch.cold(Then(rules)), False)
            if watch.stuck() and self.reload and rules.reach.reloads:
                require_same(rules, _reloading(self.reload, bool(rules.reach.outside)), False)
            elif read := [it for it in watch.stuck() if not rules.reach.only_advances(it)]:
                raise self._unrepeatable(Unrepeatable("a play reads what others have used up"), read)
            # What cannot be seen or put back usually shows when the plays come in the opposite order.
            if watch.changed or watch.partial or rules.reach.has_blind_spots:
                require_same(other := self.fresh(), Then(other), True)
            return result
        finally:
            # A function from a notebook outlives this game, and the next must find it as it was.
            if rules is self:
                watch.put_back()

    def supervised(self, walk: Callable[[], Result]) -> Result:
        """Refuses the clock and luck, stops an endless play, and places an error at the user's line."""
        reach = self.reach
        try:
            with stall_guard(reach.files, WATCHED if reach.library else 1):
                if not reach.library:
                    return walk()
                from synth.frontend.entropy import without_entropy

                return without_entropy(walk, reach.package, reach.generators)
        except (Exception, SystemExit, Stalled) as error:
            raise self.blamed(error, walk) from None

    def blamed(self, error: BaseException, walk: Callable[[], object]) -> BaseException:
        line = passed_through(error, self.reach.files)
        kept = Watch(self.reach).kept()
        if isinstance(error, Unrepeatable) and kept:
            return self._unrepeatable(error, kept, line)
        if isinstance(error, Mistake) and not line:
            Watch(self.reach).put_back()
            line = last_return(walk, self.reach.files)
        elif not isinstance(error, Mistake | Stalled) and (
            not line or isinstance(error, SynthError | MemoryError)
        ):
            return error
        doubt = f". Plays also change {abridge(kept)}, which may be the cause" * bool(kept)
        return blame(error, *(line or self.mention()), doubt)

    def _unrepeatable(
        self, error: Mistake, kept: list[str], line: tuple[str, int] | None = None
    ) -> SynthError:
        changes = f". The rules change {abridge(kept)}" * bool(kept)
        return at_line(*(line or self.mention(*kept[:1])), f"{error}{changes}")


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
