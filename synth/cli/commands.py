"""The commands. Each tells the record from the API's function of its name. Its docstring is its help.

Renderers are imported late, so that a command loads only its own.
"""

import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace as Flags
from typing import Any

import synth
from synth.cli.flags import HELP, Command
from synth.cli.streams import ask, say
from synth.formats.text import file_errors
from synth.kernel.errors import InputError
from synth.render.layout import Output, aligned, printable

NO, BAD_INPUT, UNDECIDED = 1, 2, 3
STARTERS = {".py": "rules.py.txt", ".toml": "spec.toml.txt"}
COMMANDS: dict[str, Command] = {}
Lines = Callable[[Any, Flags], list[str]]


def command(**traits: Any) -> Callable[[Lines], Lines]:
    """A keyword is a field of Command, or else a flag's own help. With empty help, it is no flag."""
    helps = {name: traits.pop(name) for name in HELP if name in traits}
    return lambda lines: (
        COMMANDS.setdefault(lines.__name__.rstrip("_"), Command(lines, helps, **traits)).lines
    )


def _seeking(verdict: str) -> Callable[[Any], int]:
    return lambda record: UNDECIDED if record.verdict == "unknown" else int(record.verdict != verdict)


def _write_starter(file: Path = Path("game.py")) -> dict[str, Path]:
    if (starter := STARTERS.get(file.suffix.lower())) is None:
        raise InputError(f"{file} must end in .py, for a rules file, or .toml, for a Mulligan spec.")
    with file_errors(file):
        if file.exists():
            raise InputError(f"Cannot write to {file}: it exists already. Choose another name.")
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as new:
            new.write((Path(__file__).parent / "starters" / starter).read_bytes())
    return {"file": file}


@command(function=_write_starter, file="FILE | A new NAME.py for any game, or NAME.toml for a Mulligan deck.")
def init(_: object, flags: Flags) -> list[str]:
    """Write a commented starter game, to edit and solve."""
    step = shlex.join(["synth", "solve", str(flags.file), "--out", f"out/{flags.file.stem}"])
    return [f"Wrote {flags.file}.", f"Next: {step}"]


@command(function=lambda: {"games": synth.list_games()})
def list_(found: Any, _: Flags) -> list[str]:
    """List the bundled games."""
    return aligned(list(found["games"].items()))


@command(code=_seeking("strategy"))
def solve(result: "synth.Result", flags: Flags) -> list[str]:
    """Find tables that always win, or prove that none exist.

    Exit 0: a strategy. 1: impossible. 3: unknown.
    """
    from synth.prose.verdicts import next_steps, result_lines

    steps = next_steps(
        result, flags.game, flags.parameters or (), flags.given, flags.near, flags.ignore or ()
    )
    if flags.work and result.verdict == "unknown":
        steps = ["No result was written."]
    return [*result_lines(result, bool(flags.given)), *steps]


@command(code=_seeking("impossible"), simple="")
def prove(result: "synth.Result", flags: Flags) -> list[str]:
    """Prove that no strategy exists, or else find one.

    Exit 0: impossible. 1: a strategy. 3: unknown.
    """
    return solve(result, flags)


@command(
    code=lambda found: 3 if found.sampled and not found.losing_play else int(not found.valid),
    seed="N | Seed for the random plays, where there are too many to try them all.",
    near="DIR | Confirm the distance from these tables, and that it is least.",
)
def check(found: "synth.Check", flags: Flags) -> list[str]:
    """Replay tables or an IBM answer, or check a certificate, with no solver.

    Exit 0: valid. 1: invalid. 3: time ran out, or only random plays were tried.
    """
    from synth.prose.verdicts import check_lines

    return check_lines(found, bool(flags.given))


@command(code=lambda found: int(not found.valid))
def explain(found: Any, _: Flags) -> list[str]:
    """State a game in words, with its strategy as rules or its impossibility as an argument.

    Exit 0: the evidence is valid, for either verdict. 1: it is invalid.
    """
    return [found.text]


@command(json="")
def show(output: Output, _: Flags) -> list[str]:
    """Print a strategy's tables, with rows merged under wildcards."""
    return [output.text]


def _converse(game: str, tables: str, *, parameters: Any = None, part: str | None = None) -> None:
    from synth.families.loader import load_game
    from synth.render.session import play_part
    from synth.strategies.loading import load_strategy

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


@command(function=_converse, json="")
def play(*_: object) -> list[str]:
    """Play the adversary against a strategy, and see the row behind each move.

    Answers are read from standard input, one to a line.
    """
    return []


@command(code=lambda found: int(not found.same))
def diff(found: "synth.Diff", _: Flags) -> list[str]:
    """Compare two strategies, up to relabelling.

    Exit 0: the same. 1: different. --time-limit and --seed are for the fresh solve.
    """
    from synth.render.terminal import record_lines

    return record_lines(found)


@command(required="out", out="FILE | Write the page to this file.", json="")
def report(page: Any, flags: Flags) -> list[str]:
    """Check a result, and write one self-contained HTML page about it."""
    finding = f"the verdict: {page.check.verdict}" if page.check.valid else "that the result is invalid"
    return [f"Wrote {flags.out}, which shows {finding}."]


@command(
    path="DIR | A result: what its certificate refutes, or tables for ibm.",
    out="FILE | Default: standard output.",
    json="",
)
def export(output: Output, flags: Flags) -> list[str]:
    """Write a game's constraints, a proof or a casino answer for outside tools.

    dimacs and opb are constraints. drat and lrat are proofs about the dimacs file.

    veripb (format 1.2) and veripb2 (for VeriPB 2 and 3) are proofs about the opb file.

    Exit 0: written. 1: DIR is invalid for this game, or there is no answer to write.
    """
    if flags.out is not None:
        return [f"Wrote {flags.out}.", *output.notes]
    sys.stderr.writelines(f"{printable(note)}\n" for note in output.notes)
    return [output.text]


def _axes(assignments: list[str]) -> Any:
    from synth.studies.axes import parse_axes

    return parse_axes(assignments)


@command(
    code=lambda swept: BAD_INPUT if swept.counts["error"] else UNDECIDED if swept.counts["unknown"] else 0,
    parse=_axes,
    parameters="KEY=VALUES | A parameter's values. May be repeated.",
    time_limit="SECONDS | Give up on a cell after this long.",
)
def sweep(swept: Any, flags: Flags) -> list[str]:
    """Decide a family of games, and show where the boundary lies.

    VALUES is one value, a range (3..5), all lists of N sizes up to order (2x1..10), or several of these with
    commas between. For example: synth sweep six-cards --set deck.classes=2x1..5 --out out/decks

    Run it again with the same --out to resume.
    Exit 0: every cell is decided. 2: some have bad parameters. 3: some are unknown.
    """
    from synth.prose.studies import sweep_steps
    from synth.render.boundary import sweep_lines

    return [*sweep_lines(swept), "", *sweep_steps(swept, flags.game)]


@command(
    code=_seeking("strategy"),
    game="GAME | A Mulligan spec. Its cards and cases are ignored.",
    time_limit="SECONDS | Report what is known after this long.",
)
def design(found: Any, flags: Flags) -> list[str]:
    """Find the smallest deck, and each tier's cases, for given rounds, Mulligans and costs.

    Run it again with the same --out to resume.
    Exit 0: a deck. 1: none up to --max-cards (of partitions, unless --overlapping). 3: unknown.
    """
    from synth.prose.studies import design_steps
    from synth.render.terminal import record_lines

    return [*record_lines(found), "", *design_steps(found, flags.game, flags.parameters or ())]


@command()
def chain(chained: Any, _: Flags) -> list[str]:
    """Join a game's tables into a strategy for the casino game.

    Exit 0: a strategy. 1: the tables in DIR lose.
    """
    from synth.prose.verdicts import chain_lines, chain_steps

    return [*chain_lines(chained), *chain_steps(chained)]


@command(game="GAME | A bundled game, a .py rules file, a .toml spec or a .csv matrix.")
def value(answer: Any, flags: Flags) -> list[str]:
    """Find how well one can do: payoffs, a team's best odds, or a matrix's value.

    Of equally good moves, a player takes the first in sorted order, unless --ties says otherwise.
    The search for best odds settles for its best tables at --time-limit, or else after a minute.
    """
    from synth.prose.analyses import written
    from synth.render.terminal import record_lines

    return record_lines(answer) + ([written([*answer.files], flags.out)] if flags.out else [])


@command()
def capacity(answer: Any, flags: Flags) -> list[str]:
    """Find how many bits a turn of Mysterium can carry."""
    return value(answer, flags)


@command()
def deduce(answer: Any, flags: Flags) -> list[str]:
    """List the possible and the certain guesses in Group Theory."""
    return value(answer, flags)
