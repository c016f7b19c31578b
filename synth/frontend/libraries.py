"""Libraries, which may read the clock, or keep a seed or a precision where synth cannot see it."""

import dis
import re
import sys
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from types import CodeType, FunctionType, ModuleType
from typing import TYPE_CHECKING, Any

from synth.frontend.blame import at_line

if TYPE_CHECKING:
    from synth.frontend.reach import Reach

# Each load of a user's file is a module, whose name is this and a number.
LOADED = "synth_rules_"
_STATELESS = re.compile(
    r"__future__|_?(abc|array|bisect|builtins|cmath|collections|contextlib|copy|dataclasses|enum|fractions|functools|heapq"
    r"|itertools|math|numbers|numpy|operator|re|reprlib|sre|statistics|string|synth|types|typing)(\..*)?"
)
# The generators, settings and files among those.
_STATEFUL = re.compile(
    r"numpy.*\.(random|set_|seterr|setbuf|errstate|printopt|save|load|.*file|memmap|datetime).*"
    r"|statistics\.(NormalDist|kde_random)"
)
_OUTSIDE = frozenset({"open", "input", "__import__", "eval", "exec"})


def is_library(module: object, package: str) -> bool:
    """Whether a module is anyone's but the user's, whose rules lie in `package`."""
    top, file = str(module).partition(".")[0], getattr(sys.modules.get(str(module)), "__file__", "")
    return top != package and (top in sys.stdlib_module_names or top == "synth" or "-packages" in str(file))


def is_generated(function: FunctionType) -> bool:
    """Whether the dataclasses module wrote it."""
    return function.__code__.co_qualname.startswith("__create_fn__")


def codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from codes(inner)


def instructions(code: CodeType) -> list[tuple[CodeType, dis.Instruction, int]]:
    """Those of inner functions too, each with its code and its line."""
    return _instructions(code, code.co_filename)


@lru_cache(1024)
def _instructions(code: CodeType, file: str) -> list[tuple[CodeType, dis.Instruction, int]]:
    # Equal code may come from two files.
    steps = ((each, step) for each in codes(code) for step in dis.get_instructions(each))
    return [(each, step, (step.positions and step.positions.lineno) or 0) for each, step in steps]


def stateful_import(step: dis.Instruction) -> bool:
    if step.opname != "IMPORT_NAME":
        return False
    return step.argval.startswith(("numpy", "statistics")) or not _STATELESS.fullmatch(step.argval)


def reaches_outside(code: CodeType) -> bool:
    """Whether code that is about to run could come by a library that may keep state."""
    return any(
        stateful_import(step) or step.argval in ("__import__", "open", "/dev/urandom")
        for _, step, _ in instructions(code)
    )


def stateful_library(reach: "Reach") -> tuple[str, int, str] | None:
    reached = {id(it): name for it in reach.held.values() if (name := _stateful(it, reach))}
    held = set(map(id, reach.held.values()))
    if id(numpy := sys.modules.get("numpy")) in held:
        # It loads some of its parts only when they are named.
        for word in sorted(reach.words.intersection(dir(numpy))):
            if _STATEFUL.fullmatch(f"numpy.{word}"):
                reached[id(numpy)] = f"numpy.{word}"
    for function in reach.own:
        space = function.__globals__
        for code, step, line in instructions(function.__code__):
            name, found = step.argval, None
            if step.opname == "LOAD_GLOBAL" and name in space:
                found = name if name == reach.outside else reached.get(id(space[name]))
            elif (step.opname == "LOAD_GLOBAL" and name in _OUTSIDE) or (
                stateful_import(step) and id(sys.modules.get(name)) not in held
            ):
                found = name
            if found:
                return code.co_filename, line, found
    names = [*sorted(reached.values()), *[reach.outside] * bool(reach.outside)]
    if not (names and reach.own):
        return None
    first = reach.own[0].__code__
    return first.co_filename, first.co_firstlineno, names[0]


def _stateful(value: object, reach: "Reach") -> str | None:
    """An instance is judged by its class, which is reached too."""
    if isinstance(value, ModuleType):
        home = name = value.__name__
    elif callable(value) and isinstance(module := getattr(value, "__module__", None), str):
        home, name = module, f"{module}.{getattr(value, '__name__', '')}"
    else:
        return None
    if _STATEFUL.fullmatch(name) or (reach.is_library(home) and not _STATELESS.fullmatch(home)):
        return name
    return None


def alike_each_time(code: CodeType, first: ModuleType) -> Callable[[ModuleType], ModuleType]:
    """Passes on a later load of a file, unless a library has given its functions other numbers."""
    functions = list(codes(code))[1:] * reaches_outside(code)
    names = {name for each in functions for name in each.co_names}
    before = {name: _numbers(vars(first)[name]) for name in sorted(names & vars(first).keys())}

    def passed(module: ModuleType) -> ModuleType:
        for name in (name for name in before if _numbers(vars(module).get(name)) != before[name]):
            line = next((line for _, step, line in instructions(code) if step.argval == name), 1)
            raise at_line(
                code.co_filename, line, f"this code is not repeatable, since {name} differs on each load"
            )
        return module

    return passed


def _numbers(value: Any, depth: int = 3) -> int:
    """A hash of the first few. Text may be a temporary path, and an array may hold addresses."""
    if type(value) in (list, tuple, dict) and depth:
        items = islice(value.items() if type(value) is dict else value, 50)
        return hash(tuple(_numbers(it, depth - 1) for it in items))
    return hash(value) if type(value) in (int, float, bool) and value == value else 0
