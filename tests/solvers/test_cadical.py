"""CaDiCaL's proofs, whatever the environment and the disk do."""

import os
import subprocess
import sys
from itertools import combinations

import pytest

from synth.formats.cnf import Cnf
from synth.kernel.checker import check_refutation
from synth.kernel.errors import Undecided
from synth.kernel.model import Model
from synth.solvers import cadical, traces


def pigeons(holes):
    model = Model()
    seats = [[len(model.highs) + hole for hole in range(holes)]]
    seats += [[seat + pigeon * holes for seat in seats[0]] for pigeon in range(1, holes + 1)]
    for seat in range(holes * (holes + 1)):
        model.integer(("seat", seat), 1)
    for own in seats:
        model.clause(own)
    for hole in zip(*seats, strict=True):
        for pair in combinations(hole, 2):
            model.clause((), pair)
    return model


@pytest.mark.parametrize("setting", ["BINARY=0", "FRAT=1", "VERIPB=1", "IDRUP=1", "LRAT=0", "SEED=7"])
def test_the_users_settings_change_nothing_and_are_kept(monkeypatch, setting):
    model = pigeons(4)
    plain = cadical.solve(model).proof
    monkeypatch.setenv(*f"CADICAL_{setting}".split("="))
    before = dict(os.environ)
    assert cadical.solve(model).proof == plain
    assert check_refutation(Cnf(model).clauses, plain)
    assert dict(os.environ) == before


def test_a_trace_cut_anywhere_is_a_failure_or_still_a_proof(monkeypatch):
    model, failures = pigeons(3), 0
    for size in range(400):
        monkeypatch.setattr(cadical, "trimmed", lambda trace, n, size=size: traces.trimmed(trace[:size], n))
        try:
            check_refutation(Cnf(model).clauses, cadical.solve(model).proof)
        except Undecided as failure:
            failures += "cut short" in str(failure)
    assert failures > 100


def test_a_full_disk_is_named():
    script = (
        "import resource, test_cadical as t\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))\n"
        "t.cadical.solve(t.pigeons(5))"
    )
    command = [sys.executable, "-B", "-c", script]
    done = subprocess.run(command, cwd=os.path.dirname(__file__), capture_output=True, text=True, timeout=60)
    assert "cut short, as by a full disk" in done.stderr
