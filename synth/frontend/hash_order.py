"""Whether a user's code could notice the order of a set, which differs from process to process."""

import sys
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from os import PathLike
from pathlib import Path
from types import CodeType, ModuleType

from synth.frontend.libraries import instructions, is_generated, reaches_outside
from synth.frontend.load import compiled
from synth.frontend.reach import Reach
from synth.frontend.rules import Rules
from synth.kernel.errors import InputError

_WORDS = frozenset({"set", "frozenset", "hash", "__hash__"})
# The views of a dictionary make sets too.
_VIEWS = frozenset({"keys", "items"})


def hashing_modules(sources: Iterable[object]) -> set[ModuleType] | None:
    """The user's modules that the functions among `sources` reach. None if nothing there has a set."""
    sensitive, modules = False, set[ModuleType]()
    for source in sources:
        if callable(source) or isinstance(source, Mapping):
            reach = Rules(source).reach if callable(source) else Reach(source, "")
            sensitive |= _sees_sets(reach)
            modules |= {sys.modules[it.__module__] for it in reach.own if it.__module__ in sys.modules}
        elif isinstance(source, str | PathLike) and Path(source).suffix.lower() == ".py":
            with suppress(InputError):
                sensitive |= _makes_sets(code := compiled(Path(source))) or reaches_outside(code)
    return modules if sensitive else None


def _sees_sets(reach: Reach) -> bool:
    # A dataclass's own `__hash__` only passes a hash on.
    written = [it.__code__ for it in reach.own if not is_generated(it)]
    return any(map(_makes_sets, written)) or any(map(_is_set, reach.held.values()))


def _makes_sets(code: CodeType) -> bool:
    steps = [step for _, step, _ in instructions(code) if step.opname != "PRECALL"]
    for at, step in enumerate(steps):
        word = step.argval if type(step.argval) is str else type(step.argval).__name__
        after = [it.opname for it in steps[at + 1 : at + 3]]
        # Neither `x in {1, 2}` nor a loop over a dictionary's view shows a set's order.
        if word == "frozenset" != step.argval and after[:1] == ["CONTAINS_OP"]:
            continue
        if step.opname == "BUILD_SET" or word in _WORDS or (word in _VIEWS and after != ["CALL", "GET_ITER"]):
            return True
    return False


def _is_set(value: object) -> bool:
    """Even an empty one, a dictionary's view or the class itself can make others."""
    return isinstance(value, Set) or value is set or value is frozenset
