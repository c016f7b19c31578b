"""Every command as a function. Its signature is also the command's flags.

What `solve` does not need is imported late, so that a run loads only what it uses.
"""

import os
import shlex
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, TypeVar, Unpack

from synth.api.boundary import public
from synth.families.loader import GameSource, load_game
from synth.formats import bundled, folders
from synth.formats.privacy import without_paths
from synth.formats.records import Verdict as Verdict
from synth.formats.specs import set_flags
from synth.formats.text import all_digits, read_text
from synth.kernel.errors import InputError as InputError
from synth.kernel.errors import Rejected as Rejected
from synth.kernel.errors import Undecided as Undecided
from synth.render.facts import facts
from synth.render.layout import Output
from synth.runtime.child import can_fork
from synth.runtime.deadline import Deadline
from synth.runtime.processes import core_count, supervise
from synth.runtime.progress import Log
from synth.search.jobs import Effort
from synth.search.result import Result as Result
from synth.strategies.loading import (
    PUBLISHED,
    StrategySource,
    load_goal,
    load_rows,
    load_strategy,
    source_path,
)

if TYPE_CHECKING:
    from synth.analyses import records
    from synth.render.explanation import Explanation
    from synth.strategies.checking import Check as Check
    from synth.strategies.comparison import Diff as Diff
    from synth.studies.findings import ChainResult, DesignResult, SweepResult

Answer = TypeVar("Answer", bound="records.Answer")
Place: TypeAlias = Path | str
Parameters: TypeAlias = Mapping[str, Any] | None
Progress: TypeAlias = Callable[[str], None] | None
Mix: TypeAlias = str | Iterable[object] | Mapping[str, object] | None


def __getattr__(name: str) -> object:
    if name not in (homes := {"Check": "checking", "Diff": "comparison"}):
        raise AttributeError(name)
    return getattr(import_module(f"synth.strategies.{homes[name]}"), name)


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
    seed: int = 0,
    time_limit: float | None = None,
    progress: Progress = None,
) -> "Check":
    """Replays a strategy, or checks a certificate. No solver is imported. Raises Undecided if time runs out.

    With `unmerged`, only the rules as written are run, however many plays that takes. Functions that
    have too many plays are tried on random ones, which `seed` chooses.
    """
    names, place = _names(ignore), source_path(path)
    has_code = isinstance(path, Mapping) or (place is not None and place.suffix.lower() == ".py")

    def judge() -> "Check":
        from synth.analyses.confirmation import check_analysis
        from synth.formats.studies import cover_at
        from synth.strategies.checking import checked_evidence

        plain = given is None and near is None and not names
        if plain and (cover := cover_at(path)):
            from synth.studies.design.audit import check_design

            return check_design(game, parameters or {}, cover)
        if plain and (analysis := check_analysis(game, parameters, path, unmerged)) is not None:
            return analysis
        loaded = load_game(game, parameters, unmerged)
        if plain and has_code:
            from synth.strategies.streaming import check_functions

            if (streamed := check_functions(loaded, path, seed, time_limit)) is not None:
                return streamed
        goal = load_goal(loaded, given, names)
        return checked_evidence(loaded, path, goal, None if near is None else load_rows(loaded, near)).check

    # Only a worker can show progress, and only one can use every core where there are threads.
    wants_worker = progress or Log.aloud or (has_code and not can_fork())
    if time_limit is None and not (wants_worker and hasattr(os, "fork")):
        return judge()
    return supervise(judge, time_limit=time_limit, progress=progress)


def list_games() -> dict[str, str]:
    """Each bundled game's name, with a line about it."""
    return {name: bundled.summary(path) for name, path in bundled.bundled_files().items()}


def _search(game: GameSource, first: Literal["strategy", "proof"], options: SearchOptions) -> Result:
    began = time.monotonic()
    from synth.search import solve as pipeline

    asked: dict[str, Any] = dict(options)
    effort = _effort(asked.pop("solver", "auto"), asked.pop("workers", None), asked.pop("seed", 0))
    parameters, progress = dict(asked.pop("parameters", None) or {}), asked.pop("progress", None)
    asked |= {"out": (out := _path(options.get("out"))), "work": _path(options.get("work"))}
    asked["ignore"] = _names(options.get("ignore"))
    request = pipeline.Request(game, parameters, replace(effort, first=first), **asked)
    result = pipeline.solve(request, progress)
    seconds = round(time.monotonic() - began, 3)
    return replace(result, out=out if result.files else None, seed=effort.seed, seconds=seconds)


@public
def explain(
    game: GameSource,
    path: StrategySource,
    *,
    format: Literal["text", "markdown", "latex"] = "text",
    parameters: Parameters = None,
    given: StrategySource | None = None,
    ignore: Iterable[str] | None = None,
) -> "Explanation":
    """Checks a result, and states the game with its strategy as rules or its impossibility as an argument."""
    from synth.render.document import as_latex, as_markdown, as_text
    from synth.render.explanation import Explanation, explanation_of, short_form
    from synth.strategies.checking import checked_evidence

    names = _names(ignore)
    loaded = load_game(game, parameters)
    evidence = checked_evidence(loaded, path, load_goal(loaded, given, names))
    words = ["synth", "check", _name(game, "GAME"), _name(path, "DIR")]
    words += [] if given is None else ["--given", _name(given, "ROWS")]
    words += [word for name in names for word in ("--ignore", name)]
    command = f"{shlex.join(words)} {set_flags(parameters or {})}".strip()
    short, check = short_form(evidence), evidence.check
    conflict = None
    if evidence.certificate and evidence.certificate.given:
        # Only this needs a solver.
        from synth.search.conflicts import minimal_rows

        conflict = minimal_rows(loaded, evidence.certificate, evidence.goal)
    document = explanation_of(evidence, short, command, conflict)
    return Explanation(
        valid=check.valid,
        verdict=check.verdict,
        reason=without_paths(check.reason),
        format=format,
        text={"text": as_text, "markdown": as_markdown, "latex": as_latex}[format](document),
        rules=short.rules,
        conflict=conflict,
        _document=document,
    )


@public
def diff(
    game: GameSource,
    a: StrategySource | None = None,
    b: StrategySource = PUBLISHED,
    *,
    parameters: Parameters = None,
    time_limit: float | None = None,
    seed: int = 0,
    progress: Progress = None,
) -> "Diff":
    """Compares two strategies up to relabelling. No `a` means a simple one, found with the last three."""
    from synth.strategies.diff import compare, contenders

    loaded = load_game(game, parameters)
    seconds = contenders(loaded, b)
    if a is not None:
        return compare(contenders(loaded, a), seconds)
    result = solve(
        game, parameters=parameters, simple=True, time_limit=time_limit, seed=seed, progress=progress
    )
    if result.verdict == Verdict.UNKNOWN:
        raise Undecided(f"The fresh solve found no strategy to compare. {result.reason}")
    if result.verdict == Verdict.IMPOSSIBLE:
        raise InputError(f"{loaded.name} is impossible, so a fresh solve gives no strategy to compare.")
    return compare(contenders(loaded, result, "a fresh simple strategy"), seconds)


@public
def show(
    game: GameSource, tables: StrategySource, *, parameters: Parameters = None, markdown: bool = False
) -> Output:
    """A strategy's tables as text, with rows merged under wildcards."""
    from synth.render.show import show_lines

    loaded = load_game(game, parameters)
    return Output("\n".join(show_lines(loaded, load_strategy(loaded, tables), markdown)))


@public
def report(
    game: GameSource,
    path: StrategySource,
    *,
    out: Place | None = None,
    parameters: Parameters = None,
    diff: StrategySource | None = None,
    given: StrategySource | None = None,
    ignore: Iterable[str] | None = None,
) -> Output:
    """Checks a result, and makes one self-contained HTML page about it."""
    from synth.render import report as pages

    loaded = load_game(game, parameters)
    goal = load_goal(loaded, given, _names(ignore))
    file = bundled.locate(game) if isinstance(game, str | PathLike) else None
    name = "GAME" if file is None else file.stem if file in bundled.bundled_files().values() else file.name
    naming = f"{shlex.quote(name)} {set_flags(parameters or {})}".strip()
    rules = read_text(file) if file and file.suffix.lower() == ".py" else ""
    check, page = pages.report(loaded, path, goal.given, diff, goal.ignore, naming, rules)
    if out is not None:
        folders.publish_file(Path(out), [page], loaded)
    return Output(page.decode(), _path(out), check)


@public
def export(
    game: GameSource,
    path: StrategySource | None = None,
    *,
    format: Literal["dimacs", "opb", "drat", "lrat", "veripb", "veripb2", "ibm"] = "dimacs",
    out: Place | None = None,
    parameters: Parameters = None,
    given: StrategySource | None = None,
    ignore: Iterable[str] | None = None,
    progress: Progress = None,
) -> Output:
    """A game's constraints, a proof or a casino answer for outside tools.

    The proof of a tree of cases may not fit in memory, so with `out` it is in the file and not in `text`.
    """
    from synth.families.casino.ibm import write_answer
    from synth.search.exporting import exported
    from synth.strategies.checking import check_strategy
    from synth.strategies.loading import stored_certificate

    loaded = load_game(game, parameters)
    goal = load_goal(loaded, given, names := _names(ignore))
    lines: Iterable[str]
    if format == "ibm":
        if path is None:
            path = result = solve(game, parameters=parameters, given=given, ignore=names, progress=progress)
            if result.verdict != Verdict.STRATEGY:
                failure = Undecided if result.verdict == Verdict.UNKNOWN else Rejected
                raise failure(f"There is no answer. {result.reason}")
        check_strategy(loaded, strategy := load_strategy(loaded, path), goal, None, {})
        notes: list[str] = []
        lines, streamed = [write_answer(loaded, strategy).decode().rstrip("\n")], False
    else:
        certificate = None if path is None else stored_certificate(loaded, path)
        notes, lines, streamed = exported(loaded, certificate, goal, format)
    # Only comments hold the user's text.
    lines = (without_paths(line) if line.startswith(("c ", "* ")) else line for line in lines)
    text = ""
    if out is None or not streamed:
        lines = [text := "\n".join(lines)]
    if out is not None:
        folders.publish_file(Path(out), (f"{line}\n".encode() for line in lines), loaded)
    return Output(text, _path(out), notes=tuple(notes))


def _name(source: object, otherwise: str) -> str:
    """A page is posted, so it gives away no absolute path."""
    if not isinstance(source, str | PathLike):
        return otherwise
    return Path(source).name if Path(source).is_absolute() else str(source)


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

    effort = _effort(solver, workers, seed)
    family = Sweep(game, axes_of(parameters or {}), _path(out), _names(ignore))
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
    from synth.render.terminal import record_lines
    from synth.studies.design.brief import read_brief
    from synth.studies.design.search import Design

    effort, brief = _effort(solver, workers, seed), read_brief(game, parameters or {})
    return Design(brief, max_cards, overlapping, _path(out)).run(effort, time_limit, progress, record_lines)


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

    return chaining.chain(game, parameters or {}, tables, games, _path(out))


@public
def value(
    game: GameSource,
    *,
    parameters: Parameters = None,
    out: Place | None = None,
    ties: str | None = None,
    row_mix: Mix = None,
    column_mix: Mix = None,
    labels: Literal["none", "rows", "columns", "both"] | None = None,
    decimal: Literal["point", "comma"] | None = None,
    time_limit: float | None = None,
    workers: int | None = None,
    seed: int = 0,
    progress: Progress = None,
) -> "records.PayoffsAnswer | records.OddsAnswer | records.MatrixAnswer":
    """How well one can do. The answer's `kind` is "payoffs", "odds" or "matrix"."""
    path = None if callable(game) or isinstance(game, Mapping) else bundled.locate(game)
    is_matrix = path is not None and path.suffix.lower() == ".csv"
    for_matrix = {"--row-mix": row_mix, "--column-mix": column_mix, "--labels": labels, "--decimal": decimal}
    for flag, given in ({"--set": parameters or None, "--ties": ties} if is_matrix else for_matrix).items():
        if given is not None:
            what = f"{game if path else 'this game'}, which is {'a' if is_matrix else 'no'} matrix"
            raise InputError(f"{flag} does not apply to {what}.")
    if path and is_matrix:
        from synth.analyses.matrices.simplex import solve_file

        mixes = {"row_mix": _typed(row_mix), "column_mix": _typed(column_mix)}
        flags = {"labels": labels, "decimal": decimal, **mixes}
        return _answer(lambda: solve_file(path, flags), path, out, time_limit, progress)
    effort, deadline = _effort("auto", workers, seed), Deadline.after(time_limit)

    def analyse() -> "records.PayoffsAnswer | records.OddsAnswer":
        from synth.analyses.payoffs import FIRST, backward_induction, has_payoffs, payoffs_answer

        loaded = load_game(game, parameters)
        if has_payoffs(start := loaded.parts[0].start):
            return payoffs_answer(loaded, backward_induction(start, FIRST if ties is None else ties))
        if ties is not None:
            raise InputError(f"--ties does not apply to {loaded.name}, which has no payoffs.")
        from synth.analyses.odds.search import best_odds

        return best_odds(loaded, effort, deadline)

    return _answer(analyse, path, out, time_limit, progress)


@public
def capacity(
    *,
    deck: int = 84,
    hand: int = 2,
    out: Place | None = None,
    time_limit: float | None = None,
    progress: Progress = None,
) -> "records.CapacityAnswer":
    """How many bits a turn of Mysterium can carry."""
    from synth.analyses.capacity.answer import capacities

    return _answer(lambda: capacities(deck, hand), "capacity", out, time_limit, progress)


@public
def deduce(
    file: str | Path | Mapping[str, Any],
    *,
    parameters: Parameters = None,
    out: Place | None = None,
    time_limit: float | None = None,
    progress: Progress = None,
) -> "records.DeductionAnswer | records.ConflictAnswer":
    """The possible and the certain guesses in Group Theory, or else the facts that are not `consistent`."""
    from synth.analyses.group_theory import deduction, spec

    source = file if isinstance(file, Mapping) else bundled.locate(file, (".toml",), offered=["group-theory"])
    knowledge = spec.read_knowledge(source, parameters or {})
    about = source if isinstance(source, Path) else "group-theory"
    return _answer(lambda: deduction.deduce(knowledge), about, out, time_limit, progress)


def _typed(mix: Mix) -> str | None:
    """As it would be given to the flag."""
    if isinstance(mix, Mapping):
        return "; ".join(f"{move}={share}" for move, share in mix.items())
    return mix if isinstance(mix, str | None) else "; ".join(map(str, mix))


def _answer(
    analyse: Callable[[], Answer],
    about: Path | str | None,
    out: Place | None,
    time_limit: float | None,
    progress: Progress,
) -> Answer:
    """`about` is the file that is analysed, or else the subject's name."""
    subject, inputs = (about.stem, [about]) if isinstance(about, Path) else (about, [])
    folders.check_destination(_path(out), subject=subject, inputs=inputs)
    with all_digits():
        answer = supervise(analyse, time_limit=time_limit, progress=progress)
    folders.publish(_path(out), answer.files, {"game": subject} | facts(answer))
    return answer


def _effort(solver: str, workers: int | None, seed: int) -> Effort:
    return Effort(solver, core_count() if workers is None else workers, seed)


def _path(out: Place | None) -> Path | None:
    return None if out is None else Path(out)


def _names(ignore: Iterable[str] | None) -> tuple[str, ...]:
    """One name may stand for a list of one."""
    return (ignore,) if isinstance(ignore, str) else () if ignore is None else tuple(ignore)
