"""Whenever the deadline falls, the best checked answer so far is the result.

No clock decides here: time is up when the worker reaches a chosen step, at which it hangs.
"""

import time

import pytest

import synth
from synth.runtime.processes import Processes
from synth.runtime.progress import report
from synth.search import conflicts, near, portfolio, short_proofs, simple
from synth.search import solve as pipeline
from synth.search.jobs import Effort
from synth.search.solve import Request


def parcel(game, doors=3):
    door, weather = game.adversary("door", range(doors)), game.adversary("weather", ["rain", "sun", "fog"])
    word = game.decide("scout", ["ash", "elm", "fir", "oak"], door=door, weather=weather)
    return game.decide("finder", range(doors), word=word, weather=weather) == door


@pytest.fixture
def cut_short(monkeypatch, tmp_path):
    """Solves a request, with time running out at the first call of `owner.name` that meets `when`."""
    poll = Processes._poll

    def time_is_up_once_it_hangs(processes, seconds):
        for task in processes._running:
            if task.time_limit and task.progress.stage == "Hanging":
                task.time_limit = 0.001
        poll(processes, seconds)

    def solve(owner, name, when=lambda *_: True, **asked):
        original = getattr(owner, name)

        def hanging(*args, **named):
            if when(*args):
                (tmp_path / "hung").touch()
                report("Hanging")
                time.sleep(600)
            return original(*args, **named)

        monkeypatch.setattr(owner, name, hanging)
        result = pipeline.solve(Request(parcel, time_limit=600, out=tmp_path / "out", **asked))
        assert (tmp_path / "hung").exists()
        monkeypatch.undo()
        checked = synth.check(
            parcel, tmp_path / "out", parameters=asked.get("settings"), given=asked.get("given")
        )
        assert (checked.valid, checked.verdict) == (True, result.verdict)
        return result

    monkeypatch.setattr(Processes, "_poll", time_is_up_once_it_hangs)
    # A test runner's threads would otherwise mean a fresh interpreter, without the patches.
    monkeypatch.setattr("synth.runtime.processes.Processes", lambda: Processes(fork=True))
    return solve


def test_simple_keeps_the_first_strategy(cut_short):
    result = cut_short(simple.Simplest, "improve", simple=True)
    assert result.verdict == "strategy" and "cut short" in result.reason


def test_simple_keeps_each_gain(cut_short):
    result = cut_short(pipeline, "simplicity", lambda finished: finished, simple=True)
    assert "cut short" in result.reason
    assert synth.check(parcel, result, ignore=["scout.weather", "finder.weather"]).valid


def test_near_keeps_its_nearest(cut_short):
    silent = {"scout": lambda door, weather: "ash"}
    result = cut_short(near.Nearest, "_probe", lambda search, *_: search.won, near=silent)
    assert (result.verdict, result.least) == ("strategy", False)
    assert result.distance == len(result.changes) >= 6


def test_a_certificate_is_kept_while_a_shorter_one_is_sought(cut_short):
    result = cut_short(short_proofs, "shorter", settings={"doors": 5}, effort=Effort(first="proof"))
    assert result.verdict == "impossible"


def test_a_certificate_is_kept_while_a_plainer_one_is_awaited(cut_short, monkeypatch):
    run_job, entrants = portfolio.run_job, portfolio.entrants
    monkeypatch.setattr(portfolio, "entrants", lambda *args: [it for it in entrants(*args) if not it.inline])
    monkeypatch.setattr(
        portfolio, "run_job", lambda *args: time.sleep(600) if args[2].finds == "proof" else run_job(*args)
    )
    monkeypatch.setattr(portfolio, "COURTESY", 600)
    asked = {"settings": {"doors": 5}, "effort": Effort("sat")}
    result = cut_short(portfolio.Portfolio, "_take_turn", lambda it, *_: it.disproved, **asked)
    assert result.verdict == "impossible"


@pytest.mark.parametrize("named", [False, True])
def test_a_certificate_and_its_conflict_are_kept_while_fewer_rows_are_sought(cut_short, monkeypatch, named):
    hang = (
        Processes,
        "wait",
        lambda it, *_: any(task.progress.kept for task in it._running if not task.time_limit),
    )
    monkeypatch.setattr(
        conflicts, "keep", lambda conflict, keep=conflicts.keep: (keep(conflict), time.sleep(600))
    )
    result = cut_short(
        *(hang if named else (conflicts, "conflicts")), given={"scout": lambda door, weather: "ash"}
    )
    assert result.verdict == "impossible" and bool(result.conflict) == named
