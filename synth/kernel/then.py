"""When two calls of `game.then` go on in the same state."""

import marshal
import re
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from types import BuiltinFunctionType, FunctionType, MemberDescriptorType, NoneType
from typing import Any

from synth.kernel.calls import Then, is_flat
from synth.kernel.cells import order, plain
from synth.kernel.errors import Mistake

MAX_TURNS = 20_000
_SCALARS = frozenset({bool, NoneType, float, complex, bytes, range, Fraction, Decimal, BuiltinFunctionType})
# What marshal writes for bytes, which NumPy's scalars would pass for, and for numbers that may be NaN.
is_doubtful = re.compile(b"[sgy]").search


def require_progress(returns: bool, turns: int) -> None:
    if returns or turns > MAX_TURNS:
        how = "returns to an earlier state" if returns else "goes on and on"
        raise Mistake(f"game.then {how}, so the game may never end")


def spelling_of(value: Any) -> bytes | None:
    """Equal only for equal values of the same built-in types, none of which can change. It is quick."""
    try:
        hash(value)
        spelling = marshal.dumps(value, 2)
    except (TypeError, ValueError):
        return None
    return spelling if not is_doubtful(spelling) or marshal.loads(spelling) == value else None


def key_of(state: Then) -> tuple[object, object]:
    return state.function, spelling_of(state.args) or state_key(_rebuilt(state.args))


def state_key(value: object) -> object:
    """Equal only for arguments that the rules cannot tell apart. One that could change is a Mistake."""
    kind = type(value)
    if kind is int or kind is str or is_flat(value):
        return value
    if isinstance(value, Enum):
        return kind, id(value), value
    # The rules can see the order of a frozenset.
    if isinstance(value, tuple | frozenset):
        return kind, _attributes(value), *map(state_key, value)
    if kind in _SCALARS or isinstance(value, type):
        return kind, value, repr(value)
    if isinstance(value, FunctionType) and value.__closure__ is None:
        return kind, value
    if getattr(vars(kind).get("__dataclass_params__"), "frozen", False):
        # Its own equality may leave fields out, or go by its address.
        return kind, _attributes(value), value if kind.__eq__ is object.__eq__ else None
    if (number := plain(value)) is not value:
        return kind, state_key(number)
    raise Mistake(
        f"game.then needs arguments that cannot change, and a {kind.__name__} can, even inside an object. "
        "Use numbers, strings, tuples, frozensets, enums, or classes marked @dataclass(frozen=True)"
    )


def _attributes(value: object) -> object:
    """All of them, since a class may keep more than its fields."""
    if type(value) is tuple or type(value) is frozenset:
        return None
    slots = [
        it for kind in type(value).__mro__ for it in vars(kind).values() if type(it) is MemberDescriptorType
    ]
    held = {it.__name__: getattr(value, it.__name__) for it in slots if hasattr(value, it.__name__)}
    return tuple((name, state_key(each)) for name, each in (held | getattr(value, "__dict__", {})).items())


def is_setless(spelling: object) -> bool:
    """It may say no wrongly, as the byte that marks a frozenset has other uses."""
    return type(spelling) is bytes and b">" not in spelling


def on_entry(state: Then, key: tuple[object, object]) -> Then:
    """Equal frozensets can iterate in different orders, unless they are built in the same one."""
    return state if is_setless(key[1]) else Then(state.function, _rebuilt(state.args))


def _rebuilt(value: Any) -> Any:
    if type(value) is frozenset:
        return frozenset(sorted(map(_rebuilt, value), key=lambda it: (order(it), repr(it))))
    if not isinstance(value, tuple) or is_flat(value) or isinstance(value, Enum):
        return value
    made = tuple.__new__(type(value), map(_rebuilt, value))
    getattr(made, "__dict__", {}).update(getattr(value, "__dict__", {}))
    return made
