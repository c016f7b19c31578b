"""Calling a function in a process whose hash seed is 0, as the command's is.

The order of a set of strings depends on that seed, which can be fixed only as Python starts.
"""

import io
import logging
import pickle
from collections.abc import Callable, Iterable
from functools import partial
from types import ModuleType
from typing import Any

import cloudpickle

from synth.runtime import progress
from synth.runtime.child import pickled
from synth.runtime.executor import Returned
from synth.runtime.processes import Processes


def with_fixed_hashes(
    call: "partial[Returned]", modules: Iterable[ModuleType], show: Callable[[str], None] | None
) -> Returned:
    """The functions of `modules` travel as they are now, and are not imported again."""
    added = {it for it in modules if it.__name__ not in cloudpickle.list_registry_pickle_by_value()}
    for module in added:
        cloudpickle.register_pickle_by_value(module)
    try:
        payload = pickled(call, _dumps)
    finally:
        for module in added:
            cloudpickle.unregister_pickle_by_value(module)

    def relay(level: int, text: str) -> None:
        if level:
            progress.logger().log(level, "%s", text)
        elif show:
            show(text)

    with Processes(fork=False, relay=relay) as processes:
        task = processes.submit(_serve, payload)
        processes.wait()
    return task.result()  # type: ignore[no-any-return]


def shown(text: str) -> None:
    """Stands in for the caller's `progress`."""
    progress.relay(0, text)


class _Relay(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        progress.relay(record.levelno, record.getMessage())


def _serve(payload: bytes) -> Any:
    progress.logger().addHandler(_Relay())
    progress.logger().setLevel(logging.INFO)
    return _Unpickler(payload).load()()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Where hashes collide, a set's order follows that of insertion. So each is rebuilt in sorted order."""

    def persistent_id(self, value: Any) -> object:
        if type(value) not in (set, frozenset):
            return None
        # Keeping the set keeps its id unique.
        vars(self).setdefault("sets", []).append(value)
        return id(value), type(value), sorted(value, key=repr)


class _Unpickler(pickle.Unpickler):
    def __init__(self, payload: bytes) -> None:
        super().__init__(io.BytesIO(payload))
        self.sets: dict[int, object] = {}

    def persistent_load(self, parts: Any) -> object:
        identity, kind, members = parts
        return self.sets.setdefault(identity, kind(members))


def _dumps(call: object) -> bytes:
    _Pickler(stream := io.BytesIO()).dump(call)
    return stream.getvalue()
