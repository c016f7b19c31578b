"""Spreading a check over every core."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from synth.runtime.progress import Log, Progress, report

Item = TypeVar("Item")
Value = TypeVar("Value")
# Enough that the cores finish together, and few enough that starting their processes costs little.
BATCHES_PER_CORE = 100
CHECKING = "Checking the cases"


def spread(function: Callable[[Item], Value], items: Sequence[Item], cores: int = 0) -> Iterator[Value]:
    """The values come in order, so that the caller may stop at the first that is bad."""
    from synth.runtime.child import can_fork, in_worker
    from synth.runtime.processes import Processes, core_count

    cores, log = cores or core_count(), Log()
    size = 1 + len(items) // (cores * (BATCHES_PER_CORE if can_fork() else 4))
    batches = [map(function, items[at : at + size]) for at in range(0, len(items), size)]
    with Processes(cores) as processes:
        tasks = [processes.submit(list[Value], batch, retries=1) for batch in batches]
        ended = set[object]()
        for task in tasks:
            while task not in ended:
                report(CHECKING, finished=(share := len(ended) / len(tasks)))
                if not in_worker():
                    log.note(Progress(CHECKING, finished=share))
                ended.add(processes.wait())
            yield from task.result()


def in_shares(function: Callable[[int, int], Value], most: int) -> list[Value]:
    """Calls `function(share, shares)` for each share, with one on each core, or at `most` so many."""
    from synth.runtime.child import can_fork
    from synth.runtime.processes import Processes, core_count

    if (shares := min(core_count(), most)) < 2 or not can_fork():
        return [function(0, 1)]
    with Processes(shares - 1, fork=True) as processes:
        tasks = [processes.submit(function, share, shares) for share in range(1, shares)]
        first = function(0, shares)
        for task in processes.as_completed():
            task.result()
    return [first, *(task.value for task in tasks)]
