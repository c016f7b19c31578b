"""Freezing a run's live variables into a key, and thawing the key into a copy of them.

Two keys are equal only if no code can tell their states apart, short of asking for the identity of a value
that cannot change. A key holds integers and strings as they are, and any other such value as a `Constant`.
What can change is a tuple: a function that builds it, and that function's arguments. An object that is met
again is frozen as a reference to its first meeting, so that aliases stay aliases. A short state in which
nothing can change is just its spelling.
"""

import gc
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import chain, islice
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType, NoneType
from typing import Any

from synth.frontend.merging.source import UPDATES, Unmergeable
from synth.kernel.then import is_setless, spelling_of

UNSET = object()
# The outcome of a run that reaches a state that is finished.
MERGED = object()
MAX_LISTED = MAX_RECENT = 1 << 16
MAX_SPELLING = 400
_PLAIN = frozenset({int, str})
_SCALARS = frozenset({bool, NoneType, float, complex, bytes, Fraction, Decimal})
_HEAP_TYPE = 1 << 9
_SEQUENCES: tuple[Any, ...] = ([], (), "", "é", range(0))
# Their `__reduce__` says all there is to say of them.
_ITERATORS = {*(type(make(each)) for each in _SEQUENCES for make in (iter, reversed)), enumerate, zip}
_OVER_LISTS: tuple[type, ...] = type(iter([])), type(reversed([]))
_VIEWS: dict[type, str] = {type(iter(getattr({}, name)())): name for name in ("keys", "values", "items")}


@dataclass
class Site:
    """A place in rewritten code, with its live variables and whether the order of a set in each is seen."""

    file: str
    line: int
    names: tuple[str, ...]
    ordered: tuple[bool, ...]
    step: int
    steps: Any = None
    spelt: bool = True


class Constant:
    """There is one for each distinct value, so that it is quick to hash and to compare."""

    __slots__ = ("value",)

    def __init__(self, value: object) -> None:
        self.value = value


def _listed(items: Iterator[object]) -> Iterator[object]:
    head = tuple(islice(items, MAX_LISTED))
    return iter(head) if len(head) < MAX_LISTED else chain(head, items)


def _counted(numbers: Any) -> tuple[int, int, int]:
    """Of a range, or a reversed one: the number before its first, how many it has, and its step."""
    if type(numbers) is not range:
        numbers = numbers.__reduce__()[1][0]
    # `len` overflows on a vast range.
    return numbers.start - numbers.step, numbers.index(numbers[-1]) + 1 if numbers else 0, numbers.step


def _add(terms: tuple[Any, ...], term: Any) -> tuple[Any, ...]:
    """Only whole numbers are sure to have the same sum when they are added up early."""
    if type(term) not in _PLAIN and type(term) not in _SCALARS:
        # It could change before the end, so the explorer goes back to the rules' own function.
        raise Unmergeable("a sum of values that can change")
    return (terms[0] + term,) if len(terms) == 1 and type(term) in (int, bool) else (*terms, term)


def _gathered(site: int, names: list[str], variables: dict[str, object]) -> tuple[object, ...]:
    return site, *(variables.get(name, UNSET) for name in names)


# What rewritten code names, whatever the rules have shadowed.
RUNTIME = {
    "UNSET": UNSET,
    "MERGED": MERGED,
    "NameError": NameError,
    "iter": iter,
    "next": next,
    "locals": locals,
    "listed": _listed,
    "add": _add,
    "counted": _counted,
    "gathered": _gathered,
}


def _mapping(kind: Any, keys: Iterable[object], values: Iterable[object], *factory: object) -> object:
    dict.update(made := kind(*factory), zip(keys, values, strict=True))
    return made


def _instance(kind: type, attributes: dict[str, object]) -> object:
    made: object = object.__new__(kind)
    object.__setattr__(made, "__dict__", attributes)
    return made


def _iterator(position: int | None, kind: Any, *arguments: object) -> Any:
    made = kind(*arguments)
    if position is not None:
        made.__setstate__(position)
    return made


def _view(owner: object, name: str, used: int) -> object:
    made = iter(getattr(owner, name)())
    deque(islice(made, used), 0)
    return made


def _list(*items: object) -> object:
    return [*items]


def _tuple(kind: Any, *items: object) -> object:
    return tuple.__new__(kind, items)


def thawed(parts: Iterable[Any], built: list[object]) -> list[Any]:
    return [
        part.value if type(part) is Constant else _thaw(part, built) if type(part) is tuple else part
        for part in parts
    ]


def _thaw(part: tuple[Any, ...], built: list[object]) -> object:
    if part[0] is None:
        return built[part[1]]
    built.append([*part[1:]] if part[0] is _list else part[0](*thawed(part[1:], built)))
    return built[-1]


class Freezer:
    """What was there before any play is `lasting`, and is known by identity: it is watched for changes.

    So are the objects whose ids are in `own`. With `sees_layout`, no dictionary can be copied exactly.
    """

    def __init__(self, lasting: Container[object], sites: Sequence[Site], sees_layout: bool) -> None:
        self._lasting, self._sites, self._sees_layout, self.own = lasting, sites, sees_layout, {id(UNSET)}
        self._constants: dict[object, Constant] = {}
        # By id. Keeping the values keeps their ids unique.
        self._recent: dict[int, Constant] = {}
        self._kept: list[object] = []
        self._met: dict[int, object] = {}
        self._held: list[object] = []

    def key(self, state: tuple[Any, ...], site: Site) -> tuple[Any, ...] | bytes:
        """A state is a site's number and then its variables, for each function that has yet to return."""
        if site.spelt:
            spelling = spelling_of(state)
            if spelling and len(spelling) < MAX_SPELLING and (is_setless(spelling) or _is_sortable(state)):
                return spelling
            site.spelt = False
        key, recent = list(state), self._recent
        if self._held:
            self._met, self._held = {}, []
        if len(recent) > MAX_RECENT:
            recent.clear()
            self._kept.clear()
        at = 0
        while at < len(key):
            site = self._sites[key[at]]
            start = at = at + 1
            for ordered in site.ordered:
                value = key[at]
                if type(value) not in _PLAIN:
                    try:
                        key[at] = recent.get(id(value)) or self._part(value, ordered)
                    except (Unmergeable, RecursionError) as error:
                        name = site.names[at - start]
                        holder = "a loop or an expression" if name.startswith("_synth_") else f"`{name}`"
                        what = getattr(error, "reason", "something that contains itself")
                        raise Unmergeable(f"{holder} holds {what}", site.line) from None
                at += 1
        return tuple(key)

    def _constant(self, identity: object, value: object) -> Constant:
        if (constant := self._constants.get(identity)) is None:
            constant = self._constants[identity] = Constant(value)
        self._recent[id(value)] = constant
        self._kept.append(value)
        return constant

    def _part(self, value: Any, ordered: bool = True) -> Any:
        kind = type(value)
        if kind in _PLAIN:
            return value
        if known := self._recent.get(id(value)):
            return known
        if kind is list and _PLAIN.issuperset(map(type, value)) and id(value) not in self._lasting:
            return self._met.get(id(value)) or self._built(value, _list, *value)
        if kind is range:
            return self._constant((kind, value.start, value.stop, value.step), value)
        if kind in _ITERATORS and id(value) not in self._lasting:
            return self._met.get(id(value)) or self._iterating(value)
        if kind is tuple and _PLAIN.issuperset(map(type, value)):
            return self._constant(value, value)
        if kind is tuple and is_setless(spelling := spelling_of(value)):
            return self._constant(spelling, value)
        if kind is tuple or (
            isinstance(value, tuple) and not kind.__dictoffset__ and hasattr(kind, "_fields")
        ):
            parts = (self._part(kind), *map(self._part, value))
            return (
                self._built(value, _tuple, *parts)
                if tuple in map(type, parts)
                else self._constant(parts, value)
            )
        if (kind in _SCALARS or (kind.__module__ == "numpy" and _is_number(value))) and value == value:
            return self._constant((kind, repr(value)), value)
        if kind is BuiltinFunctionType and not ordered and type(value.__self__) is set:
            if value.__name__ in UPDATES:
                return self._built(value, getattr, self._part(value.__self__, False), value.__name__)
        elif kind in (set, frozenset) and not ordered and id(value) not in self._lasting:
            if kind is set and id(value) in self._met:
                return self._met[id(value)]
            # They must sort the same way from any order, and hold nothing that can change.
            if all(map(_is_sortable, value)):
                members = self._part(tuple(sorted(value, key=repr)))
                return self._built(value, kind, members)
        if id(value) in self._lasting or id(value) in self.own or self._is_fixed(value):
            return self._constant((None, id(value)), value)
        if kind is set:
            raise Unmergeable("a set whose order the rules can see. Loop over sorted(...), or use a tuple")
        return self._met.get(id(value)) or self._built(value, *self._recipe(value))

    def _is_fixed(self, value: Any) -> bool:
        if type(value) is frozenset:
            return all(type(self._part(member)) is not tuple for member in value)
        if type(value) is BuiltinFunctionType:
            return isinstance(value.__self__, ModuleType)
        if isinstance(value, type):
            return not value.__flags__ & _HEAP_TYPE or value in (Counter, defaultdict, deque)
        return isinstance(value, ModuleType)

    def _built(self, value: object, build: Callable[..., object], *parts: object) -> tuple[object, ...]:
        self._met[id(value)] = None, len(self._held)
        self._held.append(value)
        return build, *parts

    def _iterating(self, value: Any) -> tuple[object, ...]:
        maker, arguments, *rest = value.__reduce__()
        position = rest[0] if rest else None
        # A position past the end of a list that has shrunk cannot be set again.
        past = type(value) in _OVER_LISTS and position is not None and position >= len(arguments[0])
        if past and _iterator(position, maker, *arguments).__reduce__()[2:] != (position,):
            raise Unmergeable("a loop over a list that has shrunk")
        return self._built(value, _iterator, *map(self._part, (position, maker, *arguments)))

    def _recipe(self, value: Any) -> tuple[Any, ...]:
        kind, part = type(value), self._part
        if kind is list:
            return list, part(tuple(value))
        if kind is deque:
            return deque, part(tuple(value)), part(value.maxlen)
        if kind in (dict, defaultdict) or (kind is Counter and not vars(value)):
            if self._sees_layout:
                raise Unmergeable("a dictionary, and some loop may delete from what it runs over")
            factory = [value.default_factory] if kind is defaultdict else []
            return _mapping, *map(part, (kind, tuple(value), tuple(value.values()), *factory))
        if kind in _VIEWS and (owners := [it for it in gc.get_referents(value) if type(it) is dict][:1]):
            # A position counts deleted keys too, so it is exact only in a dictionary that never changes.
            if id(owners[0]) in self._lasting and _is_intact(value):
                return _view, part(owners[0]), _VIEWS[kind], len(owners[0]) - value.__length_hint__()
            raise Unmergeable("a place in a dictionary made during the play. Loop over list(...) of it")
        elif kind is BuiltinFunctionType and getattr(value.__self__, value.__name__, None) == value:
            return getattr, part(value.__self__), value.__name__
        elif kind is MethodType:
            return MethodType, part(value.__func__), part(value.__self__)
        elif id(kind) in self._lasting and kind.__dictoffset__ and all(map(_is_simple, kind.__mro__[:-1])):
            return _instance, part(kind), part(vars(value))
        names = {FunctionType: "function made during the play"}
        raise Unmergeable(f"a {names.get(kind, kind.__name__)}, which cannot be compared or copied")


def _is_sortable(value: object) -> bool:
    return type(value) in _PLAIN or (type(value) is tuple and all(map(_is_sortable, value)))


def _is_number(value: Any) -> bool:
    return type(value).__name__.startswith(("int", "uint", "bool", "float"))


def _is_intact(view: Any) -> bool:
    try:
        view.__reduce__()
    except RuntimeError:
        return False
    return True


def _is_simple(kind: type) -> bool:
    """Whether a class keeps nothing outside its instances' dictionaries."""
    special = {"__new__", "__del__", "__getattribute__"}
    return (
        bool(kind.__flags__ & _HEAP_TYPE)
        and special.isdisjoint(vars(kind))
        and not vars(kind).get("__slots__")
    )
