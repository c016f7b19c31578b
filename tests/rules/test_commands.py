"""Rules files through the real command: the tutorial, the starters and awkward games."""

import re
import shlex

import pytest
from rules.kit import winning_tables
from support import ROOT, synth

from synth import check, solve
from synth.families.loader import load_game


def test_the_tutorial_runs_as_written(tmp_path):
    page = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    for source, name in re.findall(r"```python\n(# (\w+\.py)\n.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(source, encoding="utf-8")
    steps = re.findall(r"^\$ synth (.*)\n((?:[^$`].*\n)*)", page, re.MULTILINE)
    assert len(steps) == 14
    for command, shown in steps:
        printed = synth(*shlex.split(command), cwd=tmp_path, code=3 * shown.startswith("Unknown")).stdout
        assert all(line in printed for line in shown.splitlines()), (command, printed)
    quoted = re.search(r"```python\n(def rules.*?)```", page, re.DOTALL)[1]
    assert set(quoted.splitlines()) <= set((tmp_path / "hats.py").read_text().splitlines())


def test_init_writes_a_spec_and_replaces_nothing(tmp_path):
    synth("init", "new/deck.toml", cwd=tmp_path)
    spec = tmp_path / "new" / "deck.toml"
    assert load_game(spec).digest == load_game("mulligan").digest
    uncommented = re.sub(r"^# (?=\[|\w+ = )", "", spec.read_text(), flags=re.MULTILINE)
    spec.write_text(uncommented)
    assert winning_tables(load_game(spec).part("prologue"))
    assert "exists already" in synth("init", spec, code=2).stderr
    assert spec.read_text() == uncommented
    assert "must end in .py" in synth("init", "notes.txt", code=2, cwd=tmp_path).stderr


AWKWARD = {
    "values that look alike": """
VALUES = [1, "1", True, "true", None, "", " ", "*", "R?", "=1+1", -1, (1,), (True,), "a,b", 'a"b', "move"]
def rules(game):
    value = game.adversary("value", VALUES)
    return repr(game.decide("copy", VALUES, n=value, N=0)) == repr(value)
""",
    "no tables": "def rules(game): return game.adversary('n', [1, 2]) > 0",
    "nothing seen": "def rules(game): return game.decide('blind', ['', 'x']) == ''",
    "parameters that JSON lacks": "def rules(game, a=frozenset('ab'), b=len, c={(1, 2): 3}): return True",
}


@pytest.mark.parametrize("name", AWKWARD)
def test_written_tables_read_back(tmp_path, name):
    game = tmp_path / "game.py"
    game.write_text(AWKWARD[name])
    assert solve(game, out=tmp_path / "out").verdict == "strategy"
    assert check(game, tmp_path / "out").valid


def test_given_and_near_rows_reach_a_rules_game(tmp_path):
    rows = tmp_path / "rows"
    rows.mkdir()
    for player, other in ((0, 1), (1, 0)):
        (rows / f"player{player}.csv").write_text(f"hat{other},move\n0,0\n1,1\n")
    pair = {"parameters": {"players": 2, "colours": 2}}
    refuted = solve("hats", given=rows, out=tmp_path / "proof", **pair)
    assert (refuted.verdict, refuted.conditional) == ("impossible", True)
    assert check("hats", tmp_path / "proof", given=rows, **pair).valid
    mended = solve("hats", near=rows, **pair)
    assert (mended.verdict, mended.distance, mended.least) == ("strategy", 2, True)


def test_a_stored_verdict_that_was_edited_is_invalid(tmp_path):
    game = "coin-flip", "--set", "coins=3"
    synth("prove", *game, "--out", tmp_path)
    record = tmp_path / "result.json"
    record.write_text(record.read_text().replace('"impossible"', '"strategy"'))
    assert "gives the verdict" in synth("check", *game, tmp_path, code=1).stdout
