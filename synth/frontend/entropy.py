"""Refusing rules that read the clock or draw unseeded random numbers. It looks at causes, not at outcomes."""

import gc
import pickle
import random
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from threading import Thread
from types import CodeType, FrameType
from typing import Any, TypeVar

from synth.frontend.blame import at_line
from synth.frontend.libraries import instructions, is_library
from synth.kernel.errors import InputError
from synth.kernel.host import Host

Result = TypeVar("Result")

_CLOCK = "this code is not repeatable, since it reads the clock. Count turns, and not time"
_RANDOM = (
    "this code is not repeatable, since it draws unseeded random numbers. Leave luck to game.chance or "
    "game.adversary. A generator must be seeded where it is used: at the top of the file, or in each play"
)
_SYSTEM = {"urandom": _RANDOM, "getrandom": _RANDOM, "getpid": _RANDOM, "getppid": _RANDOM, "times": _CLOCK}
_TIMELESS = frozenset({"sleep", "strptime", "mktime"})
# They use the clock or entropy only for their own ends.
_EXEMPT = {"synth", "importlib", "logging", "tempfile", "tqdm", "rich"}
_EXEMPT |= {"threading", "subprocess", "multiprocessing", "concurrent"}
# A profiler does not see these being read, so they are known by their names.
_DEVICES, _NOW = {"/dev/urandom", "/dev/random"}, {"now", "utcnow", "today"}
_DATES = re.compile(r"datetime64.*|M8.*|Timestamp|to_datetime")


def without_entropy(run: Callable[[], Result], package: str, generators: Iterable[Any] = ()) -> Result:
    """Runs the user's code. Raises InputError, with the line, if it takes anything from time or luck."""
    generators = list(generators)
    before = _states(generators)
    with _watching_calls(package):
        result = run()
    after = _states(generators)
    if len(after) > len(before):
        # NumPy's generator was only loaded along the way.
        return without_entropy(run, package, generators)
    # A profiler does not see calls into NumPy. Its first use is seeded if the state before does not matter.
    if changed := {at for at, state in enumerate(after) if state != before[at]}:
        one, other = (_first_changes(run, package, generators, changed) for _ in range(2))
        for at, (line, _) in one.items():
            if one[at] != other.get(at):
                raise at_line(*line, _RANDOM)
    return result


@contextmanager
def _watching_calls(package: str) -> Iterator[None]:
    seeded: dict[int, object] = {}
    refusals: list[InputError] = []
    twisters: dict[tuple[str, int], Any] = {}
    read: set[CodeType] = set()
    each_run, seed, restore = Host.run.__code__, random.Random.seed.__code__, random.Random.setstate.__code__

    def refuse(line: tuple[str, int], cause: str) -> None:
        refusals.append(at_line(*line, cause))
        raise refusals[0]

    def watch(frame: FrameType, event: str, function: Any) -> None:
        if event == "c_call":
            line = (cause := _cause(function, seeded)) and _users_line(frame, package)
            if line and cause and not (function.__name__ == "urandom" and _may_be_seeded(line, twisters)):
                refuse(line, cause)
        elif event == "call":
            if (code := frame.f_code) is each_run:
                seeded.clear()
            elif code is seed or code is restore:
                given = frame.f_locals
                seeded[id(given["self"])] = given["self"] if given.get("a", True) is not None else None
            elif code is Thread.start.__code__:
                thread = frame.f_locals["self"]
                thread.run = partial(watched, thread.run)
            elif code not in read:
                read.add(code)
                if _is_users(frame, package) and (named := _named_cause(code, frame.f_globals)):
                    refuse(*named)

    def watched(run: Callable[[], None]) -> None:
        sys.setprofile(watch)
        run()

    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(previous)
        refusals += [at_line(*line, _RANDOM) for line, it in twisters.items() if it.seed_seq is not None]
        # The rules may have caught it.
        if refusals:
            raise refusals[0]


def _may_be_seeded(line: tuple[str, int], twisters: dict[tuple[str, int], Any]) -> bool:
    """NumPy's RandomState takes entropy even if it has a seed. Its blank twister later tells."""
    if line not in twisters and (module := sys.modules.get("numpy.random")):
        for each in gc.get_objects():
            if type(each) is module.MT19937 and not each.state["state"]["key"].any():
                twisters[line] = each
    return line in twisters


def _named_cause(code: CodeType, space: dict[str, Any]) -> tuple[tuple[str, int], str] | None:
    words: defaultdict[int, set[str]] = defaultdict(set)
    for inner, step, line in instructions(code):
        if inner == code:
            words[line].add(str(step.argval))
    # The word may be held in a variable.
    texts = {it for it in (*code.co_consts, *map(space.get, code.co_names)) if type(it) is str}
    for line, each in words.items():
        if each & _DEVICES or ((each | texts) & _NOW and any(map(_DATES.fullmatch, each))):
            return (code.co_filename, line), _RANDOM if each & _DEVICES else _CLOCK
    return None


def _is_users(frame: FrameType, package: str) -> bool:
    # A namedtuple, a dataclass or a library may make functions from text.
    code, module = frame.f_code, str(frame.f_globals.get("__name__"))
    made = code.co_name in ("<lambda>", "__new__", "__init__") or (module == "None" and package != module)
    return not (made and code.co_filename == "<string>") and not is_library(module, package)


def _cause(function: Any, seeded: dict[int, object]) -> str | None:
    module, name, owner = function.__module__, function.__name__, getattr(function, "__self__", None)
    if module == "time":
        return None if name in _TIMELESS else _CLOCK
    if module == "_uuid":
        return _CLOCK
    if module == "posix":
        return _SYSTEM.get(name)
    if name in _NOW and isinstance(owner, type):
        return _CLOCK
    if name in ("random", "getrandbits") and isinstance(owner, random.Random):
        return None if seeded.get(id(owner)) else _RANDOM
    return None


def _users_line(frame: FrameType | None, package: str) -> tuple[str, int] | None:
    """The user's line on whose behalf a frame runs."""
    while frame and str(frame.f_globals.get("__name__")).partition(".")[0] not in _EXEMPT:
        if _is_users(frame, package):
            return frame.f_code.co_filename, frame.f_lineno
        frame = frame.f_back
    return None


def _shared() -> list[Any]:
    return [random, *filter(None, [sys.modules.get("numpy.random")])]


def _states(generators: list[Any]) -> list[bytes]:
    shared = [(getattr(module, "getstate", None) or module.get_state)() for module in _shared()]
    return list(map(pickle.dumps, [*shared, *generators]))


class _Changed(BaseException):
    pass


def _first_changes(
    run: Callable[[], object], package: str, generators: list[Any], wanted: set[int]
) -> dict[int, tuple[tuple[str, int], bytes]]:
    """For each generator, the first line that changes it, and the state that this leaves."""
    for generator in (*_shared(), *generators):
        (getattr(generator, "random", None) or generator.random_raw)()
    before, found = _states(generators), dict[int, tuple[tuple[str, int], bytes]]()

    def trace(line: list[tuple[str, int]], frame: FrameType, event: str, _: object) -> Any:
        if event == "call":
            return tracer if _is_users(frame, package) else None
        for at, (old, new) in enumerate(zip(before, _states(generators), strict=False)):
            if line and new != old:
                found.setdefault(at, (line[0], new))
        if found.keys() >= wanted:
            raise _Changed
        line[:] = [(frame.f_code.co_filename, frame.f_lineno)]
        return tracer

    previous, tracer = sys.gettrace(), partial(trace, [])
    sys.settrace(tracer)
    try:
        with suppress(_Changed):
            run()
    finally:
        sys.settrace(previous)
    return found
