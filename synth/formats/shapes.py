"""The one check of untrusted data against annotations: a spec's keys, stored JSON, the API's arguments.

Pydantic could do it, but takes longer to import than a small game takes to solve.
"""

from collections.abc import Callable, Iterable, Mapping
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from synth.formats.spelling import suggest
from synth.kernel.errors import InputError

# For each annotation, the class that it admits and what that is called.
_KINDS: dict[Any, tuple[Any, str]] = {
    NoneType: (NoneType, ""),
    bool: (bool, "true or false"),
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    str: (str, "text"),
    Path: (PathLike, "a path"),
    list: (list, "a list"),
    Iterable: (Iterable, "a list"),
    dict: (dict, "a table"),
    Mapping: (Mapping, "a dict"),
    Callable: (Callable, "a function"),
}


class Shape:
    """The keys of a table, as annotations.

    In `Annotated[kind, function]`, the function sees the value first. It may change it, or raise ValueError.
    """


def _not_negative(value: object) -> object:
    if type(value) is int and value < 0:
        raise ValueError("it should be greater than or equal to 0")
    return value


Spec = TypeVar("Spec", bound=Shape)
Count = Annotated[int, _not_negative]


def validate(shape: type[Spec], document: object, source: str) -> Spec:
    try:
        spec: Spec = conform(shape, dict(document) if isinstance(document, Mapping) else document, "")
    except InputError as mistake:
        raise InputError(f"{source}: {str(mistake).lstrip('.: ')}") from None
    return spec


def conform(kind: Any, value: Any, key: str) -> Any:
    """The value as its annotation wants it, or an InputError that names the `key`."""
    origin, inner = get_origin(kind) or kind, get_args(kind)
    if value is None and NoneType in inner and origin in (Union, UnionType):
        return None
    try:
        if origin is Annotated:
            return conform(inner[0], inner[1](value), key)
        if wanted := _wanted(kind, value):
            raise ValueError(f"it should be {' or '.join(filter(None, dict.fromkeys(wanted)))}")
        if isinstance(value, Mapping) and kind is not Any and not all(isinstance(it, str) for it in value):
            raise ValueError("its keys should be text")
    except ValueError as problem:
        raise InputError(f"{key}: {problem}, not {value!r:.60}.") from None
    if origin in (Union, UnionType):
        return conform(next(each for each in inner if not _wanted(each, value)), value, key)
    if origin is list:
        return [conform(inner[0], item, f"{key}[{at}]") for at, item in enumerate(value, 1)]
    if origin is dict:
        return {name: conform(inner[1], item, f"{key}.{name:.80}") for name, item in value.items()}
    return _table(kind, value, key) if _is_shape(kind) else int(value) if kind is int else value


def _wanted(kind: Any, value: object) -> list[str]:
    """What the value should have been; empty if it may fit. Other classes are checked where they are used."""
    origin, inner = get_origin(kind) or kind, get_args(kind)
    if origin in (Union, UnionType):
        each = [_wanted(one, value) for one in inner]
        return [word for words in each for word in words] if all(each) else []
    if origin is Literal:
        return (
            []
            if any(isinstance(value, type(it)) and value == it and value is not True for it in inner)
            else [*map(repr, inner)]
        )
    admitted, name = _KINDS.get(dict if _is_shape(kind) else origin, (object, ""))
    truth_for_number = isinstance(value, bool) and origin in (int, float)
    return [] if isinstance(value, admitted) and not truth_for_number else [name]


def _is_shape(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Shape)


def _table(shape: type[Shape], value: dict[str, Any], key: str) -> Shape:
    table, kinds = shape(), shape.__annotations__
    # A misspelt or misplaced key also shows as a missing one, so those are named last.
    if unknown := [name for name in value if name not in kinds]:
        raise InputError(f"{key}.{unknown[0]:.80}: unknown key. {suggest(unknown[0], kinds)}")
    for name, kind in kinds.items():
        if name in value or hasattr(shape, name):
            setattr(table, name, conform(kind, value.get(name, getattr(shape, name, None)), f"{key}.{name}"))
    if missing := [name for name in kinds if name not in vars(table)]:
        raise InputError(f"{key}.{missing[0]}: this key is missing. Add it.")
    return table


def as_document(value: Any) -> Any:
    """A shape as plain data, without the keys that are None."""
    if isinstance(value, Shape):
        return {name: as_document(item) for name, item in vars(value).items() if item is not None}
    return {name: as_document(item) for name, item in value.items()} if isinstance(value, dict) else value
