import asyncio
import json
import os
import signal
import socket
import sys

import psutil
import pytest
from support import synth

from synth import api
from synth.kernel.errors import InputError
from synth.runtime.cluster import Cluster
from synth.runtime.processes import Died
from synth.search.jobs import Effort
from synth.studies.batch import checked_reply, run_on_cluster
from synth.studies.instances import Instance as Cell


def test_a_sweep_outlives_a_worker_and_ctrl_c_frees_the_rest(cluster, signals, gate, tmp_path, start, until):
    address, workers = cluster
    settings = "--set", "secrets=1..3", "--set", "stuck=3", "--set", f"gate={gate}"
    command = "sweep", signals, *settings, "--scheduler", address, "--out", tmp_path / "out", "--json"

    def waiting():
        return {int(path.name) for path in gate.iterdir()}

    running = start("synth", *command)
    (first,) = until(waiting)
    until(lambda: len(list(tmp_path.glob("out/cells/*/result.json"))))
    running.send_signal(signal.SIGINT)
    assert running.wait() == 130
    until(lambda: not psutil.pid_exists(first))

    running = start("synth", *command)
    (second,) = until(lambda: waiting() - {first})
    workers[psutil.Process(second).ppid()].kill()
    until(lambda: waiting() - {first, second})
    gate.rename(tmp_path / "opened")
    output, errors = running.communicate()
    assert (running.returncode, errors) == (0, "")
    cells = json.loads(output)["cells"]
    assert [cell["verdict"] for cell in cells] == ["strategy", "strategy", "impossible"]
    assert any(cell["reused"] for cell in cells)
    synth("check", signals, cells[2]["folder"], "--set", "secrets=3")


def test_a_notebook_sends_its_own_functions_and_hears_of_a_dead_child(cluster):
    async def cell():
        with Cluster(cluster[0]) as executor:
            square = executor.submit(lambda number: number**2, 7)
            dying = executor.submit(lambda: os._exit(1))
            assert set(executor.as_completed()) == {square, dying}
        return square.result(), type(dying.error)

    assert asyncio.run(cell()) == (49, Died)


def test_a_workers_word_counts_for_nothing(signals):
    files = dict(api.solve(signals).files)

    def verdict(secrets, files):
        reply = {"verdict": "impossible", "reason": "Trust me.", "solver": "", "seconds": 0, "files": files}
        return checked_reply(Cell("cell", str(signals), {"secrets": secrets}), reply, 0).verdict

    assert verdict(2, files) == "strategy"
    assert verdict(2, {}) == "unknown"
    assert verdict(3, files) == "unknown"
    assert verdict(2, {**files, "notes/extra.csv": b""}) == "unknown"


@pytest.mark.parametrize("listening", [False, True])
def test_a_closed_or_silent_port_is_named(monkeypatch, listening):
    monkeypatch.setattr("synth.runtime.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if listening:
            held.listen()
        address = f"tcp://127.0.0.1:{held.getsockname()[1]}"
        with pytest.raises(InputError, match=f"Cannot reach a Dask scheduler at {address}"):
            next(run_on_cluster([], Effort(), 1, print, address))


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"mulligan-synth\[dask\]"):
        next(run_on_cluster([], Effort(), 1, print, ""))


@pytest.mark.parametrize("address", ["", "tpc://127.0.0.1:1", "127.0.0.1:port", "127.0.0.1:99999"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(InputError, match="is no address"):
        next(run_on_cluster([], Effort(), 1, print, address))
