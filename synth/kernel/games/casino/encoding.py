"""A casino that is short enough has the Mulligan game's model."""

from synth.kernel.encoding import Recipe
from synth.kernel.errors import Rejected, TooLarge
from synth.kernel.game import Goal
from synth.kernel.games.casino import bounds
from synth.kernel.games.casino.rules import MAX_FLAT_ROUNDS
from synth.kernel.games.mulligan.encoding import MulliganEncoding, MulliganFormulation


class CasinoEncoding(MulliganEncoding):
    def formulate(self, recipe: Recipe, goal: Goal) -> MulliganFormulation:
        if self.setting.rounds > MAX_FLAT_ROUNDS:
            raise Rejected(f"Past {MAX_FLAT_ROUNDS} rounds, a certificate must be of kind {bounds.KIND!r}.")
        return super().formulate(recipe, goal)

    def exact_recipe(self, goal: Goal) -> Recipe:
        if self.setting.rounds > MAX_FLAT_ROUNDS:
            raise TooLarge(f"The casino has a constraint model only up to {MAX_FLAT_ROUNDS} rounds.")
        return super().exact_recipe(goal)
