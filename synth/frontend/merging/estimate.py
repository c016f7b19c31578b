"""How many runs and states a game has once equal states are merged, judged from seeded random plays.

Between two states the rules are a tree. How many states there are shows in how often two plays meet the same.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable
from itertools import accumulate
from math import prod
from operator import mul
from random import Random
from statistics import median_low

from synth.frontend.blame import Obstacle
from synth.frontend.merging.explorer import MergingExplorer
from synth.frontend.rules import Rules
from synth.frontend.size import PROBES, Branches, require_room
from synth.frontend.supervision import supervised
from synth.kernel.calls import Then
from synth.kernel.games.rules.explore import Explorer, Frame, Segment
from synth.kernel.games.rules.graph import LOSS
from synth.kernel.then import key_of

# About a second's worth of calls.
MAX_PROBED = 50_000
# With this many pairs of plays that share a state, the number of states is roughly known.
ENOUGH_PAIRS = 4


def merged_runs(rules: Rules, choose: Branches | None, obstacle: Obstacle | None = None) -> int:
    """Raises TooLarge for a game that is far past a limit. With an `obstacle`, only `game.then` merges."""
    probe, plays, unsure, runs = _Probe(rules, choose, obstacle), 0, True, 0
    while unsure and probe.probed < MAX_PROBED:
        plays += (more := max(PROBES, plays // 4))
        supervised(rules, lambda: probe.sample(more))
        runs, states, unsure = 0, 0, False
        for level in (each for each in probe.levels.values() if 2 * len(each) >= plays):
            pairs = sum(count * (count - 1) // 2 for count in Counter(each[0] for each in level).values())
            distinct = max(1, len(level) * (len(level) - 1) // (2 * pairs + ENOUGH_PAIRS))
            distinct = min(distinct, sum(paths for _, _, paths in level) // len(level))
            runs += distinct * median_low(width for _, width, _ in level)
            states += distinct
            unsure |= pairs < ENOUGH_PAIRS
        require_room(runs, states, str(obstacle or probe.obstacle), "at least" if unsure else "some")
    return runs


class _Probe(MergingExplorer):
    """Its plays are the branches of the first call, so they share the cost of that call.

    `levels` has, by the calls before it, each state that a play met, the runs from there to the next, and
    the paths to there, which no number of states can exceed.
    """

    def __init__(self, rules: Rules, choose: Branches | None, obstacle: Obstacle | None) -> None:
        super().__init__(rules, choose)
        self.levels: defaultdict[int, list[tuple[int, int, int]]] = defaultdict(list)
        self.probed, self._native, self._random = 0, obstacle is not None, Random(0)
        if not obstacle:
            self.prepare()

    def sample(self, count: int) -> None:
        self._wanted = count
        while self._wanted > 0:
            self._widths, self._met = list[int](), {0: 0}
            self.explore(Then(self.rules))

    def visit(self, segment: Segment) -> int | None:
        # Each play goes on to its end, whatever the others have met.
        self.folded.clear()
        if (node := Explorer.visit(self, segment) if self._native else super().visit(segment)) is not None:
            self._note_play()
        return node

    def arrive(self, outcome: object) -> int | None:
        if type(outcome) is Then:
            self._met[len(self._widths)] = hash(key_of(outcome))
        return LOSS if isinstance(outcome, dict) else super().arrive(outcome)

    def reach(self, state: Hashable) -> bool:
        self._met[len(self._widths)] = hash(self.keyed(state))
        return super().reach(state)

    def split(self, test: str, other: object, last: bool, depth: int) -> bool:
        follows = super().split(test, other, last, depth)
        if not follows:
            # No state is saved before a last test, but each distinct one is a node.
            self._met[len(self._widths) - 1] = hash((self.frames[depth - 1].call.number, other))
        return follows

    def enter(self, frame: Frame) -> None:
        self._widths.append(len(frame.branches))
        frame.branches = self._random.choices(frame.branches, k=self._wanted if len(self._widths) == 1 else 1)
        super().enter(frame)

    def fold_alike(self, frame: Frame) -> None:
        pass

    def add(self, *node: object) -> int:
        return LOSS

    def _note_play(self) -> None:
        frames = [frame for segment in self.segments for frame in segment.frames]
        runs = [min(n, 2) if it.note.test else n for it, n in zip(frames, self._widths, strict=False)]
        paths = list(accumulate(runs, mul, initial=1))
        for (depth, state), end in zip(self._met.items(), [*self._met, len(runs)][1:], strict=True):
            self.levels[depth].append((state, prod(runs[depth:end]), paths[depth]))
        self.probed += max(1, len(self._widths))
        self._wanted, self._widths, self._met = self._wanted - 1, self._widths[:1], {0: self._met[0]}
