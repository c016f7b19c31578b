"""How a part of a game becomes a constraint model that a certificate can cite."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from synth.kernel.errors import Rejected, TooLarge
from synth.kernel.game import Goal
from synth.kernel.model import Model

# Names a formulation and its settings, as JSON. Each encoding has a TypedDict for its own.
Recipe: TypeAlias = Mapping[str, Any]


@dataclass(eq=False)
class Formulation:
    """A model of one part. Each encoding adds what its variables stand for."""

    model: Model


class Encoding(ABC):
    @abstractmethod
    def formulate(self, recipe: Recipe, goal: Goal) -> Formulation:
        """If a strategy meets the goal, this model has a solution.

        The recipe may come from a stranger's certificate. Raises Rejected for any that is not understood.
        """

    @abstractmethod
    def exact_recipe(self, goal: Goal) -> Recipe:
        """A recipe whose model has a solution only if a strategy meets the goal, too."""


@dataclass(frozen=True)
class NoModel(Encoding):
    """For a `game` that only its own `kind` of proof can refute."""

    game: str
    kind: str

    def formulate(self, recipe: Recipe, goal: Goal) -> Formulation:
        raise Rejected(f"A certificate for {self.game} must be of kind {self.kind!r}.")

    def exact_recipe(self, goal: Goal) -> Recipe:
        raise TooLarge(f"There is no constraint model of {self.game}.")


def require_recipe(recipe: Recipe, name: str, version: int, *settings: str) -> None:
    """Rejects a recipe that is not exactly the one that the caller knows how to rebuild."""
    if recipe.get("name") != name:
        raise Rejected(
            f"The certificate rests on {recipe.get('name')!r:.40}, which proves nothing about this game."
        )
    if type(recipe.get("version")) is not int or recipe["version"] != version:
        raise Rejected(f"This release knows version {version} of {name!r}, not {recipe.get('version')!r}.")
    if recipe.keys() != {"name", "version", *settings}:
        raise Rejected(f"The settings of {name!r} must be exactly: {', '.join(settings) or 'none'}.")
