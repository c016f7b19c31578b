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
from itertools import count
from threading import Thread
from types import CodeType, FrameType
from typing import Any, TypeVar

from synth.frontend.blame import at_line
from synth.frontend.libraries import LOADED, instructions, is_library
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
_POOLS = {"threading", "multiprocessing", "concurrent"}
# They use the clock or entropy only for their own ends.
_EXEMPT = {"synth", "importlib", "logging", "tempfile", "subprocess", "tqdm", "rich", *_POOLS}
# A profiler does not see these being read, so they are known by their names.
_DEVICES, _NOW = {"/dev/urandom", "/dev/random"}, {"now", "utcnow", "today"}
_DATES = re.compile(r"datetime64.*|M8.*|Timestamp|to_datetime|b?date_range|Period|period_range|DatetimeIndex")
# How many of a line's new generators are examined, and how far a state that may be restored is followed.
MAX_TWISTERS, MAX_LINES = 100, 20_000
# Only the states that came from a seed may be restored in a file. Each load of it makes the same ones.
_seeded_states: set[int] = set()


def without_entropy(run: Callable[[], Result], package: str, generators: Iterable[Any] = ()) -> Result:
    """Runs the user's code. Raises InputError, with the line, if it takes anything from time or luck."""
    generators = list(generators)
    # An earlier run may have left the very state that this one ends in.
    _advance(_shared())
    before = _states(generators)
    with _watching_calls(package) as read:
        result = run()
    after = _states(generators)
    if len(after) > len(before):
        # NumPy's generator was only loaded along the way.
        return without_entropy(run, package, generators)
    # A profiler does not see calls into NumPy. A use is seeded if the state at the start does not matter.
    changed = {at for at, state in enumerate(after) if state != before[at]}
    lines = MAX_LINES * any(not {"set_state", "setstate"}.isdisjoint(code.co_names) for code in read)
    if changed or lines:
        one, other = (_changes(run, package, generators, changed, lines) for _ in range(2))
        for at, (line, *_) in enumerate(one):
            if other[at : at + 1] != [one[at]]:
                raise at_line(*line, _RANDOM)
    return result


@contextmanager
def _watching_calls(package: str) -> Iterator[set[CodeType]]:
    """Gives the user's code that has run."""
    seeded: dict[int, object] = {}
    refusals: list[InputError] = []
    twisters: defaultdict[tuple[str, int], list[Any]] = defaultdict(list)
    read, own = set[CodeType](), set[CodeType]()
    # What a script has already made is data, whatever its source.
    in_script = bool(package) and not package.startswith(LOADED)
    each_run, seed, start = Host.run.__code__, random.Random.seed.__code__, Thread.start.__code__
    save, restore = random.Random.getstate.__code__, random.Random.setstate.__code__

    def refuse(line: tuple[str, int], cause: str) -> None:
        refusals.append(at_line(*line, cause))
        raise refusals[0]

    def watch(frame: FrameType, event: str, value: Any, starter: tuple[str, int] | None = None) -> None:
        if event == "c_call":
            line = (cause := _cause(value, seeded)) and _users_line(frame, package, starter)
            if line and cause and not (value.__name__ == "urandom" and _may_be_seeded(twisters[line])):
                refuse(line, cause)
        elif event == "call":
            if (code := frame.f_code) is each_run:
                seeded.clear()
            elif code is seed or code is restore:
                given = frame.f_locals
                restored = code is restore and (in_script or _key(given["state"]) in _seeded_states)
                seeded[id(given["self"])] = given["self"] if restored or given.get("a") is not None else None
            elif code is start:
                thread, line = frame.f_locals["self"], _users_line(frame, package, exempt=_EXEMPT - _POOLS)
                thread.run = partial(watched, thread.run, line)
            elif code not in read:
                read.add(code)
                if _is_users(frame, package):
                    own.add(code)
                    if named := _named_cause(code, frame.f_globals):
                        refuse(*named)
        elif event == "return" and frame.f_code is save and seeded.get(id(frame.f_locals["self"])):
            _seeded_states.add(_key(value))

    def watched(run: Callable[[], None], starter: tuple[str, int] | None) -> None:
        sys.setprofile(partial(watch, starter=starter))
        run()

    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield own
    finally:
        sys.setprofile(previous)
        _seeded_states.update(_key(it.getstate()) for it in seeded.values() if type(it) is random.Random)
        refusals += [at_line(*line, _RANDOM) for line in twisters for it in twisters[line] if it.seed_seq]
        # The rules may have caught it.
        if refusals:
            raise refusals[0]


def _key(state: Any) -> int:
    return hash(tuple(state[1]))


def _may_be_seeded(twisters: list[Any]) -> bool:
    """NumPy's RandomState takes entropy even if it has a seed. Its blank twister later tells."""
    if len(twisters) < MAX_TWISTERS and (module := sys.modules.get("numpy.random")):
        for generation in range(3):
            for each in [it for it in gc.get_objects(generation) if type(it) is module.MT19937]:
                if not each.state["state"]["key"].any():
                    twisters.append(each)
                    return True
    return len(twisters) >= MAX_TWISTERS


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


def _users_line(
    frame: FrameType | None, package: str, starter: tuple[str, int] | None = None, exempt: set[str] = _EXEMPT
) -> tuple[str, int] | None:
    """The user's line on whose behalf a frame runs. A pool draws numbers for the line that started it."""
    draws = False
    while frame and (top := str(frame.f_globals.get("__name__")).partition(".")[0]) not in exempt:
        if frame.f_globals.get("__name__") == "numpy.random._pickle":
            # A copy of a generator starts from entropy, which is then overwritten.
            return None
        if _is_users(frame, package):
            return frame.f_code.co_filename, frame.f_lineno
        frame, draws = frame.f_back, draws or top == "random"
    return starter if draws and top in _POOLS else None


def _shared() -> list[Any]:
    return [random, *filter(None, [sys.modules.get("numpy.random")])]


def _states(generators: list[Any]) -> list[bytes]:
    shared = [(getattr(module, "getstate", None) or module.get_state)() for module in _shared()]
    return list(map(pickle.dumps, [*shared, *generators]))


class _Changed(BaseException):
    pass


def _advance(generators: Iterable[Any]) -> None:
    for generator in generators:
        (getattr(generator, "random", None) or generator.random_raw)()


def _changes(
    run: Callable[[], object], package: str, generators: list[Any], wanted: set[int], lines: int
) -> list[tuple[tuple[str, int], int, int]]:
    """Each line that changes a generator, which one, and a hash of the state, unless that is put back.

    It follows so many `lines`, and then goes on until each of the `wanted` has changed.
    """
    _advance([*_shared(), *generators])
    first = _states(generators)
    found: list[tuple[tuple[str, int], int, int]] = []
    latest, waiting, steps = list(first), set(wanted), count(1)

    def trace(line: list[tuple[str, int]], frame: FrameType, event: str, _: object) -> Any:
        if event == "call":
            return tracer if _is_users(frame, package) else None
        for at, state in enumerate(_states(generators)[: len(first)]):
            if line and state != latest[at]:
                latest[at] = state
                waiting.discard(at)
                found.extend([(line[0], at, hash(state))] * (state != first[at]))
        if next(steps) > lines and not waiting:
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
