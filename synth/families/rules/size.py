"""How large a game is, judged from random plays, and what keeps its states from merging.

Between two states that could merge, the rules are a tree, and Knuth's estimate of its size is the product of
the branches along a random path. How many such states there are shows in how often two plays meet the same.
"""

import gc
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from math import inf, log10, prod
from pathlib import Path
from random import Random
from statistics import median_low
from typing import Any, NamedTuple

from synth.kernel.calls import Call, Then
from synth.kernel.errors import TooLarge
from synth.kernel.games.rules import limits
from synth.kernel.games.rules.explore import Explored
from synth.kernel.games.rules.part import RulesPart
from synth.kernel.games.rules.shares import Share, SharingExplorer
from synth.kernel.purity import Rules
from synth.kernel.referee import Follower, Replay, follow, team_won
from synth.kernel.tables import Strategy
from synth.kernel.walk import KEEPS_STATE, Walker
from synth.runtime.child import can_fork
from synth.runtime.processes import Processes, core_count
from synth.runtime.progress import report

PROBES, LONG_PLAY = 15, 500
# About two seconds' worth of calls.
MAX_PROBED = 50_000
# With this many pairs of plays that share a state, the number of states is roughly known.
ENOUGH_PAIRS = 4
# With less, starting a process and joining its share cost more than they save.
PLAYS_PER_SHARE = 20_000
UNMERGED = " without merging"


class Stretch(NamedTuple):
    """From a `state` that lies after so many calls, the `runs` that it takes to reach the next states."""

    depth: int
    state: int
    runs: int


class Estimate(NamedTuple):
    """What one random play suggests, and the `tables` that it met."""

    plays: int
    stretches: list[Stretch]
    tables: frozenset[str]


def estimates(start: Then, count: int, strategy: Strategy | None = None) -> list[Estimate]:
    """The team keeps to the `strategy`, if there is one. Over many, the mean of `plays` is their number."""
    return _Probe(strategy, merging=False).estimates(start, count)


def refuse_if_vast(start: Then, strategy: Strategy | None = None) -> int:
    """Otherwise gives the number of shares in which the game is worth exploring."""
    # If most paths are rarer than 1 in 2n, there are over n of them.
    most = 2 * limits.MAX_RUNS
    # A play that is cut short may be going round in a circle, which only its states can show.
    probe = _Probe(strategy, merging=False, longest=LONG_PLAY)
    paths = median_low(each.plays for each in probe.estimates(start, PROBES))
    shares = min(core_count(), probe.first_options, paths // PLAYS_PER_SHARE)
    if paths <= limits.MAX_POSITIONS and not probe.cut_short:
        return shares
    probe = _Probe(strategy, merging=True)
    if isinstance(rules := start.function, Rules) and any(
        it.differs() for it in rules.memory.places.values()
    ):
        probe.merging = False
        probe.obstruct("", 0, KEEPS_STATE)
    levels: defaultdict[int, list[Stretch]] = defaultdict(list)
    plays, unsure = 0, True
    while unsure and probe.probed < MAX_PROBED:
        for estimate in probe.estimates(start, more := max(PROBES, plays // 4)):
            for stretch in estimate.stretches:
                levels[stretch.depth].append(stretch)
        plays += more
        runs, positions, unsure = 0, 0, False
        for level in (each for each in levels.values() if 2 * len(each) >= plays):
            pairs = sum(count * (count - 1) // 2 for count in Counter(it.state for it in level).values())
            states = max(1, len(level) * (len(level) - 1) // (2 * pairs + ENOUGH_PAIRS))
            runs += states * median_low(it.runs for it in level)
            positions += states
            unsure |= pairs < ENOUGH_PAIRS
        if runs > most or positions > 1.5 * limits.MAX_POSITIONS:
            size, limit, unit = (
                (runs, limits.MAX_RUNS, "runs of the rules")
                if runs > most
                else (positions, limits.MAX_POSITIONS, "positions")
            )
            many = f"{round(size, 2 - len(str(size))):,}" if size < 10**12 else f"10^{int(log10(size) + 0.5)}"
            raise TooLarge(
                f"The game is too large: it would take {'at least' if unsure else 'some'} {many} {unit}, "
                f"and the limit is {limit:,}. {_advice(probe)}"
            )
    return shares


def obstacle(walker: Walker[Any]) -> str:
    """What has most often kept the walker from merging states, if anything has."""
    for (file, line, reason), _ in walker.obstacles.most_common(1):
        return f"{Path(file).name}, line {line}: {reason}" if file else reason
    return ""


def _advice(walker: Walker[Any]) -> str:
    found = obstacle(walker)
    return f"Equal states could not be merged: {found}." if found else limits.ADVICE


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """For work that makes millions of lasting objects, which each collection would look through."""
    before, made = gc.get_threshold(), gc.get_count()[0]
    gc.set_threshold(5_000_000)
    try:
        yield
    finally:
        if gc.get_count()[0] - made > 50_000:
            # They pass to the oldest generation unread.
            gc.freeze()
            gc.unfreeze()
        gc.set_threshold(*before)


class BoundedPart(RulesPart):
    """Refuses at once what would only pass the limits after minutes."""

    @cached_property
    def explored(self) -> Explored:
        shares = refuse_if_vast(self.start)
        with collecting_seldom():
            if shares > 1 and can_fork():
                with Processes(shares, fork=True) as processes:
                    spread = partial(_spread, processes)
                    if explored := _ReportingExplorer(0, shares).explore_with(self.start, spread):
                        return explored
            return _ReportingExplorer().explore(self.start)

    def verify(self, strategy: Strategy) -> Replay:
        refuse_if_vast(self.start, strategy)
        with collecting_seldom():
            return super().verify(strategy)


def _spread(processes: Processes, calls: Sequence[Callable[[], Share | None]]) -> Iterator[Share | None]:
    tasks = [processes.submit(call) for call in calls]

    def results() -> Iterator[Share | None]:
        for task in processes.as_completed():
            if isinstance(task.error, TooLarge):
                raise task.error
        yield from (task.value for task in tasks)

    return results()


class _ReportingExplorer(SharingExplorer):
    def take_stock(self) -> None:
        try:
            super().take_stock()
        except TooLarge as error:
            raise TooLarge(str(error).replace(limits.ADVICE, _advice(self))) from None
        if self.runs > 2_000 and self.segments:
            finished, share = 0.0, 1.0
            for frame in (frame for segment in self.segments[:20] for frame in segment.frames[:20]):
                share /= len(frame.branches)
                finished += share * len(frame.results)
            found = obstacle(self)
            report(f"Exploring the rules{UNMERGED} ({found})" if found else None, finished=finished)
            report(obstacle=found or None)


class _Probe(Follower[None]):
    """Its plays are the branches of the first call, so they share the cost of a walk and of that call."""

    judges = False
    first_options = native_runs = 0

    def __init__(self, strategy: Strategy | None, merging: bool, longest: float = inf) -> None:
        super().__init__(
            {name: each.schema for name, each in (strategy or {}).items()}, follow(strategy or {})
        )
        self.merging, self.longest, self.probed, self.cut_short = merging, longest, 0, False
        self._met: set[Hashable] = set()
        self._free, self._random = strategy is None, Random(0)
        self._widths: list[int] = []
        self._states: dict[int, int] = {}
        self._found: list[Estimate] = []
        self._wanted = 0

    def estimates(self, start: Then, count: int) -> list[Estimate]:
        self._found = []
        while len(self._found) < count:
            self._widths, self._states, self._wanted = [], {0: 0}, count - len(self._found)
            self.walk(start)
        return self._found

    def merges(self) -> bool:
        return self.merging

    def reach(self, state: Hashable) -> bool:
        self.passing(self.keyed(state))
        return super().reach(state)

    def passing(self, state: Hashable) -> None:
        self._states[len(self._widths)] = hash(state)
        # Each play goes on to its end, whatever the others have met.
        self._folded.clear()

    def branches(self, call: Call) -> Sequence[int]:
        if self.depth > self.longest:
            self.cut_short = True
            return ()
        plays = 1 if self._widths else self._wanted
        if not self._widths and call.kind != "decide":
            self.first_options = len(call.options.cells)
        self._widths.append(1)
        if call.kind == "decide":
            if not self._free:
                return [*super().branches(call)] * plays
            situation = call.name, frozenset(call.seen.items())
            if situation in self._met and (earlier := self.earlier_choice(call)) is not None:
                return (earlier,)
            self._met.add(situation)
        width = self._widths[-1] = len(call.options.cells)
        return self._random.choices(range(width), k=plays)

    def leaf(self, outcome: object) -> None:
        team_won(outcome)
        self.stopped()

    def stopped(self) -> None:
        frames = [frame for segment in self.segments for frame in segment.frames]
        runs = [min(width, 2) if it.test else width for it, width in zip(frames, self._widths, strict=False)]
        ends = [*self._states, len(runs)][1:]
        stretches = [
            Stretch(depth, state, prod(runs[depth:end]))
            for (depth, state), end in zip(self._states.items(), ends, strict=True)
        ]
        tables = frozenset([it.call.name for it in frames if it.call.kind == "decide"])
        self._found.append(Estimate(prod(self._widths), stretches, tables))
        self.probed += max(1, len(self._widths))
        self._widths, self._states = self._widths[:1], {0: self._states[0]}

    def join(self, call: Call, results: list[None]) -> None:
        pass
