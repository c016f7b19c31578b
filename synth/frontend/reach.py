"""All that a function can reach and change, with the means to read each place and to put it back."""

import gc
import pickle
import re
import sys
from array import array
from collections import OrderedDict, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from contextvars import ContextVar
from enum import Enum
from functools import cache, cached_property, partial
from inspect import isdatadescriptor
from io import BytesIO, IOBase, StringIO
from itertools import cycle
from numbers import Number
from operator import eq, is_
from types import CodeType, FunctionType, MemberDescriptorType, ModuleType, NoneType
from typing import Any, NamedTuple, cast

from synth.frontend.libraries import instructions, is_generated, is_library, stateful_library
from synth.kernel.errors import Mistake
from synth.kernel.then import spelling_of, state_key

_ATOMS = frozenset({int, bool, str, float, bytes, range, NoneType, CodeType})
# With these, code can reach a global that no instruction names; with the rest, it can write any attribute.
_BY_NAME = {"globals", "eval", "exec", "__globals__"}
_INDIRECT = {*_BY_NAME, "setattr", "delattr", "vars", "__dict__", "__setattr__"}
_IMPORTERS = {"import_module", "__import__", "modules", "eval", "exec"}
# Addresses, frames, and the parts of a function that are no place.
_UNWATCHED = {"id", "hash", "f_back", "__defaults__", "__kwdefaults__", "__annotations__", "__code__"}
# They change what no place shows: an array's form, the types that a class admits, and a set's layout.
_UNWATCHED |= {"resize", "flags", "setflags", "register", "__sizeof__"}
_REMOVALS = {"pop", "remove", "discard", "clear", "difference_update", "intersection_update"}
_LABELS = {"__doc__", "__name__", "__qualname__", "__module__"}
# Python's own notes on a class, and on a dataclass that is being printed.
_BOOKKEEPING = {"_abc_impl", "__annotations__", "__dataclass_fields__", "__dataclass_params__"}
_BOOKKEEPING |= {"__abstractmethods__", "__annotate_func__", "repr_running"}
_SURROUNDINGS = {"logging", "IPython", "ipykernel"}
# Iterators whose position shows in what they hold.
_WRAPPERS = re.compile(r"itertools\..*|builtins\.(generator|map|filter|zip|enumerate)")
_CACHED = type(cache(len))
_UNSET = object()
_IMMUTABLE_TYPE = 1 << 8


class Place(NamedTuple):
    """`saved` is what `read` first gave. `cost` is about the number of items that a reading compares.

    A cache of functools has `is_plain`, which says whether it holds only values that cannot change.
    """

    name: str
    read: Callable[[], Any]
    write: Callable[[Any], object] | None
    saved: Any
    cost: int
    same: Callable[[Any, Any], bool]
    is_plain: Callable[[], bool] | None = None
    # Live views of its items, which are quicker to compare than a reading.
    views: tuple[Any, ...] = ()

    def size(self) -> int:
        """Of a cache."""
        return len(self.views[0]) if self.views else int(self.read())

    def differs(self) -> bool:
        try:
            return not self.same(self.read(), self.saved)
        except Exception:
            # It holds something new that cannot be compared, such as an array.
            return True


class Reach:
    """Follows the user's code through the names that it mentions, and every object through what it holds.

    A variable is a place only if that code assigns it. `mentions` has the first line with each name.
    """

    def __init__(self, root: object, package: str, has_file: bool = False) -> None:
        self.package = package
        self.places: dict[tuple[int, str], Place] = {}
        self.held: dict[object, object] = {}
        self.functions: set[object] = set()
        self.words: set[str] = set()
        self.assigned: set[str] = set()
        self.mentions: dict[str, tuple[str, int]] = {}
        # The functions that are the user's, and the random generators.
        self.own: list[FunctionType] = []
        self.generators: list[object] = []
        self._caches: list[Any] = []
        self._imported: set[str] = set()
        self._constants: list[tuple[Any, str]] = []
        self._variables: list[tuple[dict[str, Any], frozenset[str]]] = []
        self._owners: list[Any] = []
        self._methods: list[tuple[str, object]] = []
        # The name of a file or a logger, whose state is out of sight.
        self.outside = ""
        self._search(root)
        self.files = {function.__code__.co_filename for function in self.own}
        # A dataclass's own methods are made from text, and have no line to quote.
        self.files = self.files - {"<string>"} or self.files
        # With `game.then`, a play goes on in the copy that it began in.
        self.reloads = has_file and "then" not in self.words
        for cached in self._caches:
            if cached.cache_info().maxsize:
                self._bounded(cached)
            for holder in (cached, *gc.get_referents(cached)):
                if holder is not vars(cached) and (place := self.places.get(key := (id(holder), ""))):
                    self.places[key] = place._replace(is_plain=partial(_is_plain, cached, self))
        self._owners += [it for word, it in self._methods if word in self.words and type(it) is FunctionType]
        indirect = not _INDIRECT.isdisjoint(self.words)
        # The names that the code may bind for longer than a call.
        self.bound = frozenset(self.words if indirect else self.assigned)
        for space, words in self._variables:
            for word in words if indirect else words & self.assigned:
                self._note(
                    space, word, partial(space.get, word, _UNSET), partial(_bind, space, word), key=word
                )
        for owner in self._owners if indirect or self.assigned else ():
            name = f"an attribute of {owner.__name__}"
            if self._is_own_class(owner) or (not isinstance(owner, type) and owner.__name__ in self.words):
                self._note(owner, name, vars(owner).copy, partial(_set_attributes, owner), _same_entries)
            else:
                # Libraries keep notes of their own there, so only what the rules could store is watched.
                read = partial(_attributes, owner, self.bound)
                self._note(owner, name, read, partial(_set_attributes, owner, only=self.bound), _same_entries)
        for value, name in self._constants:
            if indirect or (isinstance(value, Enum) and self.assigned):
                self._content(value, name)
                if type(value).__dictoffset__:
                    self._content(vars(value), name)
        for owner in self._owners if "__subclasses__" in self.words else ():
            if self._is_own_class(owner):
                heirs = partial(type.__subclasses__, owner)
                self._note(owner, f"the subclasses of {owner.__name__}", heirs, None, eq, key="subclasses")

    def _bounded(self, cache: Any) -> None:
        """Its dict is tied to a list of links, so it can be emptied, but only a new load refills it."""
        first = cache.cache_info().misses
        empty = None if first and self.reloads else lambda misses: misses != first or cache.cache_clear()
        self._note(cache, getattr(cache, "__name__", "a cache"), lambda: cache.cache_info().misses, empty, eq)

    def _search(self, root: object) -> None:
        # Holding each object keeps its id unique.
        seen, outputs = self.held, (sys.stdout, sys.stderr)
        pending: list[tuple[str, Any, frozenset[str]]] = [("a parameter", root, frozenset())]
        while pending:
            name, value, words = pending.pop()
            key = (id(value), words) if isinstance(value, ModuleType) else id(value)
            if key not in seen and _is_outside(value):
                self.outside = name
                if (
                    isinstance(value, IOBase)
                    and not value.closed
                    and value.readable()
                    and value not in outputs
                ):
                    self._unseen(value, name)
            elif key not in seen:
                seen[key] = value
                self._caches += [value] * (type(value) is _CACHED)
                words = self._mentioned(value) if isinstance(value, FunctionType) else words
                pending += [
                    (*it, words) for it in self._open(value, name, words) if type(it[1]) not in _ATOMS
                ]

    @cached_property
    def library(self) -> tuple[str, int, str] | None:
        """The file and line of a use of a library that may keep state, and its name."""
        return stateful_library(self)

    @cached_property
    def has_blind_spots(self) -> bool:
        """Whether the code may depend on what is no place here: a library's state, or an address."""
        kinds = {base for kind in set(map(type, self.held.values())) for base in kind.__mro__}
        # A built-in type keeps its attributes, such as `shape` or `__class__`, outside any dict.
        built_in = [vars(kind) for kind in kinds if kind.__flags__ & _IMMUTABLE_TYPE]
        stored = any(isdatadescriptor(space.get(name)) for space in built_in for name in self.bound)
        unwatched = _UNWATCHED | _REMOVALS if set in kinds else _UNWATCHED
        return bool(self.library or stored or unwatched & self.words or _LABELS & self.bound)

    @cached_property
    def sees_identity(self) -> bool:
        """Whether the code could tell two equal objects apart."""
        from synth.frontend.merging.source import Unmergeable, refuse_prying

        with suppress(Unmergeable):
            for function in self.own:
                refuse_prying(function)
            return False
        return True

    def only_advances(self, name: str) -> bool:
        """Whether the code names it only in the statement `next(name)`, and so never learns its value."""
        steps = [it for own in self.own for _, it, _ in instructions(own.__code__) if it.opname != "PRECALL"]
        uses = [steps[at - 1 : at + 3] for at, it in enumerate(steps) if it.argval == name]
        shapes = {(use[0].argval, *(it.opname for it in use[2:])) for use in uses if use}
        return shapes == {("next", "CALL", "POP_TOP")}

    def is_library(self, module: object) -> bool:
        return is_library(module, self.package)

    def _is_own_class(self, value: object) -> bool:
        return isinstance(value, type) and not self.is_library(value.__module__)

    def _mentioned(self, function: FunctionType) -> frozenset[str]:
        self.functions.add(function)
        words: set[str] = set()
        if not self.is_library(function.__globals__.get("__name__")):
            self.own.append(function)
            for code, step, line in instructions(function.__code__):
                if type(step.argval) is str:
                    self.mentions.setdefault(step.argval, (code.co_filename, line))
                    if step.opname == "LOAD_CONST" or step.argval in code.co_names:
                        words.add(step.argval)
                if step.opname == "IMPORT_NAME":
                    imported = {step.argval, step.argval.partition(".")[0]}
                    self._imported |= imported
                    words |= imported
                lasts = step.argval in code.co_names + code.co_freevars
                if lasts and step.opname.startswith(("STORE_", "DELETE_")):
                    self.assigned.add(step.argval)
        if is_generated(function):
            # A dataclass's own methods store neither name, and show the rules no address.
            words -= {"__class__", "__qualname__", "hash"}
        self.words |= words
        return frozenset(words)

    def _open(self, value: Any, name: str, words: frozenset[str]) -> Iterator[tuple[str, object]]:
        """Notes the value's own places, and gives all that it holds."""
        if isinstance(value, FunctionType | ModuleType):
            space = vars(value) if isinstance(value, ModuleType) else value.__globals__
            if by_name := isinstance(value, FunctionType) and not _BY_NAME.isdisjoint(words):
                self._content(space, "a global")
            if by_name or (isinstance(value, ModuleType) and not self.is_library(value.__name__)):
                # Code that is handed the module, or its globals, may name anything in it.
                words |= {word for word in space if not word.startswith("__")}
            self._variables.append((space, words))
            yield from ((word, space[word]) for word in sorted(words & space.keys()))
        if isinstance(value, FunctionType):
            code = value.__code__
            self._owners.append(value)
            names = reversed(code.co_varnames[: code.co_argcount])
            yield from zip(names, reversed(value.__defaults__ or ()), strict=False)
            yield from (*(value.__kwdefaults__ or {}).items(), *vars(value).items())
            # A function may import for itself. Any other word is a module's name only by chance.
            modules = self._imported if _IMPORTERS.isdisjoint(self.words) else words
            yield from ((word, sys.modules[word]) for word in sorted(words & modules & sys.modules.keys()))
            for variable, cell in zip(code.co_freevars, value.__closure__ or (), strict=True):
                if variable not in _BOOKKEEPING or value in self.own:
                    self._slot(cell, "cell_contents", variable)
                    yield from ((variable, each) for each in gc.get_referents(cell))
        elif isinstance(value, type) and not self.is_library(value.__module__):
            self._owners.append(value)
            yield from ((name, base) for base in (*value.__bases__, *type.__subclasses__(value)))
            for key, each in vars(value).items():
                if isinstance(each, cached_property):
                    # It writes there, even on a frozen instance.
                    self.words.add("__dict__")
                if key not in _BOOKKEEPING:
                    yield f"{value.__name__}.{key}", each
        elif isinstance(value, type) and not value.__flags__ & _IMMUTABLE_TYPE:
            # The rules may store an attribute on a library's class, on its bases or on its methods.
            self._owners += [it for it in value.__mro__ if not it.__flags__ & _IMMUTABLE_TYPE]
            self._methods += [it for base in value.__mro__ for it in vars(base).items()]
        elif type(value) is _CACHED and value.cache_info().maxsize:
            for each in gc.get_referents(value):
                if type(each) is not dict or any("_lru_" not in type(it).__name__ for it in each.values()):
                    yield name, each
        elif isinstance(value, ContextVar):
            self._note(
                value, name, partial(_current, value), None if _current(value) is _UNSET else value.set
            )
            yield name, _current(value)
        elif not isinstance(value, type | ModuleType):
            options = vars(type(value)).get("__dataclass_params__")
            frozen = isinstance(value, Enum) or getattr(options, "frozen", False)
            # Once asked for, an instance's attributes lie in a dict of their own.
            attributes = vars(value) if type(value).__dictoffset__ else {}
            held = [each for each in gc.get_referents(value) if each is not attributes or not frozen]
            if isinstance(value, cycle):
                # Its source and its copy of the items belong together, so neither is put back.
                held = gc.get_referents(*held)
            if _holds_objects(value):
                # An array keeps its items from the garbage collector.
                held.extend(value.flat)
            yield from ((name, each) for each in (*held, *attributes.values(), type(value)))
            if frozen:
                self._constants.append((value, name))
            elif not isinstance(value, Number) or not self.is_library(type(value).__module__):
                self._content(value, name)

    def _content(self, value: Any, name: str) -> None:
        """Items are compared by identity and in order, since rules can tell 1 from True."""
        note, refill = partial(self._note, value, name), partial(_refill, value)
        if isinstance(value, str | tuple | frozenset):
            return None
        if _is_generator(value):
            return self.generators.append(value)
        if isinstance(value, OrderedDict):
            return note(lambda: dict(OrderedDict.items(value)), refill, _same_entries, 4 * len(value))
        if isinstance(value, dict):
            views = dict.keys(value), dict.values(value)
            return note(partial(dict.copy, value), refill, _same_entries, len(value), views=views)
        if isinstance(value, list | set | deque):
            return note(partial(list, value), refill, _same_items, len(value), views=(value,))
        if isinstance(value, StringIO | BytesIO):
            return note(lambda: (value.getvalue(), value.tell()), partial(_rewrite, value), eq)
        if _holds_objects(value):
            return note(lambda: list(value.flat), partial(_set_items, value), _same_items, value.size)
        for base in type(value).__mro__:
            for slot, member in vars(base).items() if "__slots__" in vars(base) else ():
                if isinstance(member, MemberDescriptorType):
                    self._slot(value, slot, name)
        with suppress(TypeError, ValueError):
            size = memoryview(value).nbytes // 64
            return note(lambda: bytes(memoryview(value)), partial(_overwrite, value), eq, size)
        # Whatever else is built in says what it holds by being pickled.
        read = partial(pickle.dumps, value)
        if isinstance(value, Iterator):
            with suppress(Exception):
                state = value.__reduce_ex__(2)[2:3]
                # Only a position can be put back: any other state is shared with the iterator.
                rewinds = list(map(type, state)) == [int]
                return note(
                    read, (lambda _: cast(Any, value).__setstate__(*state)) if rewinds else None, eq, 100
                )
            kind = type(value)
            if kind.__flags__ & _IMMUTABLE_TYPE and not _WRAPPERS.fullmatch(
                f"{kind.__module__}.{kind.__name__}"
            ):
                return self._unseen(value, name)
            note(lambda: (repr(value), gc.get_referents(value)), None, eq, 100)
        elif cast(Any, type(value)).__new__ is not object.__new__ and not callable(value):
            with suppress(Exception):
                note(read, None, eq, len(read()))

    def _unseen(self, stream: object, name: str) -> None:
        """Nothing tells how much of a file or a cursor has been read, so it always counts as changed."""
        self._note(stream, name, object, None)

    def _slot(self, owner: object, slot: str, name: str) -> None:
        def read() -> object:
            try:
                return getattr(owner, slot)
            except (AttributeError, ValueError):
                return _UNSET

        def write(saved: object) -> None:
            delattr(owner, slot) if saved is _UNSET else setattr(owner, slot, saved)

        self._note(owner, name, read, write, key=slot)

    def _note(
        self,
        owner: object,
        name: str,
        read: Any,
        write: Any,
        same: Any = is_,
        size: int = 0,
        key: str = "",
        views: Any = (),
    ) -> None:
        self.places[id(owner), key] = Place(name, read, write, read(), size + 10, same, None, views)


def _is_outside(value: object) -> bool:
    """Files, loggers and a notebook's shell are not the rules' to put back."""
    if isinstance(value, StringIO | BytesIO):
        return value.closed or value is sys.stdout or value is sys.stderr
    return isinstance(value, IOBase) or str(type(value).__module__).partition(".")[0] in _SURROUNDINGS


def _is_generator(value: object) -> bool:
    kinds = {f"{kind.__module__.partition('.')[0]}.{kind.__name__}" for kind in type(value).__mro__}
    return "random.SystemRandom" not in kinds and not kinds.isdisjoint(
        ["random.Random", "numpy.RandomState", "numpy.Generator", "numpy.BitGenerator"]
    )


def _is_plain(cached: Any, reach: Reach) -> bool:
    parts = [it for it in gc.get_referents(cached) if it is not vars(cached) and it is not cached.__wrapped__]
    held = [each for it in parts for each in ([*it, *it.values()] if type(it) is dict else [it])]
    own = (object, type, type(cached))
    held = [it for it in held if type(it) not in own and "_lru_" not in type(it).__name__]
    if "then" in reach.words and reach.sees_identity:
        # A play may hold a cached object, and later ask whether the cache still gives that very one.
        keys = {id(key) for it in parts if type(it) is dict for key in it}
        return all(isinstance(it, int | str | Enum | None) for it in held if id(it) not in keys)
    with suppress(Mistake, RecursionError):
        # It refuses whatever could change.
        state_key(tuple(it for it in held if not spelling_of(it)))
        return True
    return False


def _holds_objects(value: Any) -> bool:
    return type(value).__module__ == "numpy" and hasattr(value, "flat") and value.dtype == "O"


def _same_items(now: list[object], saved: list[object]) -> bool:
    return len(now) == len(saved) and all(map(is_, now, saved))


def _same_entries(now: dict[object, object], saved: dict[object, object]) -> bool:
    return _same_items([*now, *now.values()], [*saved, *saved.values()])


def _current(variable: ContextVar[object]) -> object:
    try:
        return variable.get()
    except LookupError:
        return _UNSET


def _bind(space: dict[str, Any], name: str, saved: object) -> None:
    space[name] = saved
    if saved is _UNSET:
        del space[name]


def _attributes(owner: object, names: frozenset[str]) -> dict[str, Any]:
    space = vars(owner)
    return {name: space[name] for name in names if name in space}


def _set_attributes(owner: object, saved: dict[str, Any], only: frozenset[str] | None = None) -> None:
    for name in (vars(owner) if only is None else _attributes(owner, only)).keys() - saved.keys():
        delattr(owner, name)
    for name in saved:
        if vars(owner).get(name, _UNSET) is not saved[name]:
            setattr(owner, name, saved[name])


def _refill(container: Any, saved: Any) -> None:
    container.clear()
    (container.update if isinstance(container, dict | set) else container.extend)(saved)


def _set_items(objects: Any, saved: list[object]) -> None:
    for at, item in enumerate(saved):
        objects.flat[at] = item


def _rewrite(stream: Any, saved: tuple[object, int]) -> None:
    stream.seek(0)
    stream.truncate()
    stream.write(saved[0])
    stream.seek(saved[1])


def _overwrite(buffer: Any, saved: bytes) -> None:
    if isinstance(buffer, array):
        buffer[:] = array(buffer.typecode, saved)
    elif hasattr(buffer, "flat"):
        buffer.flat = sys.modules["numpy"].frombuffer(saved, buffer.dtype)
    else:
        (buffer if isinstance(buffer, bytearray) else memoryview(buffer).cast("B"))[:] = saved
