"""Calling a function in a process whose hash seed is 0, as the command's is.

The order of a set of strings depends on that seed, which can be fixed only as Python starts.
"""

import io
import logging
import pickle
from collections.abc import Iterable
from functools import partial
from types import ModuleType
from typing import Any

import cloudpickle

from synth.kernel.errors import InputError
from synth.runtime.pickling import Pickler, pickled
from synth.runtime.processes import Processes, Returned
from synth.runtime.progress import logger, report


def with_fixed_hashes(call: "partial[Returned]", modules: Iterable[ModuleType]) -> Returned:
    """The functions of `modules` travel as they are now, and are not imported again."""
    if show := call.keywords.get("progress"):
        call = partial(call, progress=lambda text: report(line=(0, text)))
    added = {it for it in modules if it.__name__ not in cloudpickle.list_registry_pickle_by_value()}
    for module in added:
        cloudpickle.register_pickle_by_value(module)
    try:
        payload = pickled(call, _Pickler)
    except InputError as error:
        raise InputError(
            f"{error} That process fixes the order of sets, which this code may see. "
            "There is no need for it if Python is started with PYTHONHASHSEED=0."
        ) from None
    finally:
        for module in added:
            cloudpickle.unregister_pickle_by_value(module)

    def relay(level: int, text: str) -> None:
        if level:
            logger().log(level, "%s", text)
        elif show:
            show(text)

    with Processes(fork=False, relay=relay) as processes:
        task = processes.submit(_serve, payload)
        processes.wait()
    return task.result()  # type: ignore[no-any-return]


def _pass_on(record: logging.LogRecord) -> bool:
    report(line=(record.levelno, record.getMessage()))
    return False


def _serve(payload: bytes) -> Any:
    logger().addFilter(_pass_on)
    logger().setLevel(logging.INFO)
    return _Unpickler(payload).load()()


class _Pickler(Pickler):
    """Where hashes collide, a set's order follows that of insertion. Here, that of a set with strings or
    enums is this process's accident, so such a set is rebuilt in sorted order.
    """

    def persistent_id(self, value: Any) -> object:
        if type(value) not in (set, frozenset) or not any(mark in repr(value) for mark in "'\"<"):
            return None
        # Keeping the set keeps its id unique.
        self.__dict__.setdefault("sets", []).append(value)
        return id(value), type(value), sorted(value, key=repr)


class _Unpickler(pickle.Unpickler):
    def __init__(self, payload: bytes) -> None:
        super().__init__(io.BytesIO(payload))
        self.sets: dict[int, object] = {}

    def persistent_load(self, parts: Any) -> object:
        identity, kind, members = parts
        return self.sets.setdefault(identity, kind(members))
