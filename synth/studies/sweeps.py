"""A sweep: every combination of some parameters' values, each decided and stored as its own result."""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from synth.families.loader import GameSource
from synth.formats.records import Verdict
from synth.formats.studies import CELLS, PICTURE, TABLE
from synth.kernel.errors import InputError
from synth.runtime.deadline import check_time_limit
from synth.search.jobs import Effort
from synth.studies.axes import Axes, cell_name, combinations
from synth.studies.batch import run_locally, run_on_cluster
from synth.studies.findings import Member, SweepResult
from synth.studies.instances import ERROR, Instance, Outcome, name_of, spec_of
from synth.studies.ledger import Ledger


class Sweep:
    def __init__(
        self, game: GameSource, axes: Axes, out: Path | None = None, ignore: tuple[str, ...] = ()
    ) -> None:
        self.game, self.name, self.axes, self.ignore = game, name_of(game), axes, ignore
        self.ledger, self.outcomes = Ledger("sweep", out), dict[str, Outcome]()
        self.ledger.reserve(self.name, (TABLE, PICTURE), [CELLS], game)
        named = {cell_name(settings): settings for settings in combinations(axes)}
        self.cells = [
            Instance(name, game, each, self.ledger.folder(CELLS, name), ignore=ignore)
            for name, each in named.items()
        ]

    def run(
        self,
        effort: Effort,
        limit: float,
        scheduler: str | None,
        progress: Callable[[str], None] | None,
        views: Callable[[SweepResult], Mapping[str, bytes]],
    ) -> SweepResult:
        """`limit` is in seconds for each cell, and `views` draws the summary. Some cell must be a game."""
        check_time_limit(limit)
        tally = Counter[str]()

        def tick() -> None:
            if progress:
                verdicts = "".join(f", {count} {verdict}" for verdict, count in tally.items())
                progress(f"{tally.total():,} of {len(self.cells):,} cells{verdicts}")

        def summary() -> tuple[Mapping[str, bytes], dict[str, Any]]:
            return views(self.result()), {"game": self.name, "axes": self.axes}

        if scheduler is None:
            finishing = run_locally(self.cells, effort, limit, tick)
        else:
            finishing = run_on_cluster(self.cells, effort, limit, tick, scheduler)
        with self.ledger.summarised(summary), closing(finishing):
            for cell, outcome in finishing:
                self.outcomes[cell.name] = self.ledger.enter(cell, outcome)
                tally[outcome.verdict] += 1
            if tally[ERROR] == len(self.cells):
                deck = spec_of(self.game).get("deck")
                other_deck = "deck.classes" in self.axes and isinstance(deck, dict) and "classes" not in deck
                hint = "\nTo sweep class sizes, start from a spec like six-cards." if other_deck else ""
                raise InputError(self.outcomes[self.cells[0].name].reason + hint)
        return self.result()

    def result(self) -> SweepResult:
        cells = []
        for cell in self.cells:
            it = self.outcomes.get(cell.name, Outcome())
            folder = cell.folder if it.settled else None
            cells.append(
                Member(cell.settings, it.verdict, it.reason, folder, it.reused, round(it.seconds, 3))
            )
        counts = {str(name): sum(cell.verdict == name for cell in cells) for name in (*Verdict, ERROR)}
        redone = tuple(self.ledger.redone)
        return SweepResult(counts, tuple(cells), self.ledger.out, self.name, self.axes, redone, self.ignore)
