"""What a sweep, a design and a chain found. The fields that `repr` shows are the keys of their JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from synth.formats.records import Displayed, Verdict
from synth.studies.axes import Axes


@dataclass(frozen=True)
class Member:
    """One game of a sweep. Its `verdict` is "error" if the parameters describe no game."""

    parameters: Mapping[str, Any]
    verdict: str
    reason: str
    folder: Path | None
    reused: bool
    seconds: float


@dataclass(frozen=True)
class SweepResult(Displayed):
    """`redone` names the cells whose stored evidence did not pass."""

    counts: Mapping[str, int]
    cells: tuple[Member, ...]
    out: Path | None
    name: str = field(repr=False)
    axes: Axes = field(repr=False)
    redone: tuple[str, ...] = field(repr=False)
    ignore: tuple[str, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class DeckSize:
    cards: int
    decks: int
    ruled_out: int
    winning: tuple[str, ...]
    open: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class DesignResult(Displayed):
    """`evidence` says how the deck wins, and `obstacle` why more time would not settle some deck.

    `too_many` is the limit on one size's decks, if it ended the search. With `partitions`, the `sizes` count
    every definition, and their `open` names the groups that hold the decks still open.
    """

    verdict: Verdict
    reason: str
    rules: Mapping[str, Any]
    cards: int | None
    deck: str | None
    cases: Mapping[str, Mapping[str, list[int]]] | None
    smallest: bool
    at_least: int
    searched: str
    sizes: tuple[DeckSize, ...]
    out: Path | None
    evidence: str = field(repr=False)
    obstacle: str = field(repr=False)
    too_many: int | None = field(repr=False)
    partitions: tuple[DeckSize, ...] | None = field(metadata={"if asked": True})


@dataclass(frozen=True)
class ChainResult(Displayed):
    """A strategy for the casino game with these `rounds` and `mulligans`. `rows` counts each table's rows."""

    verdict: Verdict = field(default=Verdict.STRATEGY, kw_only=True)
    rounds: int
    mulligans: int
    plays: int
    rows: Mapping[str, int]
    wins: int
    out: Path | None
