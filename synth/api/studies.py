"""Going through many games: a family, all small decks, or a chain."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from synth.api.boundary import Parameters, Place, Progress, effort_of, names_of, path_of, public
from synth.families.loader import GameSource
from synth.strategies.loading import StrategySource

if TYPE_CHECKING:
    from synth.studies.findings import ChainResult, DesignResult, SweepResult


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
    from synth.render.boundary import sweep_views
    from synth.studies.axes import axes_of
    from synth.studies.sweeps import Sweep

    effort = effort_of(solver, workers, seed)
    family = Sweep(game, axes_of(parameters or {}), path_of(out), names_of(ignore))
    return family.run(effort, time_limit, scheduler, progress, sweep_views)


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
    from synth.render.design import report
    from synth.studies.design.brief import read_brief
    from synth.studies.design.search import Design

    effort, brief = effort_of(solver, workers, seed), read_brief(game, parameters or {})
    return Design(brief, max_cards, overlapping, path_of(out)).run(effort, time_limit, progress, report)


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
