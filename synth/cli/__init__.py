"""The `synth` command: a thin shell that turns records and errors into text and exit codes."""

import gc
import os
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


def main() -> None:
    _fix_hash_seed()
    # Models and tables are millions of tuples with no cycles, which the collector would keep revisiting.
    gc.set_threshold(100_000, 20, 100)
    # Numpy's thread pool is of no use here, and slows both its import and every fork.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    streams.watch()
    try:
        app(prog_name="synth")
    except SystemExit as ended:
        if ended.code and not shell.command_began and "--json" in sys.argv:
            shell.say_json_failure("The command line is wrong. Standard error says how.")
        # Python would otherwise search every object for cycles as it exits.
        gc.freeze()
        sys.exit(shell.final_code(ended.code))


def _fix_hash_seed() -> None:
    """Rules that loop over a set of strings must be explored in the order that a certificate cites.

    The seed can be fixed only as Python starts.
    """
    if "PYTHONHASHSEED" in os.environ or not any(word.lower().endswith(".py") for word in sys.argv[1:]):
        return
    command, environment = [sys.executable, *sys.orig_argv[1:]], {**os.environ, "PYTHONHASHSEED": "0"}
    # Windows has an execve that loses the exit code.
    if os.name == "posix" and hasattr(os, "execve"):
        os.execve(sys.executable, command, environment)
    import subprocess

    try:
        sys.exit(subprocess.call(command, env=environment))
    except KeyboardInterrupt:
        sys.exit(shell.INTERRUPTED)
