"""A record as JSON. Its fields are the keys, but for those that its `repr` leaves out too."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from numbers import Rational
from typing import Any

from synth.formats.text import all_digits
from synth.search.result import Result


@all_digits()
def facts(record: object) -> dict[str, Any]:
    content: dict[str, Any] = _plain(record)
    return content | {"files": sorted(record.files)} if isinstance(record, Result) else content


def _plain(value: Any) -> Any:
    if isinstance(value, str | int | None):
        return value
    if is_dataclass(value):
        pairs = ((each, getattr(value, each.name)) for each in fields(value) if each.repr)
        return {
            each.name: _plain(it) for each, it in pairs if it is not None or "if asked" not in each.metadata
        }
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return str(value) if isinstance(value, Rational) else value
