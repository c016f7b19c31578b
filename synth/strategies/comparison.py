"""What a diff finds. These classes are also the shape of its JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from synth.formats.records import Displayed, Verdict
from synth.kernel.cells import Cell
from synth.kernel.tables import Strategy


@dataclass(frozen=True, kw_only=True)
class Side:
    """One strategy. `outcomes` counts plays by part, fact and value; a part with too many plays is left out.

    `unused` counts written rows that never arise. `convention` is set for a published answer.
    """

    name: str
    wins: bool
    reason: str
    unused: int
    outcomes: Mapping[str, Mapping[str, Mapping[str, int]]]
    convention: Mapping[str, str] | None


@dataclass(frozen=True, kw_only=True)
class Entry:
    """A side's move in its own labels, and where it stands. Rows that are in no file have no `row` number."""

    file: str
    row: int | None
    situation: Mapping[str, Cell]
    move: Cell


@dataclass(frozen=True, kw_only=True)
class Difference:
    """`situation` and `b_move` are in A's labels."""

    kind: Literal["differ", "only_a", "only_b"]
    situation: Mapping[str, Cell]
    a: Entry | None
    b: Entry | None
    b_move: Cell | None


@dataclass(frozen=True, kw_only=True)
class TableDiff:
    agree: int
    differ: int
    only_a: int
    only_b: int
    rows: tuple[Difference, ...]


@dataclass(frozen=True, kw_only=True)
class Alignment:
    """How one part of B was relabelled to fit A. It is `best` if no relabelling can fit better."""

    tried: str
    chosen: str
    best: bool
    details: Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class Diff(Displayed):
    """`same` is true if, once B is relabelled, both give the same move in the same arising situations.

    `verdict` is about the game: "strategy" if either side wins it. `summary` is the finding in a few
    sentences, and `relabelled` holds B's tables in A's labels.
    """

    same: bool
    verdict: Verdict
    a: Side
    b: Side
    tables: Mapping[str, TableDiff]
    relabelling: Mapping[str, Alignment]
    summary: tuple[str, ...]
    relabelled: Strategy = field(repr=False, compare=False)
