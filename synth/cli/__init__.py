"""The `synth` command: a thin shell that turns results and errors into text and exit codes."""

import gc
import os
import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer

from synth.cli import commands, shell


def _say_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        shell.say(f"synth {version('mulligan-synth')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_say_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Decision tables that always win, or a checkable proof that none exist.",
        epilog="Start with: synth solve mulligan --out out/mulligan",
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        # Rich's help would double the start-up time.
        rich_markup_mode=None,
    )
    app.callback()(_options)
    for module in pkgutil.iter_modules(commands.__path__):
        app.command(module.name)(shell.guarded(import_module(f"{commands.__name__}.{module.name}").command))
    return app


def main() -> None:
    # Rules that loop over a set of strings would be explored in another order each time, and `check` could
    # not rebuild what a certificate cites. The seed can be fixed only as Python starts.
    has_rules = any(argument.lower().endswith(".py") for argument in sys.argv[1:])
    if has_rules and "PYTHONHASHSEED" not in os.environ:
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], {**os.environ, "PYTHONHASHSEED": "0"})
    # Models and tables are millions of tuples with no cycles, which the collector would keep revisiting.
    gc.set_threshold(100_000, 20, 100)
    # Numpy's thread pool is of no use here, and slows both its import and every fork.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        build_app()(prog_name="synth")
    except SystemExit as ended:
        if ended.code and not shell.command_began and "--json" in sys.argv:
            shell.say_json_failure("The command line is wrong. Standard error says how.")
        raise
