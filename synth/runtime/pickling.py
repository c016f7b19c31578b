"""Sending a user's functions to a new process. Those of a script or a notebook's cell travel by value."""

import io
import linecache
import pickle
import threading
from collections.abc import Callable
from functools import lru_cache, partial
from operator import methodcaller
from types import FunctionType
from typing import Any

import cloudpickle

from synth.kernel.errors import InputError

_CACHE = type(lru_cache(len))
_LOCKS = {type(getattr(threading, name)()): (methodcaller(name), (threading,)) for name in ("Lock", "RLock")}


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if type(value) is _Early:
            return setattr, tuple(value)
        # A cache would travel by its name, which a script's functions lack in the new process.
        if type(value) is _CACHE and (
            value.__module__ == "__main__"
            or "<" in value.__qualname__
            or value.__module__ in cloudpickle.list_registry_pickle_by_value()
        ):
            return _cached, (value.__wrapped__, value.cache_parameters())
        recipe: Any = _LOCKS.get(type(value)) or super().reducer_override(value)
        if isinstance(value, type) and recipe is not NotImplemented and len(recipe) == 6:
            make, arguments, state, *_, fill = recipe
            return make, arguments, (_hashing(value), state), None, None, partial(_fill, fill)
        return recipe


class _Early(list[object]):
    """A class, and the name and value of an attribute that it gets before its others are read."""


def _hashing(kind: type) -> list[_Early]:
    """A class gets its methods last, but they may name a set of its instances, which needs their hashes."""
    if not (code := getattr(vars(kind).get("__hash__"), "__code__", None)):
        return []
    helpers = [name for name in code.co_names if isinstance(vars(kind).get(name), property | FunctionType)]
    return [_Early([kind, name, vars(kind)[name]]) for name in (*helpers, "__hash__")]


def _fill(fill: Callable[[type, object], object], kind: type, states: tuple[object, object]) -> None:
    fill(kind, states[1])


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def pickled(call: Callable[[], object], pickler: type[Pickler] = Pickler) -> bytes:
    sources = {file: it for file, it in linecache.cache.items() if len(it) == 4 and it[1] is None}
    try:
        pickler(stream := io.BytesIO()).dump(partial(_with_sources, sources, call))
    except (TypeError, pickle.PicklingError) as error:
        raise InputError(
            f"A function or a value cannot be sent to another process: {error}. "
            "Make that object inside the function that uses it."
        ) from None
    return stream.getvalue()


def _with_sources(sources: dict[str, Any], call: Callable[[], object]) -> object:
    """The text of a notebook's cell is in no file."""
    linecache.cache.update(sources)
    return call()
