"""A relaxation that plays out only the first decisions, and puts volume bounds in place of the rest.

A horizon is a depth. Decisions of less depth are open, and a play stops at the first node that is not.
`move[table, seen..., option]` is 1 if the table takes that option, and `reach[horizon, node]` is 1 if a
play stops at that node. Any winning tables give a solution. `--near` is not modelled, which only relaxes.
"""

from collections import defaultdict

from synth.kernel.errors import Rejected, TooLarge
from synth.kernel.games.rules.cubes import ALWAYS, Cube, cubes_through, imply
from synth.kernel.games.rules.graph import LOSS, WIN, branches, reachable
from synth.kernel.games.rules.volume import Region, Volume
from synth.kernel.model import Formulation, Linear, Model, total

RECIPE = {"name": "rules-volume", "version": 1}
MAX_HORIZONS, MAX_CUBES = 12, 500_000


def within(volume: Volume, horizon: int) -> tuple[list[int], tuple[int, ...]]:
    """The nodes that plays pass before the horizon, and the decision nodes at which they stop."""
    nodes, sums = volume.nodes, volume.game.pseudo_booleans

    def stops(at: int) -> bool:
        return nodes[at].kind == "decide" and volume.depths[nodes[at].decision] >= horizon

    met = reachable(volume.game.graph.root, lambda at: () if at in sums or stops(at) else nodes[at].children)
    live = [at for at in met if at > WIN and at not in sums]
    return [at for at in live if not stops(at)], tuple(filter(stops, live))


class VolumeFormulation(Formulation):
    """`bounds` has, for each constraint that is a volume bound, its horizon and its region."""

    def __init__(self, volume: Volume, horizons: list[int]) -> None:
        if type(horizons) is not list or not all(type(each) is int and each >= 0 for each in horizons):
            raise Rejected("The horizons must be a list of depths.")
        if not 0 < len(horizons) <= MAX_HORIZONS or horizons != sorted(set(horizons)):
            raise Rejected(f"There must be 1 to {MAX_HORIZONS} horizons, in rising order.")
        self.volume, self.model = volume, Model()
        self.bounds: dict[int, tuple[int, Region]] = {}
        self.moves: dict[int, list[int]] = {}
        depths = volume.depths
        sums = {
            at: each
            for at, each in volume.game.pseudo_booleans.items()
            if all(depths.get(decision, 0) < horizons[-1] for decision in each.decisions)
        }
        opened = {decision for decision, depth in depths.items() if depth < horizons[-1]}
        opened.update(decision for each in sums.values() for decision in each.decisions)
        for decision in sorted(opened, key=lambda at: (depths.get(at, 0), at)):
            table, situation, options = volume.game.decisions[decision]
            self.moves[decision] = self.model.one_of([("move", table, *situation, c) for c in options.cells])
        for horizon in horizons:
            passed, stops = within(volume, horizon)
            regions = [r for r in volume.regions(stops) if sum(volume.needs[at] for at in r.nodes) > r.room]
            targets = {at for region in regions for at in region.nodes}
            ways = self._ways(passed, targets | ({LOSS, *sums} if horizon == horizons[-1] else set()))
            for region in regions:
                plays = total(volume.needs[at] * self._reach(horizon, at, ways[at]) for at in region.nodes)
                self.bounds[len(self.model.constraints)] = horizon, region
                self.model.at_most(plays, region.room, demand=True)
        imply(self.model, self.moves, ways.get(LOSS, ()), [])
        for at in sorted(sums.keys() & ways.keys()):
            waived = 1 - self._reach(horizons[-1], at, ways[at])
            sums[at].require(self.model, lambda decision, option: self.moves[decision][option], waived)

    def _ways(self, passed: list[int], targets: set[int]) -> dict[int, set[Cube]]:
        """For each target, cubes under which a play from the root reaches it."""
        ways = {at: {at: {ALWAYS}} for at in targets}
        size = 0
        for at in passed:
            node, routes = self.volume.nodes[at], defaultdict(list)
            for child, options in branches(node.children).items():
                for target, cubes in ways.get(child, {}).items():
                    routes[target].append((options, cubes))
            ways[at] = {}
            for target, each in routes.items():
                ways[at][target] = ours = cubes_through(node, each, _implies)
                if (size := size + len(ours) * len(each)) > MAX_CUBES:
                    raise TooLarge("The game has too many ways to reach that horizon.")
        return ways.get(self.volume.game.graph.root, {})

    def _reach(self, horizon: int, at: int, cubes: set[Cube]) -> Linear:
        if ALWAYS in cubes:
            return Linear(constant=1)
        if sum(map(len, cubes)) == 1:
            [[(decision, options)]] = cubes
            return Linear({self.moves[decision][option]: 1 for option in options})
        reach = self.model.integer(("reach", horizon, at), 1)
        imply(self.model, self.moves, cubes, list(reach.terms))
        return reach


def _implies(cube: Cube, cubes: set[Cube]) -> bool:
    return cube in cubes or any(cube - {part} in cubes for part in cube)
