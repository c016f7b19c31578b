"""Going through many games: a family, all small decks, or a chain."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from math import prod
from pathlib import Path
from typing import TYPE_CHECKING, Any

from synth.api.boundary import Parameters, Place, Progress, effort_of, names_of, path_of, public
from synth.families.loader import GameSource
from synth.formats.folders import (
    RECORD,
    check_destination,
    game_record,
    publish,
    read_folder,
    stored_record,
    table_folders,
)
from synth.formats.privacy import without_paths
from synth.formats.text import csv_bytes
from synth.kernel.cells import encode
from synth.kernel.errors import InputError, TooLarge
from synth.kernel.game import Verdict
from synth.strategies.loading import StrategySource

if TYPE_CHECKING:
    from synth.studies.design.smallest import Design
    from synth.studies.findings import ChainResult, DesignResult, SweepResult
    from synth.studies.instances import Instance
    from synth.studies.ledger import Ledger


@public
def sweep(
    game: GameSource,
    *,
    parameters: Parameters = None,
    out: Place | None = None,
    ignore: Iterable[str] | None = None,
    time_limit: float = 300,
    scheduler: str | None = None,
    solver: str = "auto",
    workers: int | None = None,
    seed: int = 0,
    progress: Progress = None,
) -> "SweepResult":
    """Decides every combination of the parameters' values, in at most `time_limit` seconds each.

    Give each parameter a list or a range of values, one value, or text as `--set` takes it ("2x1..5").
    """
    from synth.render.boundary import picture_svg, table_csv
    from synth.studies.findings import sweep_result
    from synth.studies.sweeps import PICTURE, TABLE, Sweep

    effort = effort_of(solver, workers, seed)
    family = Sweep(game, _axes(parameters or {}), path_of(out), names_of(ignore))
    check_destination(path_of(out), subject=family.name, study="sweep")

    def write(folder: Path) -> None:
        swept = sweep_result(family)
        files = {TABLE: table_csv(swept), PICTURE: picture_svg(swept)}
        files = {name: without_paths(data.decode()).encode() for name, data in files.items()}
        publish(folder, files, {"command": family.ledger.command, "game": swept.name, "axes": swept.axes})

    with _summarised(write, family.ledger):
        family.run(effort, time_limit, scheduler, progress)
    return sweep_result(family)


@public
def design(
    game: GameSource = "mulligan",
    *,
    parameters: Parameters = None,
    out: Place | None = None,
    max_cards: int = 8,
    overlapping: bool = False,
    time_limit: float = 600,
    solver: str = "auto",
    workers: int | None = None,
    seed: int = 0,
    progress: Progress = None,
) -> "DesignResult":
    """Finds the smallest deck, and each tier's cases, for a Mulligan spec's rounds, Mulligans and costs.

    Each tier's cases are a partition, unless `overlapping`, which tries every definition up to 5 cards.
    """
    from synth.studies.design.brief import read_brief
    from synth.studies.design.overlapping import Overlapping
    from synth.studies.design.smallest import Design
    from synth.studies.design.summary import group_files, overlapping_result
    from synth.studies.findings import design_result
    from synth.studies.instances import name_of

    effort, brief = effort_of(solver, workers, seed), read_brief(game, parameters or {})
    search, name = Design(brief, max_cards, path_of(out)), name_of(game)
    check_destination(path_of(out), subject=name, study="design", inputs=[game])
    if not overlapping:
        with _summarised(
            lambda folder: _write_design(name, search, design_result(search), folder), search.ledger
        ):
            search.run(effort, time_limit, progress)
        return design_result(search)
    wider = Overlapping(search)

    def write(folder: Path) -> None:
        winner = wider.best and wider.cell(*wider.best)
        _write_design(name, search, overlapping_result(wider), folder, group_files(wider), winner)

    with _summarised(write, search.ledger, wider.ledger):
        wider.run(effort, time_limit, progress)
    return overlapping_result(wider)


@public
def chain(
    game: GameSource,
    tables: StrategySource,
    *,
    games: int,
    out: Place | None = None,
    parameters: Parameters = None,
) -> "ChainResult":
    """Joins a game's tables into a strategy for the casino game. Raises Rejected if they lose."""
    from synth.studies import chain as chaining

    return chaining.chain(game, parameters or {}, tables, games, path_of(out))


@contextmanager
def _summarised(write: Callable[[Path], None], *ledgers: "Ledger") -> Iterator[None]:
    """Writes the summary at the end, and also when Ctrl-C stops a run that has stored something."""
    out = ledgers[0].out
    try:
        yield
    except KeyboardInterrupt:
        if out is not None and any(ledger.changed for ledger in ledgers):
            write(out)
        raise
    if out is not None:
        write(out)


def _axes(parameters: Mapping[str, Any]) -> dict[str, list[Any]]:
    from synth.studies.axes import MAX_CELLS, parse_axes

    axes = dict(parse_axes([])) if not parameters else {}
    for key, given in parameters.items():
        values = given.tolist() if hasattr(given, "tolist") else given
        if isinstance(values, str):
            (values,) = parse_axes([f"{key}={values}"]).values()
        elif isinstance(values, Mapping) or not isinstance(values, Iterable):
            values = [values]
        # By repr, because Python finds 1 == True.
        axes[key] = list({repr(value): value for value in islice(values, MAX_CELLS + 1)}.values())
        if not axes[key]:
            raise InputError(f"{key} has no values to sweep.")
    if prod(map(len, axes.values())) > MAX_CELLS:
        raise TooLarge(f"These values make over {MAX_CELLS:,} cells, which is the limit.")
    return axes


def _write_design(
    rules_of: str,
    search: "Design",
    found: "DesignResult",
    out: Path,
    groups: Mapping[str, bytes] | None = None,
    smaller: "Instance | None" = None,
) -> None:
    """With a deck, `out` is an ordinary result for the spec.toml in it. `smaller` beats every partition."""
    from synth.render.design import report
    from synth.studies.design.smallest import INDEX, REPORT
    from synth.studies.instances import SPEC

    rows = [["cards", "deck", "verdict", "folder", "reason"]]
    for size in search.sizes:
        for name in size.decks:
            outcome, folder = search.ledger.outcome(name), search.ledger.evidence(name) or ""
            rows.append([str(size.cards), name, outcome.verdict, folder, encode(outcome.reason)])
    text = "".join(f"{line}\n" for line in report(found))
    files = {REPORT: text.encode(), INDEX: csv_bytes(rows), **(groups or {})}
    record: dict[str, Any] = {"command": search.ledger.command, "rules_of": rules_of}
    cell = smaller or (search.cell(search.best) if search.best else None)
    if cell and cell.folder and cell.spec:
        game = cell.load()
        evidence = dict(read_folder(cell.folder, table_folders(game)))
        solved = stored_record(evidence.pop(RECORD))
        files |= {**evidence, SPEC: cell.spec.encode()}
        record |= game_record(game, Verdict.STRATEGY, solved.get("solver", ""), solved.get("seed", 0))
    publish(out, files, record)
