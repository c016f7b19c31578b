"""What scripts rely on: each command's flags, exit codes and JSON keys, and the shape of its text.

A release may add to these. It takes nothing away.
"""

import json
import re

import pytest
from support import ROOT, synth

SEARCH = "out set given near ignore time-limit solver workers seed work scheduler json"
FLAGS = {
    "init": "json",
    "list": "json",
    "solve": f"{SEARCH} simple",
    "prove": SEARCH,
    "check": "set given near ignore json",
    "explain": "format set given ignore json",
    "show": "set markdown",
    "play": "set part",
    "diff": "set time-limit seed json",
    "report": "out set diff given ignore",
    "export": "format out set given ignore",
    "sweep": "set out ignore time-limit scheduler solver workers seed json",
    "design": "set out max-cards overlapping time-limit solver workers seed json",
    "chain": "games out set json",
    "value": "set out ties row-mix column-mix labels decimal time-limit workers seed json",
    "capacity": "deck hand out time-limit json",
    "deduce": "set out time-limit json",
}
SHARED = "verdict reason plays conditional distance least"
RESULT = f"{SHARED} summary solver seed seconds out files rows unused changes"
CHECK = f"{SHARED} valid hint losing_play in_common"
LOST = "--set shown=false"
# The command, its exit code, how its text begins, and its JSON's keys.
RUNS = [
    ("list", 0, r"casino +The casino game", "games"),
    ("solve echo.py", 0, r"Verdict: strategy\. ", RESULT),
    (f"solve echo.py {LOST}", 1, r"Verdict: impossible\. ", RESULT),
    ("prove echo.py", 1, None, RESULT),
    (f"prove echo.py {LOST}", 0, None, RESULT),
    ("check echo.py won", 0, r"Valid: strategy\. ", CHECK),
    (f"check echo.py lost {LOST}", 0, r"Valid: impossible\. ", CHECK),
    ("check echo.py wrong", 1, r"Invalid", CHECK),
    ("explain echo.py won", 0, r"The game: echo", "valid verdict reason format text rules"),
    ("explain echo.py wrong", 1, None, "valid verdict reason format text rules"),
    ("diff echo.py won won", 0, r"The same", "same summary verdict a b tables relabelling"),
    ("diff echo.py won wrong", 1, None, "same summary verdict a b tables relabelling"),
    ("show echo.py won", 0, r"guess\.csv: 2 rows\n", None),
    ("report echo.py won --out page.html", 0, r"Wrote page\.html", None),
    ("export echo.py", 0, r"(c .*\n)+p cnf \d+ \d+\n", None),
    ("export echo.py lost --format lrat", 1, r"\Z", None),
    ("sweep casino --set rounds=2..3 --set mulligans=1", 0, r"rounds +verdict +reason\n", "counts cells out"),
    (
        "design --max-cards 1",
        1,
        r"Verdict: impossible\. ",
        "verdict reason rules out cards deck cases smallest at_least searched sizes",
    ),
    ("value rock-paper-scissors", 0, r".*\nValue: 0\n", "kind value saddle_points row_mix column_mix notes"),
    (f"value echo.py {LOST}", 0, None, "kind odds best at_most parts game parameters"),
    ("value chaos", 0, None, "kind values ties ties_matter game parameters"),
    ("capacity --deck 5", 0, r"Bits a turn", "deck hand models confusion"),
    ("deduce group-theory", 0, None, "consistent sizes personal certain points new_points"),
    ("solve missing.py", 2, r"\Z", "verdict reason error"),
    ("solve echo.py --no-such-flag", 2, r"\Z", "verdict reason error"),
]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    (folder / "echo.py").write_text(
        "def rules(game, shown=True):\n"
        "    bit = game.adversary('bit', [0, 1])\n"
        "    return game.decide('guess', [0, 1], seen=bit if shown else 0) == bit\n"
    )
    (folder / "wrong").mkdir()
    (folder / "wrong/guess.csv").write_text("seen,move\n0,0\n1,0\n")
    synth("solve", "echo.py", "--out", "won", cwd=folder)
    synth("prove", "echo.py", *LOST.split(), "--out", "lost", cwd=folder)
    return folder


def test_the_help_names_every_command():
    assert set(FLAGS) <= set(re.findall(r"(?m)^\W+(\w+)  ", synth("--help").stdout))
    assert re.fullmatch(r"synth \d\S*\n", synth("--version").stdout)


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command):
    assert set(FLAGS[command].split()) <= set(re.findall(r"--([a-z-]+)", synth(command, "--help").stdout))


@pytest.mark.parametrize(("line", "code", "opening", "keys"), RUNS, ids=[run[0] for run in RUNS])
def test_output(home, line, code, opening, keys):
    if opening:
        assert re.match(opening, synth(*line.split(), code=code, cwd=home).stdout)
    if keys:
        assert set(keys.split()) <= set(
            json.loads(synth(*line.split(), "--json", code=code, cwd=home).stdout)
        )


def test_init_and_play(home):
    assert json.loads(synth("init", "--json", cwd=home).stdout) == {"file": "game.py"}
    assert "exists already" in synth("init", code=2, cwd=home).stderr
    assert "guess" in synth("play", "echo.py", "won", stdin="1\n", cwd=home).stdout


def test_chain():
    found = json.loads(synth("chain", "hard", ROOT / "tests/casino/hard", "--games", 1, "--json").stdout)
    assert {"verdict", "rounds", "mulligans", "wins", "plays", "rows", "out"} <= set(found)
