import csv
import json
import shutil
import signal
from xml.etree import ElementTree

import psutil
import pytest
from support import synth, synth_json


def verdicts(answer):
    return [cell["verdict"] for cell in answer["cells"]]


def table(out):
    return list(csv.DictReader((out / "sweep.csv").read_text().splitlines()))


def test_decks_get_their_known_verdicts_and_a_result_each(tmp_path):
    shown = synth("sweep", "six-cards", "--set", "deck.classes=2x2..3,[2,4]", "--out", tmp_path).stdout
    assert "      2  3  4\n  2+  .  .  #\n  3+     .\n" in shown
    rows = {row["deck.classes"]: row for row in table(tmp_path)}
    assert [deck for deck, row in rows.items() if row["verdict"] != "impossible"] == ["2+4"]
    synth("check", "six-cards", tmp_path / rows["3+3"]["folder"], "--set", "deck.classes=[3,3]")
    synth("check", "six-cards", tmp_path / rows["2+4"]["folder"])
    picture = ElementTree.parse(tmp_path / "sweep.svg")
    assert [path.get("d").count("M") for path in picture.findall(".//{*}path")] == [1]


def test_stored_cells_are_reused_only_if_they_pass_for_this_game(signals, tmp_path):
    out = tmp_path / "out"
    command = "sweep", signals, "--set", "secrets=1..5", "--out", out
    expected = ["strategy"] * 2 + ["impossible"] * 3
    assert verdicts(synth_json(*command)) == expected
    edited = "secret,move\n0,0\n1,0\n"
    (out / "cells/secrets=2/send.csv").write_text(edited)
    record = out / "cells/secrets=3/result.json"
    record.write_text(json.dumps({**json.loads(record.read_text()), "verdict": "strategy"}))
    next((out / "cells/secrets=4").glob("proof.*")).write_text("")

    again = synth_json(*command)
    assert verdicts(again) == expected
    assert [cell["reused"] for cell in again["cells"]] == [True, False, False, False, True]
    assert (out / "cells/secrets=2.rejected-1/send.csv").read_text() == edited

    signals.write_text(signals.read_text().replace("signals=2", "signals=3"))
    changed = synth_json(*command)
    assert verdicts(changed) == ["strategy"] * 3 + ["impossible"] * 2
    assert not any(cell["reused"] for cell in changed["cells"])


def test_a_cell_past_its_limit_is_unknown(signals, gate, tmp_path):
    settings = "--set", "secrets=1", "--set", "stuck=1", "--set", f"gate={gate}"
    answer = synth_json("sweep", signals, *settings, "--time-limit", 0.2, "--out", tmp_path / "out", code=3)
    assert [(cell["verdict"], cell["folder"]) for cell in answer["cells"]] == [("unknown", None)]
    assert "time limit" in table(tmp_path / "out")[0]["reason"]


def test_bad_parameters_are_no_verdict_and_text_stays_text(signals, tmp_path):
    out = tmp_path / "out"
    synth("sweep", signals, "--set", "secrets=0..1", "--set", "note==1+1,<b>&", "--out", out, code=2)
    rows = table(out)
    assert [row["verdict"] for row in rows] == ["error", "error", "strategy", "strategy"]
    assert "there must be a secret" in rows[0]["reason"] and not rows[0]["folder"]
    assert rows[0]["note"] == "'=1+1'"
    assert "<b>&" in ElementTree.parse(out / "sweep.svg").getroot().itertext()


def test_a_misspelt_parameter_writes_nothing(tmp_path):
    done = synth("sweep", "mulligan", "--set", "round=2..3", "--out", tmp_path / "out", code=2)
    assert "Did you mean rounds?" in done.stderr and not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("name", "text"), [("sweep.csv", "mine"), ("result.json", '{"format":1,"files":{}}')]
)
def test_other_files_are_refused_before_any_work(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    synth("sweep", "mulligan", "--set", "rounds=1", "--out", tmp_path, code=2)
    assert [path.read_text() for path in tmp_path.iterdir()] == [text]


def test_an_interrupted_sweep_leaves_no_process_and_resumes(signals, gate, tmp_path, start, until):
    out = tmp_path / "out"
    settings = "--set", "secrets=1..3", "--set", "stuck=2", "--set", f"gate={gate}"
    command = "sweep", signals, *settings, "--workers", 1, "--out", out
    running = start("synth", *command)
    waiting = until(lambda: [int(path.name) for path in gate.iterdir()])
    running.send_signal(signal.SIGINT)
    assert running.wait() == 130
    assert not any(map(psutil.pid_exists, waiting))
    assert [row["verdict"] for row in table(out)] == ["strategy", "unknown", "unknown"]

    shutil.rmtree(gate)
    resumed = synth_json(*command)
    assert verdicts(resumed) == ["strategy", "strategy", "impossible"]
    assert [cell["reused"] for cell in resumed["cells"]] == [True, False, False]


def test_a_sweep_is_no_single_result(tmp_path):
    sweep = "sweep", "casino", "--set", "rounds=2..3", "--out", tmp_path
    synth(*sweep)
    assert "holds a sweep" in synth("solve", "casino", "--out", tmp_path, code=2).stderr
    assert "under cells" in synth("check", "casino", tmp_path, code=2).stderr
    (tmp_path / "cells" / "rounds=3" / "slave_play.csv").unlink()
    assert "did not pass for this game: rounds=3." in synth(*sweep).stdout
