"""The volume bound: the adversary can force so many plays, and tables have room to win only so many.

A play is a path from the root, and it ends at the decision node whose move wins. Plays that end otherwise,
or enter a pseudo-Boolean subgame, are not counted on either side.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from operator import add
from typing import NamedTuple, TypeAlias

from synth.kernel.errors import TooLarge
from synth.kernel.games.rules.graph import LOSS, WIN, branches, reachable
from synth.kernel.games.rules.reduce import Reduced

MAX_ENTRIES, STEPS_PER_NODE, MAX_LOCKSTEP = 20_000_000, 10, 100

# A number of plays for each node at which some end.
Plays: TypeAlias = dict[int, int]


class Region(NamedTuple):
    """From those of these nodes that they reach, any tables win at most `room` plays in all."""

    nodes: list[int]
    room: int


class Volume:
    """Tables that win from a node end at least `needs[node]` plays there or below it.

    `depths` has the most decisions that a play can meet before each decision.
    """

    def __init__(self, game: Reduced) -> None:
        self.game, self.nodes = game, game.graph.nodes
        sums = game.pseudo_booleans
        self.live = game.live
        if sums:
            under = reachable(game.graph.root, lambda at: () if at in sums else self.nodes[at].children)
            self.live = [at for at in under if at > WIN and at not in sums]
        self.needs = needs = defaultdict[int, int](int)
        for at in self.live:
            kind, children, _, _ = self.nodes[at]
            if kind != "decide":
                needs[at] = sum([needs[child] for child in children])
            elif sum(children) == WIN:
                needs[at] = 1
            else:
                needs[at] = min([1 if child == WIN else needs[child] for child in set(children) - {LOSS}])
        self.depths, self.owners = self._ancestry()
        self.rooms = self._measure_rooms()
        self.regions = lru_cache(16)(self._regions)

    def _regions(self, starts: Iterable[int]) -> list[Region]:
        """Groups some decision nodes so that no decision lies under two groups."""
        leaders: dict[int, int] = {}

        def leader(decision: int) -> int:
            while (above := leaders.setdefault(decision, decision)) != decision:
                leaders[decision] = decision = leaders[above]
            return decision

        groups, rooms = defaultdict(list), dict[int, int]()
        after = {at: self.nodes[at].decision for at in sorted(starts)}
        starts, sums = list(after), self.game.pseudo_booleans
        for at in filter(after.__contains__, reversed(self.live)):
            kind, children, decision, _ = self.nodes[at]
            if leaders.get(ours := after[at]) != ours:
                ours = leader(ours)
            if kind == "decide" and leaders.get(decision) != ours:
                leaders[leader(decision)] = ours
            for child in set(children):
                if child > WIN and child not in sums and (other := after.setdefault(child, ours)) != ours:
                    leaders[leader(other)] = ours
        for decision in leaders:
            owner, _ = self.owners[decision] or (None, 0)
            if owner not in leaders or leader(owner) != leader(decision):
                rooms[leader(decision)] = rooms.get(leader(decision), 0) + self.rooms[decision]
        for at in starts:
            groups[leader(self.nodes[at].decision)].append(at)
        return [Region(nodes, self._last_room(nodes) or rooms[group]) for group, nodes in groups.items()]

    def _last_room(self, starts: list[int]) -> int | None:
        """Where one last decision is all that is left, the most of its nodes that one move wins."""
        nodes = [self.nodes[at] for at in starts]
        if any(node.decision != nodes[0].decision or max(node.children) > WIN for node in nodes):
            return None
        return max(Counter(option for node in nodes for option in branches(node.children)[WIN]).values())

    def _ancestry(self) -> tuple[dict[int, int], dict[int, tuple[int, int] | None]]:
        """A decision's owner is the move, as (decision, option), that comes just before it in every play.

        Owners are listed before the decisions that they own.
        """
        arrivals: dict[int, tuple[int, tuple[int, int] | None]] = {self.game.graph.root: (0, None)}
        depths: dict[int, int] = {}
        owners: dict[int, tuple[int, int] | None] = {}
        for at in reversed(self.live):
            kind, children, decision, _ = self.nodes[at]
            depth, move = arrivals[at]
            if kind == "decide":
                depths[decision] = max(depth, depths.get(decision, 0))
                owners[decision] = move if owners.get(decision, move) == move else None
                depth += 1
                if sum(children) <= WIN:
                    continue
            for child, options in branches(children).items():
                if kind == "decide":
                    move = (decision, options[0]) if len(options) == 1 else None
                other_depth, other_move = arrivals.get(child, (depth, move))
                arrivals[child] = max(depth, other_depth), move if move == other_move else None
        return depths, owners

    def _measure_rooms(self) -> dict[int, int]:
        """The most plays that can end at each decision and at those that it owns, directly or not."""
        by_option: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        try:
            endings = _Endings(self, lockstep=True)
        except _TooTangled:
            endings = _Endings(self, lockstep=False)
        for at, plays in endings.most.items():
            _, children, decision, _ = self.nodes[at]
            for option in branches(children)[WIN]:
                by_option[decision][option] += plays
        rooms = {}
        for decision, owner in reversed(self.owners.items()):
            rooms[decision] = max(by_option[decision].values(), default=0)
            if owner:
                by_option[owner[0]][owner[1]] += rooms[decision]
        return rooms


class _Endings:
    """`most` has, for each node, the most plays of one strategy that can end there.

    With `lockstep`, plays that stand at one decision make one move, which often shows that they end apart.
    """

    def __init__(self, volume: Volume, lockstep: bool) -> None:
        self.nodes = volume.nodes
        self.entries, self.steps = MAX_ENTRIES, STEPS_PER_NODE * len(volume.live)
        self.below: dict[int, Plays] = {}
        self.known: dict[tuple[int, ...], Plays] = {}
        for at in volume.live:
            kind, children, _, _ = self.nodes[at]
            if kind == "decide" and sum(children) == WIN:
                self.below[at] = {at: 1}
                continue
            parts = [self.below[child] for child in dict.fromkeys(children) if child in self.below]
            if kind == "decide":
                self.below[at] = self._merged([{at: 1}] * (WIN in children) + parts, max)
            else:
                self.below[at] = self._merged(parts, add)
                if lockstep and len(self.below[at]) < sum(map(len, parts)):
                    self.below[at] = self._together(children, 0)
        self.most = self.below.get(volume.game.graph.root, {})

    def _together(self, starts: Iterable[int], depth: int) -> Plays:
        """For one play from each of the nodes."""
        groups, pending = defaultdict(list), list(starts)
        for at in pending:
            self.steps -= 1
            if self.steps < 0 or depth > MAX_LOCKSTEP:
                raise _TooTangled
            if at in self.below and self.nodes[at].kind == "decide":
                groups[self.nodes[at].decision].append(at)
            elif at in self.below:
                pending += self.nodes[at].children
        return self._merged([self._in_step(tuple(sorted(group)), depth) for group in groups.values()], add)

    def _in_step(self, group: tuple[int, ...], depth: int) -> Plays:
        if len(group) == 1:
            return self.below[group[0]]
        if group not in self.known:
            ways = []
            for children in dict.fromkeys(zip(*(self.nodes[at].children for at in group), strict=True)):
                ended = Counter(at for at, child in zip(group, children, strict=True) if child == WIN)
                ways.append(self._merged([ended, self._together(children, depth + 1)], add))
            self.known[group] = self._merged(ways, max)
        return self.known[group]

    def _merged(self, parts: list[Plays], combine: Callable[[int, int], int]) -> Plays:
        merged: Plays = {}
        for part in parts:
            if merged.keys().isdisjoint(part.keys()):
                merged |= part
            else:
                merged |= part | {end: combine(merged[end], part[end]) for end in merged.keys() & part.keys()}
            self.entries -= len(part)
        if self.entries < 0:
            raise TooLarge("The game has too many endings to count its plays.")
        return merged


class _TooTangled(Exception):
    """Plays in lockstep would pass through too many positions."""
