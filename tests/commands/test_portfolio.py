"""What the portfolio runs in the worker itself, and how many jobs it keeps alive."""

import os
import time

import psutil
import pytest

import synth
from synth.families.family import Direct
from synth.families.mulligan.family import MulliganFamily
from synth.runtime import child
from synth.runtime.memory import memory_limit
from synth.search import portfolio

REAL_JOBS = MulliganFamily.jobs


@pytest.fixture
def solve_with(monkeypatch):
    """Solves a deck with the jobs that a function makes of a search that wins it."""

    def solve(make):
        def jobs(family, goal):
            return make(next(job.search for job in REAL_JOBS(family, goal)[2:] if isinstance(job, Direct)))

        monkeypatch.setattr(MulliganFamily, "jobs", jobs)
        # Only a forked worker has the patches.
        monkeypatch.setattr(child, "can_fork", lambda: True)
        return synth.solve("mulligan", workers=2, time_limit=120)

    return solve


def test_inline_jobs_go_first_and_a_failed_one_stops_nothing(solve_with):
    def make(win):
        worker = os.getpid()
        return [
            Direct("forked", win),
            Direct("broken", lambda _: 1 / 0, inline=True),
            Direct("inline", lambda seed: win(seed) if os.getpid() == worker else None, inline=True),
        ]

    assert solve_with(make).solver == "inline"


def test_with_memory_for_one_job_each_has_its_turn_alone(solve_with, monkeypatch, tmp_path):
    monkeypatch.setattr(portfolio, "memory_limit", lambda: 1)
    monkeypatch.setattr(portfolio, "SHORTEST_LIFE", 0.1)

    def counting(search):
        def counted(seed):
            (tmp_path / str(len(psutil.Process().parent().children()))).touch()
            return search(seed)

        return counted

    def make(win):
        endless = [Direct(f"endless {n}", counting(lambda _: time.sleep(600))) for n in range(2)]
        return [*endless, Direct("last", counting(win))]

    assert solve_with(make).solver == "last"
    assert os.listdir(tmp_path) == ["1"]


@pytest.mark.parametrize(
    ("listing", "file"),
    [("0::/a/b", "a/memory.max"), ("5:cpu:/\n4:memory:/a/b", "memory/a/memory.limit_in_bytes")],
)
def test_a_control_groups_limit_binds_those_below_it(tmp_path, listing, file):
    texts = {
        "proc/self/cgroup": listing,
        f"sys/fs/cgroup/{file}": "4096\n",
        "sys/fs/cgroup/a/b/memory.max": "max",
    }
    for name, text in texts.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert memory_limit(tmp_path) == 4096
