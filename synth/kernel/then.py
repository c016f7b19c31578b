"""When two calls of `game.then` go on in the same state."""

import marshal
import re
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from types import BuiltinFunctionType, FunctionType, MemberDescriptorType
from typing import Any

from synth.kernel.calls import Then
from synth.kernel.cells import order, plain
from synth.kernel.errors import Mistake

MAX_TURNS = 20_000
_SCALARS = frozenset({int, str, float, complex, bytes, range, Fraction, Decimal, BuiltinFunctionType})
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


def state_key(value: Any) -> object:
    """Equal only for arguments that the rules cannot tell apart. One that could change is a Mistake."""
    kind: Any = type(value)
    if is_setless(spelling := spelling_of(value)):
        return spelling
    if isinstance(value, Enum):
        return kind, id(value), value
    if (has_items := isinstance(value, tuple | frozenset)) or _is_frozen(kind):
        # Its own equality may overlook the order of a set, leave attributes out, or go by its address.
        parts = map(state_key, (*_attributes(value).items(), None, *(value if has_items else ())))
        return kind, value if kind.__eq__ is object.__eq__ else None, *parts
    if kind in _SCALARS or isinstance(value, type):
        return kind, value, repr(value)
    if isinstance(value, FunctionType) and value.__closure__ is None:
        return kind, value
    if (number := plain(value)) is not value:
        return kind, state_key(number)
    raise Mistake(
        f"game.then needs arguments that cannot change, and a {kind.__name__} can, even inside an object. "
        "Use numbers, strings, tuples, frozensets, enums, or classes marked @dataclass(frozen=True)"
    )


def _is_frozen(kind: type) -> bool:
    return getattr(vars(kind).get("__dataclass_params__"), "frozen", False)


def _attributes(value: object) -> dict[str, object]:
    """All of them, since a class may keep more than its fields."""
    members = [vars(it).values() for it in type(value).__mro__ if it not in (tuple, frozenset, object)]
    slots = [it.__name__ for each in members for it in each if type(it) is MemberDescriptorType]
    return {it: getattr(value, it) for it in slots if hasattr(value, it)} | getattr(value, "__dict__", {})


def is_setless(spelling: object) -> bool:
    """It may say no wrongly, as the byte that marks a frozenset has other uses."""
    return type(spelling) is bytes and b">" not in spelling


def on_entry(state: Then, key: tuple[object, object]) -> Then:
    """Equal frozensets can iterate in different orders, unless they are built in the same one."""
    return state if is_setless(key[1]) else Then(state.function, _rebuilt(state.args))


def _rebuilt(value: Any) -> Any:
    kind: Any = type(value)
    if kind is frozenset:
        return frozenset(sorted(map(_rebuilt, value), key=lambda it: (order(it), repr(it))))
    has_items = isinstance(value, tuple) and not (is_setless(spelling_of(value)) or isinstance(value, Enum))
    if not (has_items or (_is_frozen(kind) and kind.__base__ is object and kind.__eq__ is not object.__eq__)):
        return value
    made = tuple.__new__(kind, map(_rebuilt, value)) if has_items else object.__new__(kind)
    for name, each in _attributes(value).items():
        object.__setattr__(made, name, _rebuilt(each))
    return made
