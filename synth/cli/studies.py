"""The commands that go through many games."""

from typing import Annotated

from synth.cli import options, shell
from synth.cli.options import Argument, Option

_SET_HELP = (
    "A parameter's values: one value, a range (3..5), all lists of N sizes up to order (2x1..10), "
    "or several of these with commas between. May be repeated."
)


def sweep(
    game: options.GameName,
    parameters: Annotated[list[str] | None, Option("--set", metavar="KEY=VALUES", help=_SET_HELP)] = None,
    out: options.OutFolder = None,
    ignore: options.Ignore = None,
    time_limit: Annotated[
        float, Option("--time-limit", metavar="SECONDS", help="Give up on a cell after this long.")
    ] = 300,
    scheduler: Annotated[
        str | None, Option("--scheduler", metavar="ADDRESS", help="Run the cells on this Dask cluster.")
    ] = None,
    solver: options.Solver = options.SolverChoice.AUTO,
    workers: options.Workers = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> int:
    """Decide a family of games, and show where the boundary lies.

    For example: synth sweep six-cards --set deck.classes=2x1..5 --out out/decks

    Run it again with the same --out to resume.
    Exit 0: every cell is decided. 2: some have bad parameters. 3: some are unknown.
    """
    flags = dict(locals())
    from synth.render.boundary import next_steps, sweep_lines
    from synth.studies.sweep.axes import parse_axes

    swept = shell.call("sweep", flags | {"parameters": parse_axes(parameters or ())})
    shell.tell(swept, as_json, lambda: [*sweep_lines(swept), "", *next_steps(swept, game)])
    return shell.BAD_INPUT if swept.counts["error"] else shell.UNDECIDED if swept.counts["unknown"] else 0


def design(
    game: Annotated[
        str, Argument(metavar="[GAME]", help="A Mulligan spec. Its cards and cases are ignored.")
    ] = "mulligan",
    settings: options.Settings = None,
    out: options.OutFolder = None,
    max_cards: Annotated[int, Option("--max-cards", metavar="N", help="The largest deck to try.")] = 8,
    overlapping: Annotated[
        bool, Option("--overlapping", help="Try every definition of the tiers, up to 5 cards.")
    ] = False,
    time_limit: Annotated[
        float, Option("--time-limit", metavar="SECONDS", help="Report what is known after this long.")
    ] = 600,
    solver: options.Solver = options.SolverChoice.AUTO,
    workers: options.Workers = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> int:
    """Find the smallest deck, and each tier's cases, for given rounds, Mulligans and costs.

    Run it again with the same --out to resume.
    Exit 0: a deck. 1: none up to --max-cards (of partitions, unless --overlapping). 3: unknown.
    """
    found = shell.call("design", locals())
    from synth.render.design import next_steps, report

    shell.tell(found, as_json, lambda: [*report(found), "", *next_steps(found, game, settings or ())])
    return shell.verdict_code(found.verdict)


def chain(
    game: options.GameName,
    tables: options.Tables,
    games: Annotated[
        int, Option("--games", metavar="N", help="Play the prologue, N - 1 main games and the epilogue.")
    ],
    out: options.OutFolder = None,
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Join a game's tables into a strategy for the casino game.

    Exit 0: a strategy. 1: the tables in DIR lose.
    """
    chained = shell.call("chain", locals(), shows_progress=False)
    from synth.prose.verdicts import chain_lines, chain_steps

    shell.tell(chained, as_json, lambda: [*chain_lines(chained), *chain_steps(chained)])
