"""Belief-state search: an AND/OR search over the plays still possible, for one player who forgets nothing.

A move is an option for each decision of a stage. Decisions that are interchangeable in the position are
counted, not enumerated, and the most even splits of Berlekamp's volume come first.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import combinations_with_replacement, islice
from math import comb, inf, prod
from typing import TypeAlias

from synth.families.rules.decoder import tables_of
from synth.families.rules.stages import Stages
from synth.frontend.part import RulesPart
from synth.kernel.games.rules.graph import LOSS
from synth.kernel.games.rules.reduce import ILLEGAL
from synth.kernel.games.rules.restriction import restricted
from synth.kernel.goal import Goal
from synth.kernel.tables import Strategy

# How many moves are ranked at a time.
BATCH = 48
MAX_SPLITS = 50_000
# A stage with more moves than this is a job for a constraint solver.
MAX_MOVES = 10**12

Move: TypeAlias = dict[int, int]
# The nodes that are still possible in each stage.
Positions: TypeAlias = dict[int, frozenset[int]]


def belief_strategy(
    part: RulesPart, goal: Goal, bold: bool, stages: Stages | None = None, work: int | None = None
) -> Strategy | None:
    """It takes positions that look alike to be alike, so None proves nothing. `work` counts splits.

    A `bold` search also prunes by volume, as if each play needed an ending of its own, which holds of most
    games in which a secret is to be named.
    """
    explored = restricted(part.explored, goal)
    stages, decisions = stages or Stages(explored.graph), explored.decisions
    given = {
        at: options.index.get(move, ILLEGAL)
        for at, (table, situation, options) in enumerate(decisions)
        if table in goal.given and (move := goal.given[table].move(situation)) is not None
    }
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000 + 4 * len(stages.of)))
    with suppress(_TooManyMoves):
        if (chosen := _BeliefSearch(stages, given, bold, work or inf).run()) is not None:
            return tables_of(part, goal, decisions, dict.fromkeys(range(len(decisions)), 0) | given | chosen)
    return None


class _TooManyMoves(Exception):
    pass


class _BeliefSearch:
    def __init__(self, stages: Stages, given: Move, bold: bool, work: float) -> None:
        self.stages, self.bold, self.work = stages, bold, work
        self.sizes = Counter(stages.of.values())
        self.nodes = list(stages.graph.nodes)
        # For each node: the decision nodes that it starts with, or LOSS, or none if it is won anyhow.
        self.fronts: list[tuple[int, ...]] = [(LOSS,)] + [()] * (len(self.nodes) - 1)
        self.stage = [-1] * len(self.nodes)
        self.volume: list[float] = [inf] + [0] * (len(self.nodes) - 1)
        # Hashes of subgames without their decisions' names. A `shape` forgets the options' order too.
        self.shape, self.state = list(range(len(self.nodes))), list(range(len(self.nodes)))
        self.endings: set[int] = set()
        self.widths: dict[int, int] = {}
        for at in stages.live:
            self._measure(at, given)
        self.room: dict[int, int] = {}
        for stage, children in stages.children.items():
            self.room[stage] = (stage in self.endings) + sum(self.room[child] for child in children)
        self.rank = {child: at for each in stages.children.values() for at, child in enumerate(each)}
        self.roles: dict[int, tuple[int, frozenset[int]]] = {}
        self.known: dict[Hashable, bool] = {}
        self.chosen: Move = {}
        # The adversary may start a play in any stage, as for an audit. Those above it must be visited.
        self.starts: dict[int, set[int]] = defaultdict(set)
        self.visited: dict[int, list[int]] = {}

    def _measure(self, at: int, given: Move) -> None:
        kind, children, decision, _ = node = self.nodes[at]
        fronts, volume, shape, state = self.fronts, self.volume, self.shape, self.state
        if kind != "decide":
            front = {each for child in children for each in fronts[child]}
            fronts[at] = (LOSS,) if LOSS in front else tuple(front)
            volume[at] = sum([volume[each] for each in front])
            shape[at] = hash(tuple(sorted([shape[each] for each in front])))
            state[at] = hash(tuple(sorted([state[each] for each in front])))
            return
        if decision in given:
            children = tuple(
                each if option == given[decision] else LOSS for option, each in enumerate(children)
            )
            self.nodes[at] = node._replace(children=children)
        stage = self.stage[at] = self.stages.of[decision]
        distinct, self.widths[decision] = set(children), len(children)
        ahead = {fronts[child] for child in distinct}
        fronts[at] = (at,) if ahead not in ({()}, {(LOSS,)}) else ahead.pop()
        volume[at] = min([volume[child] for child in distinct])
        if fronts[at] and () in ahead and self.sizes[stage] == 1:
            volume[at] = 1
            self.endings.add(stage)
        shape[at] = hash((frozenset([shape[child] for child in distinct]), len(children)))
        state[at] = hash((*[state[child] for child in children], -1))

    def run(self) -> Move | None:
        for at in self.fronts[self.stages.graph.root]:
            if at == LOSS:
                return None
            self.starts[self.stage[at]].add(at)
        for stage, children in self.stages.children.items():
            self.visited[stage] = [child for child in children if child in self.starts or self.visited[child]]
        tops = [stage for stage in self.stages.children if stage not in self.rank]
        return self.chosen if all(self._wins(stage, frozenset(), None) for stage in tops) else None

    def _wins(self, stage: int, position: frozenset[int], key: Hashable) -> bool:
        plays = [*position, *self.starts.get(stage, ())]
        moves = self._moves(stage, plays)
        while batch := list(islice(moves, BATCH)):
            for move, positions in sorted(batch, key=lambda each: self._crowding(each[1])):
                if self._all_win(dict.fromkeys(self.visited[stage], frozenset[int]()) | positions):
                    self.chosen |= move
                    self.known[key] = True
                    return True
        self.known[key] = False
        return False

    def _all_win(self, positions: Positions) -> bool:
        keys = {}
        for stage, position in positions.items():
            keys[stage] = self._key(stage, position)
            if self.known.get(keys[stage]) is False:
                return False
        # The likeliest to fail comes first.
        order = sorted(keys, key=lambda each: (keys[each] in self.known, -self._load(positions[each])))
        return all(self._wins(stage, positions[stage], keys[stage]) for stage in order)

    def _load(self, position: Iterable[int]) -> float:
        return sum(map(self.volume.__getitem__, position))

    def _crowding(self, positions: Positions) -> tuple[float, int]:
        loads = [self._load(position) / (self.room[stage] or 1) for stage, position in positions.items()]
        return max(loads, default=0), sum(len(position) ** 2 for position in positions.values())

    def _role(self, at: int) -> tuple[int, frozenset[int]]:
        """A hash of what the node does within its stage, and the decisions that it reads there."""
        if at not in self.roles:
            outcomes, scope = [], {self.nodes[at].decision}
            for child in self.nodes[at].children:
                parts = []
                for each in self.fronts[child]:
                    if self.stage[each] == self.stage[at]:
                        role, more = self._role(each)
                        parts.append(role)
                        scope |= more
                    else:
                        parts.append(hash((self.rank.get(self.stage[each]), self.shape[each])))
                outcomes.append(tuple(sorted(parts)))
            self.roles[at] = hash(tuple(outcomes)), frozenset(scope)
        return self.roles[at]

    def _key(self, stage: int, position: frozenset[int]) -> Hashable:
        """The same for positions that play alike. Colour refinement compares how they share decisions."""
        plays = [*position, *self.starts.get(stage, ())]
        if self.sizes[stage] == 1:
            return frozenset([self.state[at] for at in plays])
        roles = [self._role(at) for at in plays]
        colours = [role for role, _ in roles]
        for _ in range(2):
            met: dict[int, int] = defaultdict(int)
            for colour, (_, scope) in zip(colours, roles, strict=True):
                for decision in scope:
                    met[decision] += colour
            colours = [hash((role, *sorted([met[each] for each in scope]))) for role, scope in roles]
        return hash(tuple(sorted(colours)))

    def _classes(self, plays: list[int]) -> list[list[int]]:
        """The decisions that the plays read, with those together that the position cannot tell apart."""
        readers: dict[int, set[tuple[int, frozenset[int]]]] = defaultdict(set)
        weights: dict[int, float] = defaultdict(float)
        for at in plays:
            role = self._role(at)
            for decision in role[1]:
                readers[decision].add(role)
                weights[decision] += self.volume[at]

        def swappable(one: int, other: int) -> bool:
            pair = {one, other}
            alike = self.widths[one] == self.widths[other] and len(readers[one]) == len(readers[other])
            return alike and all(
                other in scope or (role, scope ^ pair) in readers[other] for role, scope in readers[one]
            )

        classes: list[list[int]] = []
        for decision in sorted(readers, key=lambda each: (-weights[each], each)):
            twins = next((each for each in classes if swappable(decision, each[0])), None)
            if twins is None:
                classes.append(twins := [])
            twins.append(decision)
        return classes

    def _moves(self, stage: int, plays: list[int]) -> Iterator[tuple[Move, Positions]]:
        """Those that lose no play at once, and overfill no stage."""
        nodes, fronts, stage_of, volume = self.nodes, self.fronts, self.stage, self.volume
        classes = self._classes(plays)
        if prod(comb(len(each) + self.widths[each[0]] - 1, len(each)) for each in classes) > MAX_MOVES:
            raise _TooManyMoves
        level = {decision: at for at, members in enumerate(classes) for decision in members}
        move: Move = {}

        def extend(
            done: int, waiting: list[int], passed: set[int], loads: dict[int, float]
        ) -> Iterator[tuple[Move, Positions]]:
            if not waiting:
                positions = {each: frozenset([at for at in passed if stage_of[at] == each]) for each in loads}
                yield dict(move), positions
                return
            members = classes[done]
            due = [at for at in waiting if level[nodes[at].decision] <= done]
            later = [at for at in waiting if level[nodes[at].decision] > done]
            for split in _splits(len(members), self.widths[members[0]]):
                self.work -= 1
                if self.work < 0:
                    raise _TooManyMoves
                move.update(zip(members, split, strict=True))
                pending, still, out, filled = list(due), list(later), set(passed), dict(loads)
                for at in pending:
                    if at in out:
                        continue
                    if (target := stage_of[at]) == stage:
                        _, children, decision, _ = nodes[at]
                        if level[decision] <= done:
                            out.add(at)
                            pending += fronts[children[move[decision]]]
                        else:
                            still.append(at)
                    elif at == LOSS:
                        break
                    else:
                        out.add(at)
                        filled[target] = load = filled.get(target, 0) + volume[at]
                        if self.bold and load > self.room[target]:
                            break
                else:
                    yield from extend(done + 1, still, out, filled)

        return extend(0, plays, set(), {})


@cache
def _splits(items: int, options: int) -> list[tuple[int, ...]]:
    """The ways to share interchangeable items among options, the most even first."""
    ways = islice(combinations_with_replacement(range(options), items), MAX_SPLITS)
    return sorted(ways, key=lambda way: sum(count**2 for count in Counter(way).values()))
