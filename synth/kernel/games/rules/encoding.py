"""The recipes for a rules file's models."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

from synth.kernel.games.rules import histories, horizon, pairs
from synth.kernel.games.rules.exact import RulesFormulation
from synth.kernel.games.rules.graph import Explored
from synth.kernel.games.rules.histories import Histories
from synth.kernel.games.rules.pairs import PairsFormulation
from synth.kernel.games.rules.reduce import Reduced
from synth.kernel.games.rules.restriction import restricted
from synth.kernel.games.rules.volume import Volume
from synth.kernel.goal import Goal
from synth.kernel.model import Encoding, Formulation, Recipe, require_recipe

RECIPE = {"name": "rules", "version": 1}
# The same model, with each table's variables side by side.
BY_TABLE = {"name": "rules-by-table", "version": 1}

_T = TypeVar("_T")


class RulesEncoding(Encoding):
    def __init__(self, explored: Explored) -> None:
        self.explored = explored
        self._goal = Goal()
        self._built: dict[type, Any] = {}

    def formulate(self, recipe: Recipe, goal: Goal) -> Formulation:
        if (name := recipe.get("name")) == horizon.RECIPE["name"]:
            require_recipe(recipe, horizon.RECIPE, "horizons")
            return horizon.VolumeFormulation(self.volume(goal), recipe["horizons"])
        known = next((it for it in (histories.RECIPE, pairs.RECIPE, BY_TABLE) if it["name"] == name), RECIPE)
        require_recipe(recipe, known)
        if known == histories.RECIPE:
            return histories.HistoriesFormulation(self.counted(goal))
        if known == pairs.RECIPE:
            return self._kept(
                goal, PairsFormulation, lambda: PairsFormulation(restricted(self.explored, goal))
            )
        build = partial(RulesFormulation, self.reduced(goal), goal.within)
        return build(by_table=True) if known == BY_TABLE else self._kept(goal, RulesFormulation, build)

    def reduced(self, goal: Goal) -> Reduced:
        return self._kept(goal, Reduced, lambda: Reduced(restricted(self.explored, goal), goal))

    def volume(self, goal: Goal) -> Volume:
        return self._kept(goal, Volume, lambda: Volume(self.reduced(goal)))

    def counted(self, goal: Goal, steps: int = histories.MAX_STEPS) -> Histories:
        return self._kept(goal, Histories, lambda: Histories(self.reduced(goal), steps))

    def _kept(self, goal: Goal, kind: type[_T], build: Callable[[], _T]) -> _T:
        """What was built for the latest goal is kept."""
        if goal != self._goal:
            self._goal, self._built = goal, {}
        if kind not in self._built:
            self._built[kind] = build()
        return cast(_T, self._built[kind])

    def exact_recipe(self, goal: Goal) -> Recipe:
        return RECIPE
