import os
import re
import resource
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest
from decks import classes
from support import synth_json

from synth import solve
from synth.kernel.errors import Undecided
from synth.prose.search import Stage, advice
from synth.runtime.processes import Processes
from synth.runtime.progress import Progress
from synth.search import near, portfolio
from synth.search import solve as pipeline
from synth.search.jobs import Effort, entrants
from synth.search.solve import Request, decide
from synth.solvers import cadical, cpsat, lp
from synth.solvers.engine import GaveUp, Refuted, Solved

# Far too hard to finish while a test waits.
ENDLESS = ["casino", "--set", "rounds=13", "--set", "mulligans=4", "--solver", "sat", "--workers", "2"]


def living(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            found += [process] * (process.status() != psutil.STATUS_ZOMBIE)
    return found


def eventually(condition):
    for _ in range(1200):
        if result := condition():
            return result
        time.sleep(0.05)
    raise AssertionError("it never happened")


@pytest.fixture
def searching(tmp_path):
    command = [sys.executable, "-m", "synth", "solve", *ENDLESS, "--out", tmp_path / "out"]
    with psutil.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True
    ) as process:
        eventually(lambda: len(process.children(recursive=True)) >= 3)
        yield process
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("number", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9), (signal.SIGTERM, -15)]
)
def test_ending_the_command_leaves_no_process(searching, number, code):
    children = searching.children(recursive=True)
    (os.killpg if number == signal.SIGINT else os.kill)(searching.pid, number)
    assert b"Traceback" not in searching.communicate(timeout=60)[1]
    assert searching.returncode == code
    assert eventually(lambda: not living(children))


def test_a_killed_coordinator_is_unknown(searching):
    searching.children()[0].kill()
    assert b"Verdict: unknown" in searching.communicate(timeout=60)[0]
    assert searching.returncode == 3


def test_a_timeout_is_unknown_and_writes_nothing(tmp_path):
    result = synth_json("prove", *ENDLESS, "--time-limit", "0.5", "--out", tmp_path / "out", code=3)
    assert result["verdict"] == "unknown"
    assert not list(tmp_path.iterdir())


def out_of_memory(model):
    raise MemoryError


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (lambda model: os.kill(os.getpid(), signal.SIGKILL), "died"),
        (out_of_memory, "Memory ran out"),
        (lambda model: Refuted("99999 0 1 0\n"), "rejected"),
        (lambda model: Solved(list(model.highs)), "rejected|failed"),
    ],
)
def test_a_faulty_solver_gives_no_verdict(monkeypatch, fault, said):
    monkeypatch.setattr(cadical, "solve", lambda model, *_: fault(model))
    with pytest.raises(Undecided, match=said):
        decide(classes(2, 4), Effort("sat", workers=2))


def test_a_false_infeasible_is_not_believed(monkeypatch):
    monkeypatch.setattr(cpsat, "solve", lambda *_, **__: Refuted())
    monkeypatch.setattr(lp, "solve", lambda *_: GaveUp(""))
    assert decide(classes(2, 4), Effort("cp", workers=2)).verdict == "strategy"


def test_the_api_works_from_a_thread():
    with ThreadPoolExecutor() as pool:
        assert pool.submit(solve, "six-cards").result().verdict == "strategy"


# Five colours for six neighbours. No count refutes it, so the proof has to pass through a file.
COLOURING = """
def rules(game):
    one = game.adversary("one", range(1, 6))
    other = game.adversary("other", range(one))
    return game.decide("colour", range(5), node=one) != game.decide("colour", range(5), node=other)
"""


def test_a_full_disk_ends_the_search_and_is_told_at_once(tmp_path):
    (tmp_path / "game.py").write_text(COLOURING)
    done = subprocess.run(
        [sys.executable, "-m", "synth", "prove", tmp_path / "game.py"],
        capture_output=True,
        text=True,
        timeout=300,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16)),
    )
    assert done.returncode == 3
    assert "full disk" in done.stderr and "full disk" in done.stdout


@pytest.fixture
def slip(tmp_path):
    """A request for the strategy nearest to a winning one with one move changed."""
    solve("liar", out=tmp_path)
    header, first, *rest = (tmp_path / "name.csv").read_text().splitlines()
    wrong = first[:-1] + str((int(first[-1]) + 1) % 4)
    (tmp_path / "name.csv").write_text("\n".join([header, wrong, *rest]))
    return Request("liar", effort=Effort("sat"), near=tmp_path)


def solve_as_patched(monkeypatch, request):
    """A test runner's threads would otherwise mean a fresh interpreter, without the patches."""
    monkeypatch.setattr("synth.runtime.processes.Processes", lambda: Processes(fork=True))
    return pipeline.solve(request)


def cadical_alone(*given):
    return [job for job in entrants(*given) if job.name == "CaDiCaL"]


def test_near_is_not_charged_for_time_spent_waiting_for_a_core(monkeypatch, slip):
    run_job, asked = portfolio.run_job, slip.near / "afresh"

    def starved(part, goal, *rest):
        if goal.within is None:
            asked.touch()
        elif goal.within == 0:
            time.sleep(1.2)
        return run_job(part, goal, *rest)

    monkeypatch.setattr(portfolio, "run_job", starved)
    monkeypatch.setattr(portfolio, "entrants", cadical_alone)
    monkeypatch.setattr(near, "FIRST_BUDGET", 1.0)
    result = solve_as_patched(monkeypatch, slip)
    assert (result.distance, result.least, asked.exists()) == (1, True, False)


def test_near_says_when_it_solved_afresh(monkeypatch, slip):
    run_job = portfolio.run_job

    def only_afresh(part, goal, *rest):
        return run_job(part, goal, *rest) if goal.within is None else GaveUp("")

    monkeypatch.setattr(portfolio, "run_job", only_afresh)
    result = solve_as_patched(monkeypatch, slip)
    assert (result.verdict, result.least) == ("strategy", False)
    assert "Nothing near your tables was found" in result.reason


def test_a_timeout_names_its_stage_the_models_size_and_a_next_step(monkeypatch):
    poll = Processes._poll

    def time_is_up_once_there_is_a_model(processes, seconds):
        for task in processes._running:
            if task.time_limit and task.progress.size:
                task.time_limit = 0.001
        poll(processes, seconds)

    monkeypatch.setattr(Processes, "_poll", time_is_up_once_there_is_a_model)
    monkeypatch.setattr(cadical, "solve", lambda *_: time.sleep(600))
    monkeypatch.setattr(portfolio, "entrants", cadical_alone)
    request = Request("liar", {"items": 2, "questions": 3}, Effort("sat"), time_limit=600)
    reason = solve_as_patched(monkeypatch, request).reason
    assert re.search(r"while searching with .*CaDiCaL.* has [\d,]+ variables.*--solver auto", reason)


def test_merging_is_advised_only_to_rules_that_prevent_it():
    request, obstacle = Request("game.py"), "game.py, line 3: it uses `id`"
    assert "change the rules" in advice(request, Progress(step=Stage.EXPLORING, obstacle=obstacle))
    assert "change the rules" not in advice(request, Progress(step=Stage.EXPLORING))
    assert "merge" not in advice(request, Progress(step=Stage.SEARCHING, obstacle=obstacle))
