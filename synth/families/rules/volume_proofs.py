"""Proofs by volume bounds: first a plain count of plays, and then counts after ever more of the moves."""

from collections import defaultdict
from collections.abc import Iterator

from synth.formats.cases import count_lines
from synth.frontend.part import RulesPart
from synth.kernel.certificate import Certificate
from synth.kernel.games.rules import horizon
from synth.kernel.games.rules.horizon import VolumeFormulation
from synth.kernel.games.rules.volume import Volume
from synth.kernel.goal import Goal
from synth.kernel.model import Linear, Model, Recipe
from synth.solvers.engine import BRANCH_AND_BOUND, LP, SAT_SYMMETRY, Query, Refuted

MOST_CASES = 60
# For each horizon but the last, since a later one may be much the easier.
CONFLICTS = 20_000


def volume_recipe(horizons: list[int]) -> Recipe:
    return {**horizon.RECIPE, "horizons": horizons}


def plain_count(part: RulesPart, goal: Goal) -> Certificate | None:
    if VolumeFormulation(part.encoding.volume(goal), [0]).bounds:
        return LP.certificate(Refuted(count_lines({0: 1})), part.name, volume_recipe([0]))
    return None


def refute(part: RulesPart, goal: Goal) -> Certificate | None:
    if count := plain_count(part, goal):
        return count
    volume = part.encoding.volume(goal)
    for number, (recipe, model) in enumerate(_relaxations(volume)):
        if number == 0 and (tree := _by_sums(part, recipe, model)):
            return tree
        last = recipe["horizons"][-1] == max(volume.depths.values())
        query = Query(work=None if last else CONFLICTS, expect_none=True)
        if found := SAT_SYMMETRY.prove(model, query, part.name, recipe):
            return found
    return None


def tree_of_counts(part: RulesPart, goal: Goal) -> Certificate | None:
    """A proof by a few splits on the first round's moves, with a count for each case."""
    first = next(_relaxations(part.encoding.volume(goal)), None)
    return _by_sums(part, *first) if first else None


def _relaxations(volume: Volume) -> Iterator[tuple[Recipe, Model]]:
    """Each has a bound that the one before it lacks."""
    horizons = []
    for depth in _rounds(volume):
        horizons.append(depth)
        formulation = VolumeFormulation(volume, latest := horizons[-horizon.MAX_HORIZONS :])
        if any(each == depth for each, _ in formulation.bounds.values()):
            yield volume_recipe(latest), formulation.model


def _rounds(volume: Volume) -> Iterator[int]:
    """The horizons at which the rest of the game falls into more regions, as it does after a question."""
    before = len(volume.regions(horizon.within(volume, 0)[1]))
    for depth in range(1, max(volume.depths.values(), default=0) + 1):
        if (regions := len(volume.regions(horizon.within(volume, depth)[1]))) > before:
            yield depth
        before = regions


def _by_sums(part: RulesPart, recipe: Recipe, model: Model) -> Certificate | None:
    """Splits on how many rows of a table make each move. That serves where they are interchangeable."""
    if any(name[0] != "move" for name in model.names):
        return None
    alike: dict[object, dict[int, int]] = defaultdict(dict)
    for variable, (_, table, *_, move) in enumerate(model.names):
        alike[table, move][variable] = 1
    sums = [Linear(terms) for terms in alike.values()]
    return BRANCH_AND_BOUND.prove(model, Query(work=MOST_CASES, sums=sums), part.name, recipe)
