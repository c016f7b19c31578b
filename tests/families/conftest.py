import json
import subprocess
import sys
import time

import pytest

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"

# The team wins if it has a signal for each secret. A cell of `stuck` secrets waits while `gate` exists.
SIGNALS = """
import os, time

def rules(game, secrets=2, signals=2, note="", gate="", stuck=0):
    if secrets < 1:
        raise ValueError("there must be a secret")
    while secrets == stuck and os.path.exists(gate):
        open(os.path.join(gate, os.readlink("/proc/self")), "w").close()
        time.sleep(0.02)
    secret = game.adversary("secret", range(secrets))
    signal = game.decide("send", range(signals), secret=secret)
    return game.decide("read", range(secrets), signal=signal) == secret
"""


@pytest.fixture
def signals(tmp_path):
    path = tmp_path / "signals.py"
    path.write_text(SIGNALS)
    return path


@pytest.fixture
def gate(tmp_path):
    """Each process that waits at the gate leaves a file in it, named by its id."""
    (tmp_path / "gate").mkdir()
    return tmp_path / "gate"


@pytest.fixture
def until():
    def wait(condition):
        deadline = time.monotonic() + 90
        while not (found := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.05)
        return found

    return wait


@pytest.fixture
def start():
    """Starts `python -m ...` in the background, and ends it with the test."""
    started = []

    def launch(*arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
        started.append(subprocess.Popen([sys.executable, "-m", *map(str, arguments)], **options))
        return started[-1]

    yield launch
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def cluster(tmp_path, start, until):
    """The address of a scheduler, and its two workers by process id."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    contact = tmp_path / "scheduler.json"
    start("distributed.cli.dask_scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", contact, **quiet)
    until(lambda: contact.exists() and contact.read_text().endswith("}"))
    address = json.loads(contact.read_text())["address"]
    flags = *LOOPBACK, "--nthreads", 1, "--no-nanny", "--local-directory", tmp_path
    workers = [start("distributed.cli.dask_worker", address, *flags, **quiet) for _ in range(2)]
    return address, {worker.pid: worker for worker in workers}
