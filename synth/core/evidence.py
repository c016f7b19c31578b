"""Verdicts, and the certificates that back "impossible"."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, TypeAlias

from synth.core.errors import Rejected

# Names a formulation and its settings, as JSON: {"name": ..., "version": ..., ...}.
Recipe: TypeAlias = Mapping[str, Any]


class Verdict(StrEnum):
    STRATEGY = "strategy"
    IMPOSSIBLE = "impossible"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Certificate:
    """A claim that one part of a game has no strategy. Every field is untrusted until it is checked.

    `kind` picks the checker, and `proof` is text in that checker's grammar. `symmetries` are permutations
    of the model's variables, as cycles, that the proof breaks, and `tightening` is a count whose
    consequences it uses. `given` is the digest of the given rows that it assumes. With `within`, it rules
    out only strategies that near to another.
    """

    kind: str
    part: str
    recipe: Recipe
    proof: str
    lowering: Recipe | None = None
    symmetries: list[list[list[int]]] = field(default_factory=list)
    given: str | None = None
    within: int | None = None
    tightening: list[list[int]] = field(default_factory=list)


def require_recipe(recipe: Recipe, name: str, version: int, *settings: str) -> None:
    """Rejects a recipe that is not exactly the one that the caller knows how to rebuild."""
    if recipe.get("name") != name:
        raise Rejected(
            f"The certificate rests on {recipe.get('name')!r}, which proves nothing about this game."
        )
    if type(recipe.get("version")) is not int or recipe["version"] != version:
        raise Rejected(f"This release knows version {version} of {name!r}, not {recipe.get('version')!r}.")
    if recipe.keys() != {"name", "version", *settings}:
        raise Rejected(f"The settings of {name!r} must be exactly: {', '.join(settings) or 'none'}.")
