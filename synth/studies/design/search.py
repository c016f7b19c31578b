"""Searching decks upward in size, with short budgets first and longer ones for the decks left open."""

import json
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import tomli_w

from synth.formats.folders import RECORD, game_record, read_folder, stored_record, table_folders
from synth.formats.records import Verdict
from synth.formats.studies import COVER, GROUP_INDEX, INDEX, REPORT, SPEC
from synth.formats.text import csv_bytes
from synth.kernel.cells import encode
from synth.kernel.errors import InputError, counted
from synth.kernel.games.mulligan.cover import MAX_CARDS
from synth.prose.studies import conclusion
from synth.runtime.deadline import NEVER, Deadline, check_time_limit
from synth.search.jobs import Effort
from synth.studies.batch import run_locally
from synth.studies.design.brief import Brief
from synth.studies.design.decks import CASE_NAMES, EMPTY, grown
from synth.studies.design.sizes import FIRST_BUDGET, GROWTH, Cover, Size
from synth.studies.findings import DesignResult
from synth.studies.instances import Instance, name_of
from synth.studies.ledger import Ledger

MAX_DECKS = 20_000


class Design:
    """`partitions` are the sizes listed so far, from one card up. `overlapping` adds the `covers`."""

    def __init__(self, brief: Brief, max_cards: int, overlapping: bool, out: Path | None = None) -> None:
        if not 1 <= max_cards <= len(CASE_NAMES):
            raise InputError(f"--max-cards must be from 1 to {len(CASE_NAMES)}, not {max_cards}.")
        self.brief, self.max_cards, self.ledger = brief, max_cards, Ledger("design", out)
        self.partitions, self.too_many = list[Size](), False
        self.covers = [Cover(brief, cards + 1) for cards in range(min(max_cards, MAX_CARDS) * overlapping)]

    @property
    def best(self) -> Size | None:
        """The smallest size at which a deck was seen to win."""
        won = [size for size in (*self.partitions, *self.covers) if size.winner]
        return min(won, key=lambda size: size.cards, default=None)

    @property
    def floor(self) -> int:
        """Certificates rule out every deck with fewer cards."""
        sizes = self.covers or self.partitions
        return next((size.cards for size in sizes if size.left()), len(sizes) + 1)

    def cell(self, size: Size, name: str) -> Instance:
        folder = self.ledger.folder(size.folder, name)
        return Instance(name, self.brief.source, folder=folder, spec=tomli_w.dumps(size.spec(name)))

    def run(
        self,
        effort: Effort,
        limit: float,
        progress: Callable[[str], None] | None,
        report: Callable[[DesignResult], list[str]],
    ) -> DesignResult:
        """`report` gives the lines of report.txt."""
        check_time_limit(limit)
        names, subfolders = [SPEC, REPORT, INDEX, COVER, GROUP_INDEX], [Size.folder, Cover.folder]
        self.ledger.reserve(name_of(self.brief.game), names, subfolders, self.brief.game)
        deadline = Deadline.after(limit)
        with self.ledger.summarised(lambda: self._summary(report(self.result()))):
            if self.covers:
                # Partitions go first, for a third of the time at most, as a winner spares all larger sizes.
                self._search(self.partitions, effort, deadline.within(limit / 3), progress)
                self._search(self.covers, effort, deadline, progress)
            if len(self.covers) < (self.best.cards - 1 if self.best else self.max_cards):
                self._search(self.partitions, effort, deadline, progress)
        return self.result()

    def list_next_size(self, deadline: Deadline = NEVER) -> None:
        decks, smaller = set(), self.partitions[-1].decks.values() if self.partitions else [EMPTY]
        for deck in grown(smaller, len(self.brief.tiers)):
            decks.add(deck)
            self.too_many = len(decks) > MAX_DECKS
            if self.too_many or deadline.passed:
                return
        self.partitions.append(Size(self.brief, len(self.partitions) + 1, decks))

    def result(self) -> DesignResult:
        best, floor = self.best, self.floor
        covers = [size for size in self.covers if self._wanted(size) or size is best]
        partitions = tuple(size.tally() for size in self.partitions)
        outcomes = [
            it for size in (*covers, *self.partitions) if size.left() for it in size.outcomes.values()
        ]
        stuck = (it.reason for it in outcomes if not (it.settled or it.timed_out or it.easier))
        tiers = best.spec(best.winner)["information"] if best else {}
        verdict = Verdict.IMPOSSIBLE if floor > self.max_cards else Verdict.UNKNOWN
        return DesignResult(
            verdict=Verdict.STRATEGY if best else verdict,
            reason=conclusion(best.cards if best else None, floor, self.max_cards, bool(self.covers)),
            rules=self.brief.rules,
            cards=best.cards if best else None,
            deck=best.winner if best else None,
            cases={tier: stated["cases"] for tier, stated in tiers.items()} or None,
            smallest=best is not None and best.cards == floor,
            at_least=floor,
            searched="overlapping" if self.covers else "partitions",
            sizes=tuple(size.tally() for size in covers) if self.covers else partitions,
            partitions=partitions if self.covers else None,
            out=self.ledger.out,
            evidence=best.outcomes[best.winner].reason if best else "",
            obstacle=next(stuck, ""),
            too_many=MAX_DECKS if self.too_many else None,
        )

    def _wanted(self, size: Size) -> bool:
        return (best := self.best) is None or size.cards < best.cards

    def _search(
        self, sizes: Sequence[Size], effort: Effort, deadline: Deadline, show: Callable[[str], None] | None
    ) -> None:
        """Always takes the cheapest pass next, so neither hard decks nor many decks starve the others."""

        def tick() -> None:
            if show:
                found = f"A deck of {self.best.cards} wins. " if self.best else ""
                tried = f"{sum(not it.timed_out for it in size.outcomes.values()):,} {size.folder} tried"
                show(f"{found}Decks of {counted(size.cards, 'card')}: {tried}")

        while not deadline.passed:
            growing = sizes is self.partitions and len(sizes) < self.max_cards and not self.too_many
            if growing and not self.best and (not sizes or sizes[-1].budget > FIRST_BUDGET):
                self.list_next_size(deadline)
            costs = {it: it.budget * work for it in sizes if self._wanted(it) and (work := it.work())}
            if not costs:
                return
            size = min(costs, key=costs.__getitem__)
            for names, seconds in size.batches():
                cells = [self.cell(size, name) for name in names]
                with closing(run_locally(cells, effort, seconds, tick, deadline)) as finishing:
                    for cell, outcome in finishing:
                        size.enter(cell.name, self.ledger.enter(cell, outcome))
                        if size.winner:
                            break
                if size.winner or deadline.passed:
                    break
            size.budget *= GROWTH

    def _summary(self, report: list[str]) -> tuple[dict[str, bytes], dict[str, Any]]:
        """With a deck, the folder is an ordinary result for the spec.toml in it."""
        files = {REPORT: "\n".join([*report, ""]).encode(), INDEX: _index("deck", self.partitions)}
        record = {"rules_of": name_of(self.brief.game)}
        if self.covers:
            files[GROUP_INDEX] = _index("group", self.covers)
        if proved := [sorted(size.having(Verdict.IMPOSSIBLE)) for size in self.covers[: self.floor - 1]]:
            files[COVER] = f"{json.dumps({'format': 1, 'sizes': proved}, indent=2)}\n".encode()
        if self.best and (cell := self.cell(self.best, self.best.winner)).folder:
            files |= read_folder(cell.folder, table_folders(game := cell.load()))
            files[SPEC], solved = str(cell.spec).encode(), stored_record(files.pop(RECORD))
            record |= game_record(game, Verdict.STRATEGY, solved.get("solver", ""), solved.get("seed", 0))
        return files, record


def _index(title: str, sizes: Sequence[Size]) -> bytes:
    rows = [["cards", title, "verdict", "folder", "reason"]]
    for size in sizes:
        for name in size.decks or sorted(size.outcomes):
            outcome = size.outcomes[name]
            folder = f"{size.folder}/{name}" if outcome.settled or outcome.easier else ""
            rows.append([str(size.cards), name, outcome.verdict, folder, encode(outcome.reason)])
    return csv_bytes(rows)
