"""What a casino certificate may rest on: the Mulligan game's model, or a table of bounds."""

from synth.kernel.encoding import Recipe, require_recipe
from synth.kernel.errors import Rejected, TooLarge
from synth.kernel.game import Goal
from synth.kernel.games.casino import bounds
from synth.kernel.games.casino.rules import MAX_FLAT_ROUNDS
from synth.kernel.games.mulligan.encoding import MulliganEncoding, MulliganFormulation
from synth.kernel.games.mulligan.setting import Setting


class CasinoEncoding(MulliganEncoding):
    def __init__(self, rounds: int, mulligans: int) -> None:
        super().__init__(Setting.without_cards(rounds, mulligans))
        self.rounds, self.mulligans = rounds, mulligans

    def formulate(self, recipe: Recipe, goal: Goal) -> MulliganFormulation:
        if self.rounds > MAX_FLAT_ROUNDS:
            raise Rejected(f"Past {MAX_FLAT_ROUNDS} rounds, a certificate must be of kind {bounds.KIND!r}.")
        return super().formulate(recipe, goal)

    def exact_recipe(self, goal: Goal) -> Recipe:
        if self.rounds > MAX_FLAT_ROUNDS:
            raise TooLarge(f"The casino has a constraint model only up to {MAX_FLAT_ROUNDS} rounds.")
        return super().exact_recipe(goal)

    def check_own(self, kind: str, recipe: Recipe, proof: str) -> int | None:
        if kind != bounds.KIND:
            return super().check_own(kind, recipe, proof)
        require_recipe(recipe, bounds.NAME, bounds.VERSION)
        return bounds.check_bounds(proof, self.rounds, self.mulligans)
