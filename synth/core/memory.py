"""Watching a rules file's variables, through which plays or turns could tell each other things unseen."""

import inspect
from collections.abc import Iterator
from functools import partial
from types import NoneType, SimpleNamespace
from typing import Any, Self

_DATA = (int, float, str, NoneType, tuple, frozenset, list, set, dict)


class Watched(partial[object]):
    """Rules with their parameters bound. Only plain data is watched: in globals, objects and parameters."""

    def marked(self) -> Self:
        self._marks = {
            label: (space, name, space[name], _copy(space[name])) for label, space, name in self._variables()
        }
        self._passed: dict[str, Any] = {}
        return self

    def rewind(self) -> None:
        # A cache will now grow again from nothing.
        self._passed = {label: value for label, value in self._passed.items() if not isinstance(value, dict)}
        for space, name, value, content in self._marks.values():
            space[name] = value
            # In place, because the rules may know the same object by another name.
            if isinstance(value, list | set | dict) and not _equal(value, content):
                value.clear()
                (value.extend if isinstance(value, list) else value.update)(_copy(content))

    def changes(self) -> dict[str, Any]:
        """A copy of each variable that is not as it was marked."""
        return {
            label: _copy(space[name])
            for label, space, name in self._variables()
            if label not in self._marks or not _equal(space[name], self._marks[label][3])
        }

    def smuggled(self, changes: dict[str, Any]) -> str | None:
        """After a run that ended in `then` and its repeat: a variable whose value depends on the play.

        `changes` are from before the repeat. Counters differ from those, and caches only grow.
        """
        now = self.changes()
        for label in sorted(now.keys() | self._passed.keys()):
            marked = self._marks[label][3] if label in self._marks else None
            value = now.get(label, marked)
            if _equal(value, changes.get(label, marked)):
                before = self._passed.setdefault(label, value)
                if not _equal(value, before) and not _is_cache(before, value):
                    return label
        return None

    def _variables(self) -> Iterator[tuple[str, dict[str, Any], str]]:
        module = inspect.unwrap(self.func).__globals__
        spaces = [("", module), ("the parameter ", self.keywords)]
        for name, value in module.items():
            kind = type(value)
            if (kind is SimpleNamespace or kind.__module__ == module["__name__"]) and hasattr(
                value, "__dict__"
            ):
                spaces.append((f"{name}.", vars(value)))
        for prefix, space in spaces:
            for name, value in space.items():
                if isinstance(value, _DATA) and not name.startswith("__"):
                    yield prefix + name, space, name


def _equal(one: object, other: object) -> bool:
    try:
        return one is other or bool(one == other)
    except ValueError:
        # Arrays compare item by item.
        return True


def _is_cache(before: object, after: object) -> bool:
    return isinstance(before, dict) and isinstance(after, dict) and before.items() <= after.items()


def _copy(value: Any) -> Any:
    if type(value) is list:
        return list(map(_copy, value))
    if type(value) is dict:
        return {key: _copy(item) for key, item in value.items()}
    return value.copy() if isinstance(value, list | set | dict) else value
