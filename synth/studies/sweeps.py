"""A sweep: every combination of some parameters' values, each decided and stored as its own result."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from synth.families.loader import GameSource
from synth.kernel.errors import InputError
from synth.runtime.deadline import check_time_limit
from synth.search.jobs import Effort
from synth.studies.axes import Axes, cell_name, combinations
from synth.studies.batch import run_locally, run_on_cluster
from synth.studies.instances import ERROR, Instance, Outcome, name_of, spec_of
from synth.studies.ledger import Ledger

TABLE, PICTURE = "sweep.csv", "sweep.svg"


class Sweep:
    def __init__(
        self, game: GameSource, axes: Axes, out: Path | None = None, ignore: tuple[str, ...] = ()
    ) -> None:
        self.game, self.name, self.axes, self.ignore = game, name_of(game), axes, ignore
        self.ledger = Ledger("sweep", out, "cells", (TABLE, PICTURE))
        named = {cell_name(settings): settings for settings in combinations(axes)}
        self.cells = [
            Instance(name, game, each, self.ledger.folder(name), ignore=ignore)
            for name, each in named.items()
        ]

    @property
    def results(self) -> list[tuple[Instance, Outcome]]:
        return [(cell, self.ledger.outcome(cell.name)) for cell in self.cells]

    def run(
        self,
        effort: Effort,
        limit: float,
        scheduler: str | None = None,
        progress: Callable[[str], None] | None = None,
    ) -> None:
        """`limit` is in seconds for each cell. Raises InputError if no cell at all is a game."""
        check_time_limit(limit)

        def tick() -> None:
            if progress:
                tally = "".join(f", {count} {verdict}" for verdict, count in self.ledger.tally().items())
                progress(f"{len(self.ledger.outcomes):,} of {len(self.cells):,} cells{tally}")

        if scheduler is None:
            finishing = run_locally(self.cells, effort, limit, tick)
        else:
            finishing = run_on_cluster(self.cells, effort, limit, tick, scheduler)
        with closing(finishing):
            for cell, outcome in finishing:
                self.ledger.enter(cell, outcome)
        if self.ledger.tally()[ERROR] == len(self.cells):
            deck = spec_of(self.game).get("deck")
            other_deck = "deck.classes" in self.axes and isinstance(deck, dict) and "classes" not in deck
            hint = "\nTo sweep class sizes, start from a spec like six-cards." if other_deck else ""
            raise InputError(self.results[0][1].reason + hint)
