"""The given rows that an impossibility is blamed on."""

import pytest
from support import synth as command
from support import synth_json

import synth
from synth.families.loader import load_game
from synth.formats.certificates import read_certificate
from synth.kernel.certificate import Certificate
from synth.kernel.checker import COUNTING
from synth.search import conflicts
from synth.search.conflicts import first_guess
from synth.strategies.loading import load_goal

RULES = """
def rules(game):
    secret = game.adversary("secret", range(4))
    signal = game.decide("sender", range(4), secret=secret)
    return game.decide("receiver", range(4), signal=signal) == secret
"""


@pytest.fixture
def game(tmp_path):
    (tmp_path / "rows").mkdir()
    (tmp_path / "signal.py").write_text(RULES)
    return tmp_path / "signal.py"


def test_two_rows_that_clash_are_named_in_text_and_json(game):
    rows = game.parent / "rows"
    (rows / "sender.csv").write_text("secret,move\n0,3\n1,2\n2,0\n3,2\n")
    conflict = synth_json("prove", game, "--given", rows, "--out", out := game.parent / "out")["conflict"]
    assert conflict["minimal"] and [row["line"] for row in conflict["rows"]] == [3, 5]
    assert conflict["rows"][0]["file"] == str(rows / "sender.csv")
    for done in (command("prove", game, "--given", rows), command("explain", game, out, "--given", rows)):
        assert "row 3: secret=1 -> 2" in done.stdout and "row 5: secret=3 -> 2" in done.stdout


def test_a_wildcard_row_does_not_spread_to_a_row_that_is_left_out(game):
    rows = game.parent / "rows"
    (rows / "receiver.csv").write_text("signal,move\n*,0\n0,1\n1,2\n")
    conflict = synth.solve(game, given=rows).conflict
    assert conflict.minimal and [(row.line, row.unless) for row in conflict.rows] == [(2, (3, 4))]


def test_rows_are_not_blamed_for_a_game_that_is_lost_anyway(tmp_path):
    (tmp_path / "player0.csv").write_text("hat1,move\n0,0\n")
    conflict = synth.solve("hats", parameters={"players": 2, "colours": 3}, given=tmp_path).conflict
    assert conflict.rows == ()


def test_a_mulligan_game_without_cards_names_its_rows(tmp_path):
    (tmp_path / "slave_play.csv").write_text("bob_so_far,master_so_far,play\n,,R\nB,R,R\nB,B,R\nR,R,B\n")
    conflict = synth.solve("casino", parameters={"rounds": 2, "mulligans": 1}, given=tmp_path).conflict
    assert conflict.minimal and [row.line for row in conflict.rows] == [2, 3, 4]


def test_one_wrong_exception_is_traced_to_the_two_cases_that_it_makes_alike(tmp_path):
    """The published Slave, but for a row that names round 3 where round 2 was meant."""
    rows = ["told,bob_so_far,master_so_far,play"]
    for colour, usual, odd in (("black", "B", "R"), ("red", "R", "B")):
        for before, rank in enumerate("KQJA"):
            past = "??" if (rank, colour) == ("Q", "red") else "?" * before
            exception = f"large:{rank}-{colour},{past},{past},{odd}"
            rows += [f"large:{rank}-{colour},*,*,{usual}"]
            rows += [exception]
    (tmp_path / "slave_play.csv").write_text("\n".join(rows))
    game = load_game("mulligan")
    goal, part = load_goal(game, tmp_path, ()), game.part("main")
    claim = Certificate(COUNTING, "main", {**part.encoding.exact_recipe(goal), "tiers": ["large"]}, "")
    _, blamed = first_guess(part, goal, claim)
    assert {row[0] for _, row in blamed} == {"large:Q-red", "large:J-red"}


def test_rows_are_minimal_only_by_tables_that_obey_them_everywhere(game, monkeypatch):
    """Here the first guess knows none of the situations that the wildcard row governs."""
    rows = game.parent / "rows"
    (rows / "sender.csv").write_text("secret,move\n*,2\n0,1\n")
    loaded, guess = load_game(game), conflicts.first_guess
    goal = load_goal(loaded, rows, ())
    certificate = read_certificate(synth.solve(game, given=rows).files)

    def blind(*asked):
        governed, _ = guess(*asked)
        return {row: set() for row in governed}, list(governed)

    monkeypatch.setattr(conflicts, "first_guess", blind)
    conflict = conflicts.minimal_rows(loaded, certificate, goal)
    assert conflict.minimal and [row.line for row in conflict.rows] == [2]
