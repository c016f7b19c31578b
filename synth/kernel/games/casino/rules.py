"""How long a casino's plain tables may be, and what a longer game has in place of tables and of a model."""

from dataclasses import dataclass

from synth.kernel.checker import Constraint as Constraint
from synth.kernel.checker import Name as Name
from synth.kernel.errors import Rejected, TooLarge
from synth.kernel.goal import Goal
from synth.kernel.model import Encoding, Formulation, Recipe
from synth.kernel.tables import Column, Schema

# The name carries the format's version, since a folder of tables needs no result.json.
GRAPH = Schema(
    "graph_v1",
    (Column("rounds_left", closed=False), Column("histories", closed=False)),
    Column("red", closed=False),
)
MAX_FLAT_ROUNDS = 14


@dataclass(frozen=True)
class NoModel(Encoding):
    """For a `game` that only its own `kind` of proof can refute."""

    game: str
    kind: str

    def formulate(self, recipe: Recipe, goal: Goal) -> Formulation:
        raise Rejected(f"A certificate for {self.game} must be of kind {self.kind!r}.")

    def exact_recipe(self, goal: Goal) -> Recipe:
        raise TooLarge(f"There is no constraint model of {self.game}.")
