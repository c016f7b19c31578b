"""A rules file as a `Game`."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from synth.core.calls import Then
from synth.core.evidence import Recipe, require_recipe
from synth.core.game import Attempt, Formulation, Game, Goal, Part
from synth.core.table import Schema
from synth.games.rules.encode import encode
from synth.games.rules.explore import Explored, explore

NAME, VERSION = "rules", 1


class RulesPart(Part):
    def __init__(self, start: Then) -> None:
        self.start = start

    @cached_property
    def explored(self) -> Explored:
        return explore(self.start)

    @property
    def schemas(self) -> Mapping[str, Schema]:
        return self.explored.schemas

    def formulate(self, recipe: Recipe, goal: Goal) -> Formulation:
        require_recipe(recipe, NAME, VERSION)
        return encode(self.explored, goal)

    def exact_recipe(self, goal: Goal) -> Recipe:
        return {"name": NAME, "version": VERSION}

    def attempts(self, goal: Goal) -> list[Attempt]:
        recipe = self.exact_recipe(goal)
        return [
            Attempt(recipe, "sat"),
            Attempt(recipe, "lp", "proof"),
            Attempt(recipe, "matching", "strategy"),
            Attempt(recipe, "sat+symmetry"),
            Attempt(recipe, "cp", "strategy", delay=2.0),
        ]


class RulesGame(Game):
    """Its digest is that of the explored game, so it waits until someone asks."""

    def __init__(self, name: str, start: Then, parameters: Mapping[str, Any]) -> None:
        self._part = RulesPart(start)
        vars(self).update(name=name, parameters=parameters, parts=(self._part,))

    @property
    def digest(self) -> str:
        return self._part.explored.digest
