"""Comparing a result, and writing it out for a reader or another tool."""

import shlex
from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from synth.api.boundary import (
    ExportFormat,
    PageFormat,
    Parameters,
    Place,
    Progress,
    names_of,
    path_of,
    public,
)
from synth.api.games import solve
from synth.families.loader import GameSource, load_game
from synth.formats.bundled import bundled_files, locate
from synth.formats.folders import publish_file
from synth.formats.privacy import without_paths
from synth.formats.specs import set_flags
from synth.formats.text import read_text
from synth.kernel.errors import InputError, Rejected, Undecided
from synth.kernel.game import Verdict
from synth.render.layout import Output
from synth.strategies.checking import check_strategy, checked_evidence
from synth.strategies.comparison import Diff
from synth.strategies.loading import PUBLISHED, StrategySource, load_goal, load_strategy, stored_certificate

if TYPE_CHECKING:
    from synth.render.explanation import Explanation


@public
def explain(
    game: GameSource,
    path: StrategySource,
    *,
    format: PageFormat = "text",
    parameters: Parameters = None,
    given: StrategySource | None = None,
    ignore: Iterable[str] | None = None,
) -> "Explanation":
    """Checks a result, and states the game with its strategy as rules or its impossibility as an argument."""
    from synth.render.document import as_latex, as_markdown, as_text
    from synth.render.explanation import Explanation, explanation_of, short_form

    names = names_of(ignore)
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
) -> Diff:
    """Compares two strategies up to relabelling. No `a` means a simple one, found with the last three."""
    from synth.strategies.diff import compare, contender, contenders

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
    return compare([contender(loaded, "a fresh simple strategy", load_strategy(loaded, result))], seconds)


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
    goal = load_goal(loaded, given, names_of(ignore))
    file = locate(game) if isinstance(game, str | PathLike) else None
    name = "GAME" if file is None else file.stem if file in bundled_files().values() else file.name
    naming = f"{shlex.quote(name)} {set_flags(parameters or {})}".strip()
    rules = read_text(file) if file and file.suffix.lower() == ".py" else ""
    check, page = pages.report(loaded, path, goal.given, diff, goal.ignore, naming, rules)
    if out is not None:
        publish_file(Path(out), [page], loaded)
    return Output(page.decode(), path_of(out), check)


@public
def export(
    game: GameSource,
    path: StrategySource | None = None,
    *,
    format: ExportFormat = "dimacs",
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

    loaded = load_game(game, parameters)
    goal = load_goal(loaded, given, names := names_of(ignore))
    lines: Iterable[str]
    if format == "ibm":
        if path is None:
            path = result = solve(game, parameters=parameters, given=given, ignore=names, progress=progress)
            if result.verdict != Verdict.STRATEGY:
                failure = Undecided if result.verdict == Verdict.UNKNOWN else Rejected
                raise failure(f"There is no answer. {result.reason}")
        check_strategy(loaded, strategy := load_strategy(loaded, path), goal.given, None, {}, goal.ignore)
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
        publish_file(Path(out), (f"{line}\n".encode() for line in lines), loaded)
    return Output(text, path_of(out), notes=tuple(notes))


def play(
    game: GameSource,
    tables: StrategySource,
    parameters: Parameters,
    part: str | None,
    ask: Callable[[str], str],
    say: Callable[[str], None],
) -> None:
    """A conversation, and so not public. `ask` raises EOFError when there are no more answers."""
    from synth.render.session import play_part

    loaded = load_game(game, parameters)
    strategy = load_strategy(loaded, tables)
    parts = loaded.parts if part is None else (loaded.part(part),)
    try:
        for each in parts:
            if len(parts) > 1:
                say(f"== {each.name} ==")
            play_part(each, strategy, ask, say)
    except EOFError:
        say("The input ended before the play did.")


def _name(source: object, otherwise: str) -> str:
    """A page is posted, so it gives away no absolute path."""
    if not isinstance(source, str | PathLike):
        return otherwise
    return Path(source).name if Path(source).is_absolute() else str(source)
