"""From a game to a checked verdict: the one pipeline behind `solve`, `prove`, sweeps and designs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar
from weakref import finalize

from synth.families.family import family_of
from synth.families.loader import GameSource, load_game
from synth.formats.certificates import CERTIFICATE, certificate_files
from synth.formats.folders import Files, check_destination, game_record, publish
from synth.formats.records import Verdict
from synth.formats.tables import read_csv
from synth.kernel.certificate import Certificate
from synth.kernel.errors import InputError, Rejected, TooLarge, Undecided, abridge
from synth.kernel.game import MAIN, Game, Part
from synth.kernel.goal import Goal, Ignored, rows_digest
from synth.kernel.tables import Strategy
from synth.kernel.verdicts import departures
from synth.prose.checks import conditions, smaller_sizes, winning_reason
from synth.prose.hints import stray_note
from synth.prose.search import Stage, advice, searching, simplicity, solved_afresh
from synth.prose.story import story_of
from synth.runtime.deadline import NEVER, Deadline
from synth.runtime.processes import TimeUp, supervise
from synth.runtime.progress import keep, report
from synth.search.jobs import Effort
from synth.search.portfolio import (
    Disproved,
    Outcome,
    Portfolio,
    Trials,
    Won,
    checked_certificate,
    checked_tables,
    run_portfolio,
    won_as_written,
)
from synth.search.result import Result
from synth.solvers.engine import AUTO
from synth.strategies.loading import StrategySource, load_goal, load_rows, source_path, written_rows

if TYPE_CHECKING:
    from synth.formats.work import Work
    from synth.search.near import Nearest

LAZY = "lazy belief-state search"
# Without a time limit, `--near` and `--simple` stop improving after this much CPU time on each core.
IMPROVING_SECONDS = 60.0
_Trials = TypeVar("_Trials", bound=Trials)
# Takes a checked result, which stands if time runs out before a better one.
_Offer: TypeAlias = Callable[[Result], None]


@dataclass(frozen=True)
class Request:
    """All that a worker needs."""

    game: GameSource
    settings: Mapping[str, Any] = field(default_factory=dict)
    effort: Effort = field(default_factory=Effort)
    out: Path | None = None
    given: StrategySource | None = None
    near: StrategySource | None = None
    time_limit: float | None = None
    ignore: tuple[str, ...] = ()
    simple: bool = False
    work: Path | None = None
    scheduler: str | None = None


def solve(request: Request, progress: Callable[[str], None] | None = None) -> Result:
    """Everything from loading to checking runs under one deadline. An unknown verdict writes nothing.

    A checked answer is handed over before any time goes on improving it, so the deadline never loses one.
    """
    if request.simple and request.near is not None:
        raise InputError("--simple and --near each choose among the winning strategies. Give one of them.")
    rows = source_path(request.given), source_path(request.near)
    check_destination(request.out, inputs=[request.game], rows=rows)
    deadline = Deadline.after(request.time_limit)
    with ExitStack() as cleanup:
        work = _work_folder(request, cleanup)
        try:
            result, record = supervise(
                _work, request, deadline, work, time_limit=request.time_limit, progress=progress
            )
        except TimeUp as late:
            return Result(verdict=Verdict.UNKNOWN, reason=f"{late} {advice(request, late.progress)}")
        except Undecided as failure:
            return Result(verdict=Verdict.UNKNOWN, reason=str(failure))
        publish(request.out, result.files, record)
        if isinstance(files := result.files, Files):
            if request.out:
                return replace(result, files=Files(files.held, request.out, files.leaves))
            if request.work is None:
                # The leaves are nowhere else, so their temporary folder lasts as long as the result.
                finalize(files, cleanup.pop_all().close)
        return result


def _work_folder(request: Request, cleanup: ExitStack) -> "Work | None":
    """Either flag asks for cube and conquer."""
    if request.work is None and request.scheduler is None:
        return None
    from synth.formats.work import Work, reserved

    if request.near is not None or request.effort.solver == "cp":
        other = "--solver cp" if request.near is None else "--near"
        raise InputError(f"{'--work' if request.work else '--scheduler'} cannot be used with {other}.")
    if request.work is None:
        cleanup.callback(rmtree, folder := mkdtemp(prefix="synth-work-"), ignore_errors=True)
        return Work(Path(folder), temporary=True)
    if request.out and request.out.resolve().is_relative_to(request.work.resolve()):
        raise InputError("--out must lie outside the folder of --work, which holds only unfinished work.")
    cleanup.enter_context(reserved(request.work))
    return Work(request.work)


def _summary(game: Game) -> str:
    return story_of(next((part for part in game.parts if part.name == MAIN), game.parts[0])).summary


def _explore(game: Game) -> None:
    """Explored before any job starts, a game is inherited by them all."""
    report(Stage.EXPLORING)
    _ = game.schemas


def _work(request: Request, deadline: Deadline, work: "Work | None") -> tuple[Result, dict[str, Any]]:
    report(Stage.READING)
    game = load_game(request.game, request.settings)
    report(Stage.EXPLORING)
    vast = not (request.simple or work) and family_of(game.parts[0]).is_vast
    if vast and (unexplored := _decide_unexplored(game, request)):
        return unexplored
    try:
        _explore(game)
    except TooLarge as refusal:
        if vast or (unexplored := _decide_unexplored(game, request)) is None:
            smaller = family_of(game.parts[0]).smaller_settings()
            raise TooLarge(f"{refusal}\n{smaller_sizes(smaller)}") from None
        return unexplored
    check_destination(request.out, game)
    if request.given is not None or request.near is not None:
        report(Stage.ROWS)
    goal, near = load_goal(game, request.given, request.ignore), load_rows(game, request.near)
    effort, summary, strays = request.effort, _summary(game), stray_note(goal.given, near)
    asked = {"given": rows_digest(goal.given), "ignore": sorted(map(".".join, goal.ignore)) or None}

    def recorded(result: Result) -> tuple[Result, dict[str, Any]]:
        record = game_record(game, result.verdict, result.solver or "", effort.seed)
        extras: dict[str, Any] = {**asked, "distance": result.distance, "least": result.least}
        record |= {key: value for key, value in extras.items() if value is not None}
        return replace(result, reason=result.reason + strays, summary=summary), record

    def offer(result: Result) -> None:
        keep(recorded(result))

    def on_proof(disproved: Disproved) -> None:
        offer(_impossible(disproved))

    def search(parts: Sequence[Part]) -> Outcome:
        if work is None:
            return Portfolio(game, parts, goal, effort, on_proof).run(NEVER)
        from synth.search.cube_and_conquer import conquer

        return conquer(game, parts, goal, effort, work, request.scheduler, on_proof)

    outcome: Result | Outcome
    if request.near is not None:
        from synth.search.near import Nearest

        searches = [Nearest(game, part, goal, effort, near, on_proof) for part in game.parts]
        outcome = _nearest(searches, deadline, offer)
    else:
        outcome = _unless_given(game, goal, search)
    match outcome:
        case Result():
            return recorded(outcome)
        case Disproved():
            return recorded(_clarified(game, outcome, goal, effort, offer))
    if request.simple:
        return recorded(_simplified(game, effort, goal, outcome, deadline, offer))
    return recorded(_strategy(game, outcome, goal.given))


def _decide_unexplored(game: Game, request: Request) -> tuple[Result, dict[str, Any]] | None:
    """A game that is too large to explore may still be settled. Its record then has no digest."""
    bound = request.given is not None or request.near is not None or request.ignore
    if bound or request.effort.solver != AUTO:
        return None
    report(searching([LAZY]), step=Stage.SEARCHING)
    if (found := family_of(part := game.parts[0]).without_exploring(request.time_limit or 0)) is None:
        return None
    try:
        if isinstance(found, Certificate):
            result = _impossible(checked_certificate(game, certificate_files(found), Goal(), LAZY))
        else:
            schemas = {name: table.schema for name, table in found.items()}
            result = _strategy(
                game, {part.name: checked_tables(game, part, found, {}, LAZY, schemas=schemas)}, {}
            )
    # The search guesses that plays which look alike end alike, so it can be wrong.
    except Rejected:
        return None
    result = replace(result, summary=_summary(game))
    unnamed = Game(game.name, game.parameters, "", game.parts)
    record = game_record(unnamed, result.verdict, result.solver or "", request.effort.seed)
    return result, record | {"digest": None}


def _clarified(game: Game, disproved: Disproved, goal: Goal, effort: Effort, offer: _Offer) -> Result:
    """An impossibility, with a shorter proof if there is one, and the given rows that cause it."""
    result = _impossible(disproved)
    if effort.first == "proof" and effort.solver == AUTO:
        from synth.search.short_proofs import shorter

        offer(result)
        with suppress(TooLarge, Undecided):
            if short := shorter(game, disproved.certificate, goal):
                disproved, result = short, _impossible(short)
    if disproved.certificate.given:
        from synth.search.conflicts import conflicts

        offer(result)
        for conflict in conflicts(game, disproved.certificate, goal, effort):
            offer(result := replace(result, conflict=conflict))
    return result


def decide(
    game: Game,
    effort: Effort,
    given: Strategy | None = None,
    budget: float = inf,
    ignore: Ignored = frozenset(),
) -> Result:
    """For a process that is already supervised. Raises Undecided."""
    _explore(game)
    goal = Goal(given or {}, ignore=ignore)
    outcome = _unless_given(game, goal, lambda parts: run_portfolio(game, parts, goal, effort, budget))
    return _impossible(outcome) if isinstance(outcome, Disproved) else _strategy(game, outcome, goal.given)


def _unless_given(game: Game, goal: Goal, search: Callable[[Sequence[Part]], Outcome]) -> Outcome:
    """Searches the parts that the given rows do not win by themselves."""
    won = {part.name: found for part in game.parts if (found := won_as_written(game, part, goal.given, goal))}
    if isinstance(outcome := search([part for part in game.parts if part.name not in won]), Disproved):
        return outcome
    return {part.name: (won | outcome)[part.name] for part in game.parts}


def _in_turn(searches: Sequence[_Trials], deadline: Deadline) -> Iterator[_Trials]:
    """Each has an equal share of the time or the work that those before it have left."""
    work = IMPROVING_SECONDS if deadline == NEVER else inf
    for done, search in enumerate(searches):
        share, before = 1 / (len(searches) - done), search.spent
        search.deadline, search.work = deadline.within(share * deadline.left), before + share * work
        yield search
        work -= search.spent - before


def _simplified(
    game: Game, effort: Effort, goal: Goal, won: dict[str, Won], deadline: Deadline, offer: _Offer
) -> Result:
    def result(finished: bool) -> Result:
        plain = _strategy(game, won, goal.given)
        return replace(plain, reason=f"{plain.reason} {simplicity(finished)}")

    def on_better(name: str, better: Won) -> None:
        won[name] = better
        offer(result(finished=False))

    offer(result(finished=False))
    from synth.search.simple import Simplest

    # The small parts go first, and leave the rest of their share to the large.
    parts = sorted(game.parts, key=lambda part: sum(won[part.name].rows.values()))
    searches = [Simplest(game, it, goal, effort, won[it.name], partial(on_better, it.name)) for it in parts]
    for search in _in_turn(searches, deadline):
        search.improve()
    return result(finished=not deadline.passed)


def confirm(game: Game, files: Mapping[str, bytes], solver: str, ignore: Ignored = frozenset()) -> Result:
    """What evidence from another machine shows. Raises Rejected."""
    if CERTIFICATE in files:
        result = _impossible(checked_certificate(game, files, Goal(ignore=ignore), solver))
    else:
        won = {}
        for part in game.parts:
            tables = {
                name: read_csv(name, files.get(f"{name}.csv", b""), schema)
                for name, schema in part.schemas.items()
            }
            won[part.name] = checked_tables(game, part, tables, {}, solver, ignore)
        result = _strategy(game, won, {})
    if strays := files.keys() - result.files.keys():
        raise Rejected(f"These are no files of this game's: {abridge(f'{name!r:.60}' for name in strays)}.")
    return result


def _nearest(searches: Sequence["Nearest"], deadline: Deadline, offer: _Offer) -> Result | Disproved:
    for search in searches:
        if disproved := search.find_any():
            return disproved
    offer(result := _near_result(searches))
    for search in _in_turn([search for search in searches if not search.least], deadline):
        for _ in search.close_in():
            offer(result := _near_result(searches))
    return result


def _near_result(searches: Sequence["Nearest"]) -> Result:
    from synth.strategies.checking import least_folder

    won = {search.part.name: search.won for search in searches if search.won}
    result, near = _strategy(searches[0].game, won, searches[0].asked.given), searches[0].near
    files, reason = dict(result.files), result.reason
    for search in searches:
        if search.least and search.proof:
            files |= certificate_files(search.proof, least_folder(search.part.name))
        elif not search.least and search.afresh:
            reason += f" {solved_afresh(search)}"
    changes = tuple(change for part in won.values() for change in departures(part.replay.used, near))
    least = all(search.least for search in searches)
    return replace(result, reason=reason, files=files, distance=len(changes), least=least, changes=changes)


def _strategy(game: Game, won: Mapping[str, Won], given: Strategy) -> Result:
    plays = {name: part.replay.plays for name, part in won.items()}
    used = {name: table for part in won.values() for name, table in part.replay.used.items()}
    return Result(
        verdict=Verdict.STRATEGY,
        reason=winning_reason(game.parts, {name: part.replay for name, part in won.items()}),
        merged=any(part.replay.merged for part in won.values()),
        solver=", ".join(dict.fromkeys(part.solver for part in won.values())),
        plays=sum(plays.values()),
        rows={name: rows for part in won.values() for name, rows in part.rows.items()},
        files={name: data for part in won.values() for name, data in part.files.items()},
        unused=tuple(_unused_rows(used, written_rows(given))),
    )


def _impossible(disproved: Disproved) -> Result:
    return Result(
        verdict=Verdict.IMPOSSIBLE,
        reason=f"{disproved.reason} {conditions(disproved.certificate)}".strip(),
        solver=disproved.solver,
        files=disproved.certificate.leaves or certificate_files(disproved.certificate),
        conditional=disproved.certificate.conditional,
        merged=disproved.merged,
    )


def _unused_rows(used: Strategy, rows: Strategy) -> list[str]:
    """Where the rows stand that no arising situation calls on."""
    unused = []
    for name, table in rows.items():
        called = set(map(table.row_for, used[name].rows)) if name in used else set()
        unused += [table.place(row) for row in table.rows if row not in called]
    return unused
