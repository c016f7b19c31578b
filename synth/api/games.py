"""Deciding one game, and checking the evidence."""

import time
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, TypedDict, Unpack

from synth.api.boundary import Parameters, Place, Progress, effort_of, names_of, path_of, public
from synth.families.loader import GameSource, load_game
from synth.formats.bundled import bundled_files, summary
from synth.search.result import Result
from synth.strategies.checking import Check, checked_evidence
from synth.strategies.loading import StrategySource, load_goal, load_rows


class SearchOptions(TypedDict, total=False):
    """The flags of `synth solve`. `parameters` is `--set`, and `progress` gets lines of text."""

    out: Place | None
    parameters: Parameters
    given: StrategySource | None
    near: StrategySource | None
    ignore: Iterable[str] | None
    simple: bool
    time_limit: float | None
    solver: str
    workers: int | None
    seed: int
    work: Place | None
    scheduler: str | None
    progress: Progress


@public
def solve(game: GameSource, **options: Unpack[SearchOptions]) -> Result:
    """Finds tables that always win, or a certificate that none exist. Bad input raises InputError.

    The options are out, parameters, given, near, ignore, simple, time_limit, solver, workers, seed, work,
    scheduler and progress.
    """
    return _search(game, "strategy", options)


@public
def prove(game: GameSource, **options: Unpack[SearchOptions]) -> Result:
    """The same question as `solve`, with the effort spent on the proof first."""
    return _search(game, "proof", options)


@public
def check(
    game: GameSource,
    path: StrategySource,
    *,
    parameters: Parameters = None,
    given: StrategySource | None = None,
    near: StrategySource | None = None,
    ignore: Iterable[str] | None = None,
    unmerged: bool = False,
    time_limit: float | None = None,
    progress: Progress = None,
) -> Check:
    """Replays a strategy, or checks a certificate. No solver is imported. Raises Undecided if time runs out.

    With `unmerged`, only the rules as written are run, however many plays that takes.
    """
    from synth.runtime.processes import supervise

    arguments = game, path, parameters, given, near, names_of(ignore), unmerged
    if time_limit is None and progress is None:
        return _check(*arguments)
    return supervise(_check, *arguments, time_limit=time_limit, progress=progress)


def _check(
    game: GameSource,
    path: StrategySource,
    parameters: Parameters,
    given: StrategySource | None,
    near: StrategySource | None,
    names: tuple[str, ...],
    unmerged: bool,
) -> Check:
    from synth.analyses.confirmation import check_analysis
    from synth.studies.design.layout import cover_at

    plain = given is None and near is None and not names
    if plain and (cover := cover_at(path)):
        from synth.studies.design.audit import check_design

        return check_design(game, parameters or {}, cover)
    if plain and (analysis := check_analysis(game, parameters, path, unmerged)) is not None:
        return analysis
    loaded = load_game(game, parameters, unmerged)
    goal = load_goal(loaded, given, names)
    return checked_evidence(loaded, path, goal, None if near is None else load_rows(loaded, near)).check


def list_games() -> dict[str, str]:
    """Each bundled game's name, with a line about it."""
    return {name: summary(path) for name, path in bundled_files().items()}


def _search(game: GameSource, first: Literal["strategy", "proof"], options: SearchOptions) -> Result:
    began = time.monotonic()
    from synth.search import solve as pipeline

    effort = replace(
        effort_of(options.get("solver", "auto"), options.get("workers"), options.get("seed", 0)), first=first
    )
    parameters, out = dict(options.get("parameters") or {}), path_of(options.get("out"))
    request = pipeline.Request(
        game, parameters, effort, out, options.get("given"), options.get("near"), options.get("time_limit")
    )
    request = replace(request, ignore=names_of(options.get("ignore")), simple=bool(options.get("simple")))
    request = replace(request, work=path_of(options.get("work")), scheduler=options.get("scheduler"))
    result = pipeline.solve(request, options.get("progress"))
    seconds = round(time.monotonic() - began, 3)
    return replace(result, out=out if result.files else None, seed=effort.seed, seconds=seconds)
