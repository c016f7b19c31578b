"""The recipes for a rules file's models."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

from synth.kernel.encoding import Encoding, Formulation, Recipe, require_recipe
from synth.kernel.game import Goal
from synth.kernel.games.rules import histories, horizon, pairs
from synth.kernel.games.rules.exact import RulesFormulation
from synth.kernel.games.rules.graph import Explored
from synth.kernel.games.rules.histories import Histories
from synth.kernel.games.rules.reduce import Reduced
from synth.kernel.games.rules.restriction import restricted
from synth.kernel.games.rules.volume import Volume

NAME, VERSION = "rules", 1
# The same model, with each table's variables side by side.
BY_TABLE = {"name": "rules-by-table", "version": 1}

_T = TypeVar("_T")


class RulesEncoding(Encoding):
    def __init__(self, explored: Explored) -> None:
        self.explored = explored
        self._goal = Goal()
        self._built: dict[type, Any] = {}

    def formulate(self, recipe: Recipe, goal: Goal) -> Formulation:
        if recipe.get("name") == horizon.NAME:
            return horizon.formulate(self.volume(goal), recipe)
        if recipe.get("name") == histories.NAME:
            return histories.formulate(self.counted(goal), recipe)
        if recipe.get("name") == pairs.NAME:
            require_recipe(recipe, pairs.NAME, pairs.VERSION)
            build = partial(pairs.formulate, restricted(self.explored, goal))
            return self._kept(goal, pairs.PairsFormulation, build)
        if recipe.get("name") == BY_TABLE["name"]:
            require_recipe(recipe, recipe["name"], 1)
            return RulesFormulation(self.reduced(goal), goal.within, by_table=True)
        require_recipe(recipe, NAME, VERSION)
        return self._kept(goal, RulesFormulation, lambda: RulesFormulation(self.reduced(goal), goal.within))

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
        return {"name": NAME, "version": VERSION}
