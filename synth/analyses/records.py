"""What `value`, `capacity` and `deduce` answer. The fields that `repr` shows are the keys of their JSON."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, TypeAlias

from synth.formats.records import Displayed, Verdict
from synth.kernel.game import Game
from synth.search.result import DecisionTable, Tables

ByName: TypeAlias = Mapping[str, Fraction]
# A key that the JSON has only when its value is not None.
_IF_ASKED = {"if asked": True}
# The decimal places of a capacity's bounds.
PLACES = 6


@dataclass(frozen=True, kw_only=True)
class Answer(Displayed):
    """`files` are the tables and the evidence, by their paths in a result folder."""

    files: Mapping[str, bytes] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class _GameAnswer(Answer):
    game: str
    parameters: Mapping[str, Any]
    merged: bool = field(repr=False)

    @cached_property
    def tables(self) -> Mapping[str, DecisionTable]:
        return Tables((name[:-4] for name in self.files if name.endswith(".csv")), self.files)


def asked(game: Game) -> dict[str, Any]:
    """The fields of an answer that say which game it is about."""
    return {"game": game.name, "parameters": json.loads(json.dumps(game.parameters, default=repr))}


@dataclass(frozen=True, kw_only=True)
class PayoffsAnswer(_GameAnswer):
    kind: Literal["payoffs"] = "payoffs"
    values: ByName
    ties: str
    ties_matter: bool
    telling_ties: int = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class OddsAnswer(_GameAnswer):
    """No tables do better than `at_most`. `failures` say why a search stopped early."""

    kind: Literal["odds"] = "odds"
    odds: Fraction
    best: str
    at_most: Fraction
    parts: ByName
    failures: tuple[str, ...] = field(repr=False)

    @property
    def verdict(self) -> Verdict:
        """On whether the team can always win."""
        if self.odds == 1:
            return Verdict.STRATEGY
        return Verdict.IMPOSSIBLE if self.at_most < 1 else Verdict.UNKNOWN


@dataclass(frozen=True)
class BestReply:
    """The best `moves` against a given mix. Payoffs are the row player's."""

    moves: tuple[str, ...]
    payoff: Fraction
    payoffs: ByName


@dataclass(frozen=True, kw_only=True)
class MatrixAnswer(Answer):
    kind: Literal["matrix"] = "matrix"
    value: Fraction
    saddle_points: tuple[tuple[str, str], ...]
    row_mix: ByName
    column_mix: ByName
    best_row: BestReply | None = field(metadata=_IF_ASKED)
    best_column: BestReply | None = field(metadata=_IF_ASKED)
    expected: Fraction | None = field(metadata=_IF_ASKED)
    notes: tuple[str, ...]
    # The flags that it was read with, and what else a person may have meant.
    flags: Mapping[str, str] = field(repr=False)
    doubts: tuple[str, ...] = field(repr=False)


@dataclass(frozen=True)
class Capacity:
    """`passes[k - 1]` is how often to pass k cards; `from_count` is the bits that this number carries."""

    model: str
    lower: float
    upper: float
    passes: tuple[float, ...]
    from_count: float


@dataclass(frozen=True, kw_only=True)
class CapacityAnswer(Answer):
    """`confusion[k - 1]` is how often the likeliest positions of k cards are not the true ones."""

    deck: int
    hand: int
    models: tuple[Capacity, ...]
    confusion: tuple[Fraction, ...]


@dataclass(frozen=True, kw_only=True)
class DeductionAnswer(Answer):
    """Each of `rows` is a guess, its status and what is still possible."""

    consistent: Literal[True] = True
    sizes: Mapping[str, Sequence[int | str]]
    personal: Mapping[str, Sequence[int | str]]
    certain: tuple[Mapping[str, int | str], ...]
    points: int
    new_points: int
    guesses_left: int = field(repr=False)
    rows: tuple[tuple[str, str, str], ...] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class ConflictAnswer(Answer):
    consistent: Literal[False] = False
    conflict: tuple[str, ...]
