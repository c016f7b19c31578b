"""What a sweep, a design and a chain found. The fields that `repr` shows are the keys of their JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from synth.kernel.errors import counted
from synth.kernel.game import Verdict
from synth.studies.axes import Axes
from synth.studies.design.decks import deck_name

if TYPE_CHECKING:
    from synth.studies.design.smallest import Design
    from synth.studies.sweeps import Sweep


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
class SweepResult:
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
class DesignResult:
    """`evidence` says how the deck wins, and `obstacle` why more time would not settle some deck."""

    verdict: Verdict
    reason: str
    rules: Mapping[str, Any]
    cards: int | None
    deck: str | None
    cases: Mapping[str, Mapping[str, list[int]]] | None
    smallest: bool
    at_least: int
    searched: str = "partitions"
    sizes: tuple[DeckSize, ...]
    out: Path | None
    evidence: str = field(repr=False)
    obstacle: str = field(repr=False)
    too_many: bool = field(repr=False)


@dataclass(frozen=True)
class ChainResult:
    """A strategy for the casino game with these `rounds` and `mulligans`. `rows` counts each table's rows."""

    verdict: Verdict = field(default=Verdict.STRATEGY, kw_only=True)
    rounds: int
    mulligans: int
    plays: int
    rows: Mapping[str, int]
    wins: int
    out: Path | None


def sweep_result(sweep: "Sweep") -> SweepResult:
    cells = tuple(
        Member(
            cell.settings,
            it.verdict,
            it.reason,
            cell.folder if it.settled else None,
            it.reused,
            round(it.seconds, 3),
        )
        for cell, it in sweep.results
    )
    verdicts = [cell.verdict for cell in cells]
    counts = {str(verdict): verdicts.count(verdict) for verdict in (*Verdict, "error")}
    return SweepResult(
        counts, cells, sweep.ledger.out, sweep.name, sweep.axes, tuple(sweep.ledger.redone), sweep.ignore
    )


def design_result(design: "Design") -> DesignResult:
    best, ledger = design.best, design.ledger
    sizes = (
        DeckSize(
            size.cards,
            len(size.decks),
            len(design.having(size, Verdict.IMPOSSIBLE)),
            tuple(design.having(size, Verdict.STRATEGY)),
            tuple(name for name in size.decks if not ledger.outcome(name).settled),
        )
        for size in design.sizes
    )
    stuck = (each.reason for each in ledger.outcomes.values() if not each.settled and not each.timed_out)
    return DesignResult(
        verdict=design.verdict,
        reason=_conclusion(design),
        rules=design.brief.rules,
        cards=None if best is None else len(best),
        deck=None if best is None else deck_name(best),
        cases=None if best is None else design.brief.cases(best),
        smallest=design.smallest,
        at_least=design.floor,
        sizes=tuple(sizes),
        out=ledger.out,
        evidence="" if best is None else ledger.outcome(deck_name(best)).reason,
        obstacle=next(stuck, ""),
        too_many=design.too_many,
    )


def _conclusion(design: "Design") -> str:
    below = (
        f"Certificates rule out every deck of partitions with at most {counted(design.floor - 1, 'card')}."
    )
    proved = [below] if design.floor > 1 else []
    if design.best is None:
        return " ".join(proved if design.verdict == Verdict.IMPOSSIBLE else ["No deck was found.", *proved])
    standing = "is the smallest whose tiers are partitions" if design.smallest else "is not proved smallest"
    return " ".join([f"A deck of {counted(len(design.best), 'card')} wins, and {standing}.", *proved])
