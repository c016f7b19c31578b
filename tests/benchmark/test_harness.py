"""The benchmark stops what it starts, and says no more than it measured."""

import json
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
from support import ROOT

from results.benchmark import cases, page, running
from results.benchmark.figures import Figures, Sample, Timing
from results.benchmark.measuring import Limits, measure
from results.benchmark.targets import judge

TINY = "hats-line mistakes=1"


def timing(outcome, *seconds, run="now", megabytes=100):
    samples = [Sample(outcome=outcome, seconds=each, megabytes=megabytes) for each in seconds]
    return Timing(run=run, samples=samples)


def judged(figures, words):
    [judgement] = [judgement for target, judgement in judge(figures).items() if words in target]
    return judgement


def benchmark(*arguments):
    command = [sys.executable, "-m", "results.benchmark", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)


def test_a_timeout_kills_the_children_too():
    done = measure(["sh", "-c", "sleep 600 & echo $!; wait"], Limits(1))
    assert done.stopped == "timeout"
    with suppress(psutil.NoSuchProcess):
        child = psutil.Process(int(done.output))
        with suppress(psutil.TimeoutExpired):
            child.wait(0.5)
        assert child.status() == psutil.STATUS_ZOMBIE


def test_memory_is_summed_over_the_tree_and_capped():
    program = "import os, time; os.fork(); held = b'x' * 60_000_000; time.sleep(600)"
    done = measure([sys.executable, "-c", program], Limits(60, megabytes=100))
    assert done.stopped == "memory"
    assert done.megabytes > 100


def test_the_address_cap_reaches_the_process():
    assert measure(["sh", "-c", "ulimit -v"], Limits(60, address_megabytes=2048)).output == "2097152\n"


def test_a_crashed_peer_is_a_failure_and_no_bound():
    with pytest.raises(running.Failure, match="PySAT exited with 1"):
        running.run_peer("PySAT", cases.Contest("hats", ("graph=star",)), 60)


def test_a_stopped_peer_skips_larger_cases_unless_they_have_a_target(monkeypatch):
    monkeypatch.setattr(running, "run_synth", lambda *_: {"synth": timing("strategy", 1).samples[0]})
    monkeypatch.setattr(
        running, "run_peer", lambda _, __, seconds, seed: timing("timeout", seconds).samples[0]
    )
    runner = running.Runner("now", ["clingo"], timeout_scale=0.5)
    given = [[sample.seconds for sample in runner.time(case)["clingo"].samples] for case in cases.CASINO[:5]]
    assert given == [[0.525], [0.525], [5.25], [], []]


def test_a_lead_is_over_the_best_peer_and_a_bound_never_misses():
    timings = {"synth": timing("strategy", 1, 2, 9), **dict.fromkeys(cases.PEERS, timing("timeout", 30))}
    figures = Figures(cases={"standard-52": timings})
    assert judged(figures, "`standard-52`: at least") == ("> 15.0×", "met")
    figures.cases["standard-52"]["PySAT"] = timing("memory", 10)
    assert judged(figures, "`standard-52`: at least").result.startswith("not shown")
    figures.cases["standard-52"]["CP-SAT"] = timing("strategy", 8, run="before")
    assert judged(figures, "`standard-52`: at least") == ("4.0× †", "**missed**")
    assert [page.row(figures, cases.STANDARD)[program] for program in timings] == [
        "2.00 s, 100 MB",
        "> 30.0 s, 100 MB, **> 15.0×**",
        "> 10.0 s, out of memory, **> 5.0×**",
        "8.00 s, 100 MB, **4.0× †**",
    ]


def test_a_target_needs_an_answer_on_every_case():
    figures = Figures(cases={case.name: {"synth": timing("impossible", 1)} for case in cases.EVERYTHING})
    assert judged(figures, "Each deck").result == "met"
    del figures.cases["deck 8"]
    assert judged(figures, "Each deck").result == "not measured"
    figures.cases["deck 3+4"]["synth"] = timing("unknown", 1)
    assert judged(figures, "Each deck") == ("`deck 3+4`: unknown", "**missed**")


@pytest.mark.parametrize(("megabytes", "result"), [(900, "met"), (1100, "**missed**")])
def test_memory_is_held_to_tenfold_growth(megabytes, result):
    figures = Figures()
    for (small, large), program in cases.TENFOLD:
        figures.cases.setdefault(small.name, {})[program] = timing("done", 1)
        figures.cases.setdefault(large.name, {})[program] = timing("done", 9)
    figures.cases[cases.SCALING[1].name]["check"] = timing("done", 9, megabytes=megabytes)
    assert judged(figures, "Memory grows").result == result


def test_a_verdict_is_held_to_the_known_answer():
    running.require_agreement(cases.CHENEY, {"synth": timing("timeout", 30), "PySAT": timing("strategy", 5)})
    with pytest.raises(running.Failure, match="the known answer"):
        running.require_agreement(cases.CHENEY, {"synth": timing("impossible", 1)})


def test_the_page_counts_the_rungs_and_says_where_a_peer_is_quicker():
    timings = [
        {"synth": timing(rung.verdict, 2), "baseline": timing(rung.verdict, 8), "PySAT": timing("timeout", 3)}
        for rung in cases.LADDER
    ]
    timings[0]["PySAT"] = timing("strategy", 1)
    timings[1] |= {"synth": timing("refused", 1), "PySAT": timing("impossible", 9)}
    figures = Figures(cases={rung.name: each for rung, each in zip(cases.LADDER, timings, strict=True)})
    count = len(cases.LADDER)
    assert judged(figures, "rungs decided") == (f"{count - 1} of {count} decided", "**missed**")
    assert judged(figures, "twice PySAT") == ("< 0.67 times", "met")
    # The refused rung counts as 30 s, however soon it was refused.
    assert judged(figures, "geometric").reached.startswith(f"{4 / 15 ** (1 / 50):.2f}×")
    assert judged(figures, "No rung") == (f"0.27× as quick at least (`{cases.LADDER[1].name}`)", "**missed**")
    assert f"| PySAT | 2 of {count} cases |" in page.page(figures)


def test_phases_add_up_each_stage():
    stages = "11 READING\n12 EXPLORING\n14 BUILDING\n17 SEARCHING\n21 BUILDING\n22 REPLAYING\n29 \n"
    assert running.phases(stages, 10, 30) == [3, 2, 4, 4, 7]


def test_the_command_writes_its_page_and_fails_on_a_disagreement(tmp_path):
    done = benchmark("--only", TINY, "--out", tmp_path, "--timeout-scale", 20, "--against", ROOT)
    assert done.returncode == 0, done.stderr
    stored = tmp_path / "figures.json"
    figures = json.loads(stored.read_text())
    outcomes = {name: timing["samples"][0]["outcome"] for name, timing in figures["cases"][TINY].items()}
    assert outcomes == dict.fromkeys(["synth", "baseline", *cases.PEERS], "strategy")
    sample = figures["cases"][TINY]["synth"]["samples"][0]
    assert sum(sample["phases"]) == pytest.approx(sample["seconds"], abs=0.01) and sample["phases"][0] > 0
    assert f"| `{TINY}` | strategy |" in (tmp_path / "README.md").read_text(encoding="utf-8")

    assert benchmark("--only", TINY, "--out", tmp_path, "--resume", "--synth-only").returncode == 0
    assert json.loads(stored.read_text()) == figures

    winner = figures["cases"][TINY]["synth"]["samples"][0]["engine"]
    done = benchmark("--out", tmp_path, "--without", winner)
    _, _, stored_cell, without, _ = done.stdout.splitlines()[-1].split("|")
    assert f"strategy, {winner}," in stored_cell and "strategy" in without and f" {winner}," not in without
    assert json.loads(stored.read_text()) == figures

    figures["cases"][TINY]["clingo"]["samples"][0]["outcome"] = "impossible"
    stored.write_text(json.dumps(figures))
    done = benchmark("--only", TINY, "--out", tmp_path, "--synth-only")
    assert done.returncode == 1
    assert "the verdicts disagree" in done.stderr
    assert json.loads(stored.read_text()) == figures


def test_a_peer_that_was_not_run_has_a_cell():
    case = cases.THIRTEEN
    figures = Figures(cases={case.name: {"synth": timing("strategy", 1), "PySAT": timing("timeout")}})
    assert page.row(figures, case)["PySAT"] == "not run"
