import ctypes
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import get_context

import psutil
import pytest
from support import ROOT

import synth
from synth.kernel.errors import InputError
from synth.runtime import child
from synth.runtime.deadline import Deadline
from synth.runtime.processes import TICK, Died, Processes, TimeUp, supervise
from synth.runtime.progress import ModelSize, report


def test_tasks_stream_through_few_slots_and_may_add_more():
    leaves = []
    with Processes(2, fork=True) as processes:
        processes.submit(str, "")
        for task in processes.as_completed():
            cube = task.result()
            if len(cube) == 4:
                leaves.append(cube)
                continue
            for side in "01":
                processes.submit(str, cube + side)
    assert sorted(leaves) == [f"{number:04b}" for number in range(16)]


@pytest.mark.parametrize("retries", [1, 2])
def test_a_task_whose_worker_dies_is_run_again(tmp_path, retries):
    def third_time_lucky():
        (tmp_path / str(os.getpid())).touch()
        return "done" if len(list(tmp_path.iterdir())) == 3 else os.kill(os.getpid(), signal.SIGKILL)

    with Processes(fork=True) as processes:
        task = processes.submit(third_time_lucky, retries=retries)
        assert list(processes.as_completed()) == [task]
    assert task.value == "done" if retries == 2 else isinstance(task.error, Died)


def test_the_best_so_far_outlives_its_worker_and_a_timeout_says_how_far_it_got():
    def improve():
        report("Climbing", size=ModelSize(1200, 1), kept={"odds": 1})
        report(finished=0.25, kept={"odds": 2})
        time.sleep(600)

    with Processes(fork=True) as processes:
        task = processes.submit(improve)
        while not task.progress.finished:
            processes.wait(Deadline.after(TICK))
        task.time_limit = 0.01
        processes.wait()
    assert task.progress.kept == {"odds": 2}
    with pytest.raises(TimeUp, match=r"while climbing, 25.0% finished. The model has 1,200 variables and 1 "):
        task.result()


def test_off_linux_a_killed_parent_leaves_no_child_suspended_or_in_a_solver():
    def in_a_solver():
        report("Solving")
        # Like a solver's call, this holds the interpreter's lock.
        ctypes.PyDLL(None).sleep(600)

    def parent():
        child.LINUX = False
        processes = Processes(2)
        tasks = [processes.submit(in_a_solver) for _ in range(2)]
        while not all(task.progress.stage for task in tasks):
            processes.wait(Deadline.after(TICK))
        processes.pause(tasks[0])
        report(kept=[os.getpid(), *(each.pid for each in psutil.Process().children(recursive=True))])
        processes.wait()

    with Processes(fork=True) as processes:
        task = processes.submit(parent)
        while not task.progress.kept:
            assert not processes.wait(Deadline.after(TICK)), task.error
        killed, *left = map(psutil.Process, task.progress.kept)
        assert len(left) == 4
        killed.kill()
        assert isinstance(processes.wait().error, Died)

    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    patience = Deadline.after(60)
    while not all(map(ended, left)) and not patience.passed:
        time.sleep(0.02)
    survivors = [process for process in left if not ended(process)]
    for process in survivors:
        process.kill()
    assert not survivors


UNGUARDED = """
import threading, synth
print("once")
threading.Thread(target=threading.Event().wait, daemon=True).start()

def rules(game, colours=2):
    hat = game.adversary("hat", range(colours))
    return game.decide("guess", range(colours), hat=hat) == hat

print(synth.solve(rules, parameters={"colours": 3}).plays)
"""


def test_a_threaded_script_needs_no_main_guard(tmp_path):
    (tmp_path / "script.py").write_text(UNGUARDED)
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, env=environment)
    assert (done.stdout, done.stderr) == (b"once\n3\n", b"")


def test_a_pools_worker_can_search():
    with get_context("fork").Pool(1) as pool:
        assert pool.apply(synth.solve, ["hats"]).verdict != "unknown"


def test_what_cannot_be_sent_is_named():
    with ThreadPoolExecutor() as pool, pytest.raises(InputError, match=r"cannot be sent.*generator"):
        pool.submit(supervise, print, (n for n in range(3))).result()
