"""From flags to a call of the API, and from its record or its error to an exit code."""

import errno
import json
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import redirect_stdout
from functools import wraps
from typing import Any

from synth import api
from synth.api.boundary import keywords_of
from synth.cli import streams
from synth.formats.specs import parse_settings
from synth.kernel.errors import Rejected, SynthError, Undecided
from synth.render.layout import printable

NO, BAD_INPUT, UNDECIDED, INTERRUPTED, BROKEN_PIPE = 1, 2, 3, 130, 141
# Until then, a failure is the parser's.
command_began = False


def call(name: str, flags: Mapping[str, Any]) -> Any:
    """Calls the API's function of that name, with those of the `flags` that are its keywords."""
    function = getattr(api, name)
    with streams.progress() as progress:
        flags = {"parameters": parse_settings(flags.get("settings") or ()), "progress": progress, **flags}
        return function(**{key: flags[key] for key in keywords_of(function) if key in flags})


def tell(record: object, as_json: bool, lines: Callable[[], Iterable[str]]) -> None:
    from synth.render.facts import facts

    if as_json:
        say_json(facts(record))
    else:
        streams.say(*lines())


def verdict_code(verdict: str, wanted: str) -> int:
    return UNDECIDED if verdict == "unknown" else int(verdict != wanted)


def guarded(command: Callable[..., int | None]) -> Callable[..., None]:
    """A command returns its exit code, or raises a SynthError. Its `--json` parameter is named `as_json`."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        global command_began
        command_began = True
        try:
            with redirect_stdout(sys.stderr):
                code = command(**arguments) or 0
        except KeyboardInterrupt:
            code = _fail("Interrupted.", INTERRUPTED, arguments)
        except MemoryError:
            code = _fail("Memory ran out.", UNDECIDED, arguments)
        except Undecided as error:
            code = _fail(str(error), UNDECIDED, arguments)
        except Rejected as error:
            from synth.prose.verdicts import rejection

            code = _fail(rejection(error), NO, arguments)
        except SynthError as error:
            code = _fail(str(error), BAD_INPUT, arguments)
        except Exception as error:
            # Python's own exit code for a crash is 1, which scripts would read as a verdict.
            sys.excepthook(type(error), error, error.__traceback__)
            code = _fail("synth has a bug, shown above, and reached no verdict.", UNDECIDED, arguments)
        sys.exit(code)

    return run


def final_code(code: int | str | None) -> int | str | None:
    """An answer that was not written whole is no answer."""
    if not (number := streams.failure()):
        return code
    if number == errno.EPIPE:
        return BROKEN_PIPE
    print(f"error: Cannot write the output: {os.strerror(number)}.", file=sys.stderr, flush=True)
    return code if code in (UNDECIDED, INTERRUPTED) else BAD_INPUT


def say_json(content: Mapping[str, Any]) -> None:
    streams.write(json.dumps(content, indent=2, default=str))


def say_json_failure(message: str) -> None:
    validity = {"valid": False} if sys.argv[1:2] == ["check"] else {}
    say_json({"verdict": "unknown", **validity, "reason": message, "error": message})


def _fail(message: str, code: int, arguments: Mapping[str, Any]) -> int:
    print(printable(f"error: {message}" if code == BAD_INPUT else message), file=sys.stderr)
    if arguments.get("as_json"):
        say_json_failure(message)
    return code
