"""The typer application."""

import gc
import sys
from typing import Annotated

import typer

from synth.cli import shell, streams
from synth.cli.commands import COMMANDS

# Plain help, since rich takes longer to import than a small game takes to solve.
app = typer.Typer(
    add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False
)
for command in COMMANDS:
    app.command(command.__name__.rstrip("_"))(shell.guarded(command))


def _say_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        streams.say(f"synth {version('mulligan-synth')}")
        raise typer.Exit


@app.callback(epilog="Start with: synth solve mulligan --out out/mulligan")
def _synth(
    version: Annotated[
        bool, typer.Option("--version", callback=_say_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Decision tables that always win, or a checkable proof that none exist."""


def run() -> None:
    streams.watch()
    try:
        app(prog_name="synth")
    except SystemExit as ended:
        if ended.code and not shell.command_began and "--json" in sys.argv:
            shell.say_json_failure("The command line is wrong. Standard error says how.")
        # Python would otherwise search every object for cycles as it exits.
        gc.freeze()
        sys.exit(shell.final_code(ended.code))
