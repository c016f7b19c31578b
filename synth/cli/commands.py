"""The commands. Each passes its flags to the API's function of its name, and returns its exit code.

Renderers are imported late, so that a command loads only its own.
"""

import shlex
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from synth.api.boundary import DecimalMark, ExportFormat, Labels, PageFormat
from synth.cli import options
from synth.cli.shell import BAD_INPUT, NO, UNDECIDED, call, tell, verdict_code
from synth.cli.streams import ask, say
from synth.formats.specs import parse_settings
from synth.formats.text import file_errors
from synth.kernel.errors import InputError
from synth.render.layout import aligned, printable

STARTERS = {".py": "rules.py.txt", ".toml": "spec.toml.txt"}


def init(
    file: Annotated[
        Path, Argument(metavar="[FILE]", help="A new NAME.py for any game, or NAME.toml for a Mulligan deck.")
    ] = Path("game.py"),
    as_json: options.Json = False,
) -> None:
    """Write a commented starter game, to edit and solve."""
    if (starter := STARTERS.get(file.suffix.lower())) is None:
        raise InputError(f"{file} must end in .py, for a rules file, or .toml, for a Mulligan spec.")
    with file_errors(file):
        if file.exists():
            raise InputError(f"Cannot write to {file}: it exists already. Choose another name.")
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as new:
            new.write((Path(__file__).parent / "starters" / starter).read_bytes())
    command = shlex.join(["synth", "solve", str(file), "--out", f"out/{file.stem}"])
    tell({"file": file}, as_json, lambda: [f"Wrote {file}.", f"Next: {command}"])


def list_(as_json: options.Json = False) -> None:
    """List the bundled games."""
    games = call("list_games", {})
    tell({"games": games}, as_json, lambda: aligned(list(games.items())))


def solve(
    game: options.Game,
    out: options.Out = None,
    settings: options.Settings = None,
    given: options.Given = None,
    near: options.Near = None,
    ignore: options.Ignore = None,
    simple: Annotated[
        bool, Option("--simple", help="Look for the strategy that is shortest to state.")
    ] = False,
    time_limit: options.TimeLimit = None,
    solver: options.Solver = "auto",
    workers: options.Workers = None,
    seed: options.Seed = 0,
    work: options.Work = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> int:
    """Find tables that always win, or prove that none exist.

    Exit 0: a strategy. 1: impossible. 3: unknown.
    """
    return verdict_code(_search("solve", locals()), "strategy")


def prove(
    game: options.Game,
    out: options.Out = None,
    settings: options.Settings = None,
    given: options.Given = None,
    near: options.Near = None,
    ignore: options.Ignore = None,
    time_limit: options.TimeLimit = None,
    solver: options.Solver = "auto",
    workers: options.Workers = None,
    seed: options.Seed = 0,
    work: options.Work = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> int:
    """Prove that no strategy exists, or else find one.

    Exit 0: impossible. 1: a strategy. 3: unknown.
    """
    return verdict_code(_search("prove", locals()), "impossible")


def _search(name: str, flags: dict[str, Any]) -> str:
    from synth.prose.verdicts import next_steps, result_lines

    result, given = call(name, flags), flags["given"]
    steps = next_steps(
        result, flags["game"], flags["settings"] or (), given, flags["near"], flags["ignore"] or ()
    )
    if flags["work"] and result.verdict == "unknown":
        steps = ["No result was written."]
    tell(result, flags["as_json"], lambda: [*result_lines(result, bool(given)), *steps])
    return str(result.verdict)


def check(
    game: options.Game,
    path: options.Evidence,
    settings: options.Settings = None,
    given: options.Given = None,
    near: Annotated[
        str | None,
        Option(metavar="DIR", help="Confirm the distance from these tables, and that it is least."),
    ] = None,
    ignore: options.Ignore = None,
    unmerged: Annotated[
        bool, Option("--unmerged", help="Run only the rules as written, however long that takes.")
    ] = False,
    time_limit: options.TimeLimit = None,
    as_json: options.Json = False,
) -> int:
    """Replay tables or an IBM answer, or check a certificate, with no solver.

    Exit 0: valid. 1: invalid.
    """
    from synth.prose.verdicts import check_lines

    found = call("check", locals())
    tell(found, as_json, lambda: check_lines(found, bool(given)))
    return 0 if found.valid else NO


def explain(
    game: options.Game,
    path: options.Evidence,
    format: Annotated[PageFormat, Option(help="How to write the page.")] = "text",
    settings: options.Settings = None,
    given: options.Given = None,
    ignore: options.Ignore = None,
    as_json: options.Json = False,
) -> int:
    """State a game in words, with its strategy as rules or its impossibility as an argument.

    Exit 0: the evidence is valid, for either verdict. 1: it is invalid.
    """
    found = call("explain", locals())
    tell(found, as_json, lambda: [found.text])
    return 0 if found.valid else NO


def show(
    game: options.Game,
    tables: options.Tables,
    settings: options.Settings = None,
    markdown: Annotated[bool, Option("--markdown", help="Print the tables as Markdown.")] = False,
) -> None:
    """Print a strategy's tables, with rows merged under wildcards."""
    say(call("show", locals()).text)


def play(
    game: options.Game,
    tables: options.Tables,
    settings: options.Settings = None,
    part: Annotated[
        str | None, Option(metavar="NAME", help="prologue, main or epilogue. Default: each in turn.")
    ] = None,
) -> None:
    """Play the adversary against a strategy, and see the row behind each move.

    Answers are read from standard input, one to a line.
    """
    from synth.api.views import play

    play(game, tables, parse_settings(settings or ()), part, ask, say)


def diff(
    game: options.Game,
    a: Annotated[
        str | None, Argument(metavar="[A]", help="Tables, or `published`. Default: solve --simple.")
    ] = None,
    b: Annotated[str, Argument(metavar="[B]", help="Tables, or `published`.")] = "published",
    settings: options.Settings = None,
    time_limit: options.TimeLimit = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> int:
    """Compare two strategies, up to relabelling.

    Exit 0: the same. 1: different. --time-limit and --seed are for the fresh solve.
    """
    from synth.render.diff_text import diff_lines

    found = call("diff", locals())
    tell(found, as_json, lambda: diff_lines(found))
    return 0 if found.same else NO


def report(
    game: options.Game,
    path: options.Evidence,
    out: Annotated[Path, Option(metavar="FILE", help="Write the page to this file.")],
    settings: options.Settings = None,
    diff: Annotated[
        str | None, Option(metavar="DIR", help="Also compare with these tables, or `published`.")
    ] = None,
    given: options.Given = None,
    ignore: options.Ignore = None,
) -> None:
    """Check a result, and write one self-contained HTML page about it."""
    check = call("report", locals()).check
    finding = f"the verdict: {check.verdict}" if check.valid else "that the result is invalid"
    say(f"Wrote {out}, which shows {finding}.")


def export(
    game: options.Game,
    path: Annotated[
        Path | None,
        Argument(metavar="[DIR]", help="A result: what its certificate refutes, or tables for ibm."),
    ] = None,
    format: Annotated[ExportFormat, Option(help="What to write.")] = "dimacs",
    out: Annotated[Path | None, Option(metavar="FILE", help="Default: standard output.")] = None,
    settings: options.Settings = None,
    given: options.Given = None,
    ignore: options.Ignore = None,
) -> None:
    """Write a game's constraints, a proof or a casino answer for outside tools.

    dimacs and opb are constraints. drat and lrat are proofs about the dimacs file.

    veripb (format 1.2) and veripb2 (for VeriPB 2 and 3) are proofs about the opb file.

    Exit 0: written. 1: DIR is invalid for this game, or there is no answer to write.
    """
    document = call("export", locals())
    if out is None:
        say(document.text)
        sys.stderr.writelines(f"{printable(note)}\n" for note in document.notes)
    else:
        say(f"Wrote {out}.", *document.notes)


def sweep(
    game: options.Game,
    axes: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUES", help="A parameter's values. May be repeated.")
    ] = None,
    out: options.Out = None,
    ignore: options.Ignore = None,
    time_limit: Annotated[float, Option(metavar="SECONDS", help="Give up on a cell after this long.")] = 300,
    scheduler: options.Scheduler = None,
    solver: options.Solver = "auto",
    workers: options.Workers = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> int:
    """Decide a family of games, and show where the boundary lies.

    VALUES is one value, a range (3..5), all lists of N sizes up to order (2x1..10), or several of these with
    commas between. For example: synth sweep six-cards --set deck.classes=2x1..5 --out out/decks

    Run it again with the same --out to resume.
    Exit 0: every cell is decided. 2: some have bad parameters. 3: some are unknown.
    """
    from synth.render.boundary import next_steps, sweep_lines
    from synth.studies.axes import parse_axes

    swept = call("sweep", locals() | {"parameters": parse_axes(axes or ())})
    tell(swept, as_json, lambda: [*sweep_lines(swept), "", *next_steps(swept, game)])
    return BAD_INPUT if swept.counts["error"] else UNDECIDED if swept.counts["unknown"] else 0


def design(
    game: Annotated[
        str, Argument(metavar="[GAME]", help="A Mulligan spec. Its cards and cases are ignored.")
    ] = "mulligan",
    settings: options.Settings = None,
    out: options.Out = None,
    max_cards: Annotated[int, Option(metavar="N", help="The largest deck to try.")] = 8,
    overlapping: Annotated[
        bool, Option("--overlapping", help="Try every definition of the tiers, up to 5 cards.")
    ] = False,
    time_limit: Annotated[
        float, Option(metavar="SECONDS", help="Report what is known after this long.")
    ] = 600,
    solver: options.Solver = "auto",
    workers: options.Workers = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> int:
    """Find the smallest deck, and each tier's cases, for given rounds, Mulligans and costs.

    Run it again with the same --out to resume.
    Exit 0: a deck. 1: none up to --max-cards (of partitions, unless --overlapping). 3: unknown.
    """
    from synth.render.design import next_steps, report

    found = call("design", locals())
    tell(found, as_json, lambda: [*report(found), "", *next_steps(found, game, settings or ())])
    return verdict_code(found.verdict, "strategy")


def chain(
    game: options.Game,
    tables: options.Tables,
    games: Annotated[int, Option(metavar="N", help="Play the prologue, N - 1 main games and the epilogue.")],
    out: options.Out = None,
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Join a game's tables into a strategy for the casino game.

    Exit 0: a strategy. 1: the tables in DIR lose.
    """
    from synth.prose.verdicts import chain_lines, chain_steps

    chained = call("chain", locals())
    tell(chained, as_json, lambda: [*chain_lines(chained), *chain_steps(chained)])


def value(
    game: Annotated[
        str, Argument(metavar="GAME", help="A bundled game, a .py rules file, a .toml spec or a .csv matrix.")
    ],
    settings: options.Settings = None,
    out: options.Out = None,
    ties: Annotated[
        str | None, Option(metavar="RULE", help="Payoffs: prefer the `first` or `last` move, or a named one.")
    ] = None,
    row_mix: Annotated[str | None, Option(metavar="MIX", help="Matrix: of rows, such as 1/2,1/2.")] = None,
    column_mix: Annotated[str | None, Option(metavar="MIX", help="Matrix: of columns, as 40%,60%.")] = None,
    labels: Annotated[Labels | None, Option(help="Matrix: which have labels, if that is in doubt.")] = None,
    decimal: Annotated[DecimalMark | None, Option(help="Matrix: the decimal mark, if in doubt.")] = None,
    time_limit: options.TimeLimit = None,
    workers: options.Workers = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Find how well one can do: payoffs, a team's best odds, or a matrix's value.

    Of equally good moves, a player takes the first in sorted order, unless --ties says otherwise.
    The search for best odds settles for its best tables at --time-limit, or else after a minute.
    """
    _analyse("value", locals())


def capacity(
    deck: Annotated[int, Option(metavar="N", help="Cards in the deck.")] = 84,
    hand: Annotated[int, Option(metavar="N", help="Cards in the ghost's hand.")] = 2,
    out: options.Out = None,
    time_limit: options.TimeLimit = None,
    as_json: options.Json = False,
) -> None:
    """Find how many bits a turn of Mysterium can carry."""
    _analyse("capacity", locals())


def deduce(
    file: Annotated[
        str, Argument(metavar="FILE", help="What one player knows, as .toml, or `group-theory`.")
    ],
    settings: options.Settings = None,
    out: options.Out = None,
    time_limit: options.TimeLimit = None,
    as_json: options.Json = False,
) -> None:
    """List the possible and the certain guesses in Group Theory."""
    _analyse("deduce", locals())


def _analyse(name: str, flags: dict[str, Any]) -> None:
    from synth.render.analyses import answer_lines, written

    answer = call(name, flags)
    tell(answer, flags["as_json"], lambda: [*answer_lines(answer), *written(answer, flags["out"])])


COMMANDS = (
    *(init, list_, solve, prove, check, explain, show, play, diff, report, export),
    *(sweep, design, chain, value, capacity, deduce),
)
