"""A symmetry of one part that lays one strategy over another."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from synth.kernel.cells import Cell
from synth.kernel.tables import Situation

# From a table's name and a row, to the row's image.
RowMap: TypeAlias = Callable[[str, Situation, Cell], tuple[Situation, Cell]]


def unchanged(table: str, situation: Situation, move: Cell) -> tuple[Situation, Cell]:
    return situation, move


@dataclass(frozen=True)
class Relabelling:
    """By default, nothing is tried or changed. It is `best` if none fits better.

    `among` says whose symmetries were searched, or why none were. `details` spells it out as JSON.
    `faithfully` is `apply`, less any change that is a symmetry of the target alone, so that it can be played.
    """

    among: Literal["deck", "game", "none known", "too large", "illegal move"] = "none known"
    best: bool = True
    apply: RowMap = unchanged
    details: Mapping[str, Any] = field(default_factory=dict)
    faithfully: RowMap | None = None
