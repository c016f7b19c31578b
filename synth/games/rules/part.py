"""A rules file as a `Game`."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from synth.core.calls import Then
from synth.core.evidence import Recipe, require_recipe
from synth.core.game import Attempt, Formulation, Game, Goal, Part
from synth.core.replay import Replay, follow
from synth.core.table import Schema, Strategy
from synth.games.rules.audit import audit
from synth.games.rules.encode import encode
from synth.games.rules.explore import Explored, explore

NAME, VERSION = "rules", 1
# The head start of a maximum flow, which is a few times what it needs.
SECONDS_PER_MATCHING_EDGE = 3e-5


class RulesPart(Part):
    def __init__(self, start: Then) -> None:
        self.start = start
        self._latest: tuple[Goal, Formulation] | None = None

    @cached_property
    def explored(self) -> Explored:
        return explore(self.start)

    @property
    def schemas(self) -> Mapping[str, Schema]:
        return self.explored.schemas

    def verify(self, strategy: Strategy) -> Replay:
        replay = super().verify(strategy)
        if replay.loss is None and self.explored.uses_then:
            audit(self.start, self.explored.graph, self.explored.decisions, follow(replay.used))
        return replay

    def formulate(self, recipe: Recipe, goal: Goal) -> Formulation:
        require_recipe(recipe, NAME, VERSION)
        if self._latest is None or self._latest[0] != goal:
            self._latest = goal, encode(self.explored, goal)
        return self._latest[1]

    def exact_recipe(self, goal: Goal) -> Recipe:
        return {"name": NAME, "version": VERSION}

    def attempts(self, goal: Goal) -> list[Attempt]:
        recipe = self.exact_recipe(goal)
        # Built here, the model is inherited by every worker.
        model = self.formulate(recipe, goal).model
        asked = [variable for at in model.demands for variable, _ in model.constraints[at].terms]
        # Demands that share no variable and compete for moves: a matching exists, or a count says why not.
        is_matching = len(set(asked)) == len(asked) == len(model.highs) > 0
        wait = len(asked) * SECONDS_PER_MATCHING_EDGE if is_matching else 0.0
        return [
            *[Attempt(recipe, "matching", "strategy")] * is_matching,
            Attempt(recipe, "lp", "proof", delay=wait / 2, share=1.0 if is_matching else 0.3),
            Attempt(recipe, "sat", delay=wait),
            Attempt(recipe, "sat+symmetry", delay=wait + 0.1),
            Attempt(recipe, "sat+count", delay=wait + 0.2, share=0.5),
            Attempt(recipe, "cp+local", "strategy", delay=wait + 0.3, share=0.7),
            Attempt(recipe, "cp", "strategy", delay=wait + 2.0, share=0.3),
        ]


class RulesGame(Game):
    """Its digest is that of the explored game, so it waits until someone asks."""

    def __init__(self, name: str, start: Then, parameters: Mapping[str, Any]) -> None:
        self._part = RulesPart(start)
        vars(self).update(name=name, parameters=parameters, parts=(self._part,))

    @property
    def digest(self) -> str:
        return self._part.explored.digest
