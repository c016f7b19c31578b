"""How much memory there is, and how much a process holds, in bytes."""

import os
import sys
from contextlib import suppress
from pathlib import Path

# Under /sys/fs/cgroup, the folder and the file of each version of control groups.
_LIMITS = (("", "memory.max"), ("memory", "memory.limit_in_bytes"))


def memory_limit(root: Path = Path("/")) -> int:
    """The least of the machine's memory, `ulimit -v`, and the limits of our control groups."""
    import resource

    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    limits.append(resource.getrlimit(resource.RLIMIT_AS)[0])
    with suppress(OSError):
        for group in {
            Path(it.split(":", 2)[2]) for it in (root / "proc/self/cgroup").read_text().splitlines()
        }:
            for folder, name in _LIMITS:
                for each in (group, *group.parents):
                    with suppress(OSError, ValueError):
                        limits.append(int(Path(root, f"sys/fs/cgroup/{folder}/{each}", name).read_text()))
    return min(limit for limit in limits if limit > 0)


def free_memory() -> int:
    import psutil

    return psutil.virtual_memory().available


def own_peak() -> int:
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def private_memory(pid: int) -> int:
    """What ending that process would free; 0 if that cannot be told."""
    import psutil

    with suppress(psutil.Error):
        return psutil.Process(pid).memory_full_info().uss
    return 0
