"""From a command line to a call of the API, and from its record or its error to text and an exit code."""

import errno
import gc
import json
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from inspect import Signature
from types import SimpleNamespace
from typing import Any

import typer

from synth.cli import streams
from synth.cli.commands import BAD_INPUT, COMMANDS, NO, UNDECIDED
from synth.cli.flags import Command
from synth.kernel.errors import Rejected, SynthError, Undecided
from synth.render.layout import printable

INTERRUPTED, BROKEN_PIPE = 130, 141


def run() -> None:
    streams.watch()
    code = _guarded()
    # An answer that was not written whole is no answer.
    if (number := streams.failure()) == errno.EPIPE:
        code = BROKEN_PIPE
    elif number:
        print(f"error: Cannot write the output: {os.strerror(number)}.", file=sys.stderr, flush=True)
        code = code if code in (UNDECIDED, INTERRUPTED) else BAD_INPUT
    # Python would otherwise search every object for cycles as it exits.
    gc.freeze()
    sys.exit(code)


def _guarded() -> int:
    try:
        chosen: list[Callable[[], int]] = []
        try:
            _application(chosen.append)(prog_name="synth")
        except SystemExit as ended:
            if ended.code:
                _fail_in_json("The command line is wrong. Standard error says how.")
            if not chosen:
                return int(ended.code or 0)
        with redirect_stdout(sys.stderr):
            return chosen[0]()
    except KeyboardInterrupt:
        message, code = "Interrupted.", INTERRUPTED
    except MemoryError:
        message, code = "Memory ran out.", UNDECIDED
    except Rejected as error:
        from synth.prose.verdicts import rejection

        message, code = rejection(error), NO
    except SynthError as error:
        message, code = str(error), UNDECIDED if isinstance(error, Undecided) else BAD_INPUT
    except Exception as error:
        # Python's own exit code for a crash is 1, which scripts would read as a verdict.
        sys.excepthook(type(error), error, error.__traceback__)
        message, code = "synth has a bug, shown above, and reached no verdict.", UNDECIDED
    print(printable(f"error: {message}" if code == BAD_INPUT else message), file=sys.stderr)
    _fail_in_json(message)
    return code


def _application(choose: Callable[[Callable[[], int]], None]) -> typer.Typer:
    """It only parses, and gives `choose` the call to make."""
    # Plain help, since rich takes longer to import than a small game takes to solve.
    app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None)
    app.callback(epilog="Start with: synth solve mulligan --out out/mulligan")(_synth)
    # Commands and their flags take time to make, so only one that is named is made whole.
    first = COMMANDS.keys() & sys.argv[1:2]
    for name in first or COMMANDS:
        command = COMMANDS[name]
        parsed: Any = lambda command=command, **flags: choose(partial(_answer, command, flags))  # noqa: E731
        parsed.__signature__ = command.signature() if name in sys.argv else Signature()
        app.command(name, help=command.lines.__doc__)(parsed)
    return app


def _say_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        streams.say(f"synth {version('mulligan-synth')}")
        raise typer.Exit


def _synth(
    version: bool = typer.Option(
        False, "--version", callback=_say_version, help="Show the version and exit."
    ),
) -> None:
    """Decision tables that always win, or a checkable proof that none exist."""


def _answer(command: Command, flags: dict[str, Any]) -> int:
    from synth.formats.text import all_digits
    from synth.render.facts import facts

    record = command.call(flags)
    if flags.get("json"):
        with all_digits():
            streams.write(json.dumps(facts(record), indent=2, default=str))
    elif lines := command.lines(record, SimpleNamespace(**flags)):
        streams.say(*lines)
    return command.code(record)


def _fail_in_json(message: str) -> None:
    if "--json" in sys.argv:
        validity = {"valid": False, "merged": False, "sampled": False} if sys.argv[1] == "check" else {}
        content = {"verdict": "unknown", **validity, "reason": message, "error": message}
        streams.write(json.dumps(content, indent=2))
