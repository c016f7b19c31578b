"""Cube and conquer: stored leaves, `work=` and `scheduler=`, with budgets so small that small games split."""

import errno
import gzip
import json
import logging
import shutil
import signal
from pathlib import Path

import psutil
import pytest

import synth
from synth import api
from synth.formats.work import reserved
from synth.kernel.errors import InputError, Undecided
from synth.kernel.model import Model
from synth.prose.search import Stage, advice
from synth.runtime import progress
from synth.search import cube_and_conquer
from synth.search.solve import Request
from synth.solvers import cadical

FIXTURES = Path(__file__).parents[1] / "fixtures" / "release-2"
ROW = FIXTURES / "stored-leaves" / "row.py"
PROOF, WORK = ROW.parent / "result", ROW.parent / "work"
# A command whose cubes are small, and wait while the file `gate` exists once some have been refuted.
IMPATIENT = """
import os, runpy, time
from synth.formats.work import Work
from synth.search import cube_and_conquer

cube_and_conquer.FIRST_TURN, cube_and_conquer.CONFLICTS, cube_and_conquer.BATCH = 0, 5, 1
cube_and_conquer.PATIENCE = {"proof": float("inf")}
keep = Work.keep

def slowly(self, name, piece):
    keep(self, name, piece)
    while isinstance(piece, bytes) and os.path.exists("gate"):
        time.sleep(0.02)

Work.keep = slowly
runpy.run_module("synth", run_name="__main__")
"""


@pytest.fixture(autouse=True)
def small_cubes(monkeypatch):
    monkeypatch.setattr("synth.runtime.child.can_fork", lambda: True)
    monkeypatch.setattr(cube_and_conquer, "FIRST_TURN", 0)
    monkeypatch.setattr(cube_and_conquer, "PATIENCE", {"proof": 1e12, "strategy": 1e12})
    monkeypatch.setattr(cube_and_conquer, "CONFLICTS", 5)
    monkeypatch.setattr("synth.search.short_proofs.shorter", lambda *_: None)


def leaves(folder):
    return sorted(folder.glob("leaves/*"))


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in leaves(folder)}


def test_a_proof_in_stored_leaves_is_written_checked_explained_and_exported(tmp_path):
    result = synth.prove(ROW, work=tmp_path / "work", out=tmp_path / "out")
    assert (result.verdict, result.solver) == ("impossible", "cube and conquer")
    shutil.rmtree(tmp_path / "work")
    assert len(leaves(tmp_path / "out")) > 3
    assert synth.check(ROW, result).valid
    assert synth.check(ROW, tmp_path / "out").reason == result.reason
    assert synth.explain(ROW, tmp_path / "out").valid
    api.export(ROW, tmp_path / "out", format="lrat", out=tmp_path / "proof.lrat")
    assert (tmp_path / "proof.lrat").read_text().splitlines()[-1].split()[1] == "0"


@pytest.mark.parametrize(
    ("game", "parameters", "verdict"),
    [
        (ROW, {"colours": 2}, "strategy"),
        ("casino", {"rounds": 4, "mulligans": 2}, "strategy"),
        ("casino", {"rounds": 4, "mulligans": 1}, "impossible"),
        ("six-cards", {"rounds": 2}, "strategy"),
    ],
)
def test_cubes_give_either_verdict(tmp_path, game, parameters, verdict):
    result = synth.solve(game, parameters=parameters, work=tmp_path)
    assert (result.verdict, result.solver) == (verdict, "cube and conquer")
    assert synth.check(game, result, parameters=parameters).valid


def test_an_easy_game_or_one_without_a_model_is_left_to_the_portfolio(tmp_path, monkeypatch):
    assert synth.solve("casino", parameters={"rounds": 30, "mulligans": 15}, work=tmp_path / "a").rows
    monkeypatch.setattr(cube_and_conquer, "FIRST_TURN", 60)
    assert synth.solve(ROW, parameters={"colours": 2}, work=tmp_path / "b").verdict == "strategy"
    assert [path.name for path in (tmp_path / "b").iterdir()] == ["work.json"]


def swap(first, second):
    data = first.read_bytes()
    first.write_bytes(second.read_bytes())
    second.write_bytes(data)


def link(first, _):
    first.symlink_to(first.rename(first.parents[2] / "elsewhere"))


def escape(first, _):
    proof, name = first.parents[1] / "proof.txt", first.name.partition(".")[0]
    proof.write_text(proof.read_text().replace(name, f"../leaves/{name}"))


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda first, _: None, "cases shows it"),
        (lambda first, _: first.unlink(), "missing"),
        (link, "missing"),
        (swap, "does not hold"),
        (escape, "still open"),
        (lambda first, _: first.write_bytes(first.read_bytes()[:-1]), "cut short"),
        (lambda first, _: first.write_bytes(first.read_bytes() * 2), "after its end"),
        (lambda first, _: first.write_bytes(b"no gzip"), "damaged"),
        (lambda first, _: first.write_bytes(gzip.compress(b" " * 10**6)), "the limit"),
    ],
)
def test_the_stored_proof_checks_unless_a_leaf_is_damaged(tmp_path, monkeypatch, damage, reason):
    monkeypatch.setattr("synth.kernel.checker.MAX_LEAF_BYTES", 10**5)
    folder = shutil.copytree(PROOF, tmp_path / "proof")
    damage(*sorted(leaves(folder), key=lambda path: -path.stat().st_size)[:2])
    check = synth.check(ROW, folder)
    assert reason in check.reason
    assert check.valid == (reason == "cases shows it")


def test_leaves_prove_nothing_about_a_game_that_can_be_won():
    assert not synth.check(ROW, PROOF, parameters={"colours": 2}).valid


def test_stored_work_is_checked_and_only_its_bad_pieces_are_done_again(tmp_path):
    work = shutil.copytree(WORK, tmp_path / "work")
    largest, other, *_ = sorted(leaves(work), key=lambda path: -path.stat().st_size)
    largest.write_bytes(gzip.compress(b"99999 0 1 0\n"))
    other.unlink()
    good = {path: stamp for path, stamp in stamps(work).items() if path != largest}
    result = synth.prove(ROW, work=work)
    assert synth.check(ROW, result).valid
    assert good.items() < stamps(work).items()
    assert all(f"leaves/{path.name}" in result.files for path in good)


def test_a_folder_that_is_not_this_searchs_is_left_alone(tmp_path):
    work = shutil.copytree(WORK, tmp_path / "work")
    before = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}
    for keywords, message in [
        ({"work": work, "parameters": {"colours": 2}}, "another game"),
        ({"work": work, "ignore": ["guess1.left"]}, "another --given or --ignore"),
        ({"work": tmp_path}, "is not empty"),
        ({"work": work / "work.json"}, "is a file"),
        ({"work": work, "out": work}, "must lie outside"),
        ({"work": work, "solver": "cp"}, "cannot be used with --solver cp"),
        ({"scheduler": "nowhere:port"}, "is no address"),
    ]:
        with pytest.raises(InputError, match=message):
            synth.prove(ROW, **keywords)
    with reserved(work), pytest.raises(InputError, match="Another search is using"):
        synth.prove(ROW, work=work)
    assert before == {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}


def test_a_full_disk_loses_no_leaf(tmp_path, monkeypatch):
    def write(path, data, write=Path.write_bytes):
        if len(leaves(tmp_path)) == 2:
            write(path, data[:1])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    with monkeypatch.context() as full, pytest.raises(InputError, match=r"No space left.*cases are kept"):
        full.setattr(Path, "write_bytes", write)
        synth.prove(ROW, work=tmp_path)
    kept = stamps(tmp_path)
    assert synth.prove(ROW, work=tmp_path).verdict == "impossible"
    assert len(kept) == 2 and kept.items() < stamps(tmp_path).items()


def test_a_search_outlasts_ctrl_c_and_a_kill(tmp_path, start, until):
    (tmp_path / "impatient.py").write_text(IMPATIENT)
    (tmp_path / "gate").touch()
    work = tmp_path / "work"
    command = "impatient", "prove", ROW, "--work", work, "--solver", "sat", "--json"
    for done, (stop, code) in enumerate([(signal.SIGINT, 130), (signal.SIGKILL, -9)]):
        running = start(*command, cwd=tmp_path)
        until(lambda done=done: len(leaves(work)) > done)
        running.send_signal(stop)
        running.communicate()
        assert running.returncode == code
    kept = stamps(work)
    (tmp_path / "gate").unlink()
    assert json.loads(start(*command, cwd=tmp_path).communicate()[0])["verdict"] == "impossible"
    assert kept.items() < stamps(work).items()


def test_a_timeout_says_how_to_go_on():
    reached = progress.Progress(step=Stage.SEARCHING, size=progress.ModelSize(1, 1))
    assert "With --work DIR" in advice(Request(ROW), reached)
    assert "--given" not in advice(Request("casino"), progress.Progress(step=Stage.SEARCHING))
    assert "--work" not in advice(Request(ROW, near="published"), reached)
    assert "same command" in advice(Request(ROW, work=WORK), progress.Progress(step=Stage.SOLVING_CASES))


def test_a_cluster_outlives_a_worker(cluster, tmp_path, monkeypatch):
    address, workers = cluster
    keep = cube_and_conquer.Work.keep

    def killing(work, name, piece):
        """Ends a worker in the middle of a task."""
        keep(work, name, piece)
        for pid in workers:
            if not (tmp_path / "killed").exists() and psutil.Process(pid).children():
                (tmp_path / "killed").touch()
                psutil.Process(pid).kill()

    monkeypatch.setattr(cube_and_conquer.Work, "keep", killing)
    result = synth.prove(ROW, scheduler=address)
    assert (result.verdict, result.solver) == ("impossible", "cube and conquer")
    assert sorted(worker.poll() or 0 for worker in workers.values()) == [-9, 0]
    assert synth.check(ROW, result).valid
    folder = result.files.folder
    del result
    assert not folder.exists()


def test_a_hidden_trace_is_bounded(monkeypatch):
    monkeypatch.setattr(cadical, "STRETCH", 500)
    monkeypatch.setattr(cadical, "MAX_TRACE_BYTES", 1000)
    model = Model()
    pigeons = [[model.integer(("in", pigeon, hole), 1) for hole in range(11)] for pigeon in range(12)]
    for holes in pigeons:
        model.at_most(1, sum(holes))
    for hole in zip(*pigeons, strict=True):
        model.at_most(sum(hole), 1)
    with pytest.raises(Undecided, match="--work DIR"):
        cadical.solve(model)


def test_a_log_gets_occasional_lines(monkeypatch, caplog):
    caplog.set_level(logging.INFO, "synth")
    log = progress.Log()
    for _ in range(3600):
        log.began -= 1
        log.note(progress.Progress("Solving the cases", finished=0.25))
    assert caplog.messages[0] == "Solving the cases, 25.0% finished (5 s)"
    assert 55 < len(caplog.messages) < 80
