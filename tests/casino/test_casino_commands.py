"""The casino game and `synth chain`, as a user runs them."""

import shlex
import shutil

import pytest
from support import ROOT, synth, synth_json

from synth import api
from synth.families.casino.chain import plan_chain
from synth.families.casino.chain_graph import chain_graph
from synth.families.casino.family import tables_of
from synth.families.casino.spec import casino
from synth.families.loader import load_game
from synth.kernel.errors import InputError, Rejected
from synth.kernel.referee import follow, replay
from synth.strategies.loading import load_strategy
from synth.studies.chain import chain

HARD = ROOT / "tests" / "casino" / "hard"


def sized(rounds, mulligans):
    return "--set", f"rounds={rounds}", "--set", f"mulligans={mulligans}"


@pytest.mark.parametrize(
    ("verb", "rounds", "mulligans", "verdict", "file"),
    [
        ("solve", 9, 3, "strategy", "slave_play.csv"),
        ("solve", 18, 5, "strategy", "graph_v1.csv"),
        ("prove", 14, 4, "impossible", "proof.txt"),
        ("prove", 28, 7, "impossible", "proof.txt"),
    ],
)
def test_a_result_is_written_and_checked(tmp_path, verb, rounds, mulligans, verdict, file):
    assert synth_json(verb, "casino", "--out", tmp_path, *sized(rounds, mulligans))["verdict"] == verdict
    assert (tmp_path / file).exists()
    assert api.check("casino", tmp_path, parameters={"rounds": rounds, "mulligans": mulligans}).valid
    other = {"rounds": rounds, "mulligans": mulligans + (1 if verdict == "impossible" else -1)}
    assert not api.check("casino", tmp_path, parameters=other).valid


@pytest.mark.parametrize(("rounds", "verdict"), [(5, "strategy"), (6, "impossible")])
def test_the_general_model_agrees(rounds, verdict):
    assert api.solve("casino", parameters={"rounds": rounds, "mulligans": 2}, solver="sat").verdict == verdict


def test_given_rows_bind(tmp_path):
    (tmp_path / "slave_play.csv").write_text("bob_so_far,master_so_far,play\n*,*,R\n")
    result = api.solve("casino", parameters={"rounds": 2, "mulligans": 1}, given=tmp_path)
    assert (result.verdict, result.conditional) == ("impossible", True)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"rounds": 10**9}, "limit of 200"),
        ({"mulligans": -1}, "mulligans"),
        ({"round": 3}, "Did you mean rounds"),
    ],
)
def test_a_bad_size_is_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        load_game("casino", settings)


def test_three_hard_games_win_nine_of_thirteen(tmp_path):
    said = synth("chain", "hard", HARD, "--games", 3, "--out", tmp_path / "my chain").stdout
    assert "9 wins of 13" in said
    _, *check = shlex.split(said.splitlines()[-1])
    assert synth_json(*check)["plays"] == 8192


@pytest.mark.parametrize("games", [1, 4, 12])
def test_a_chain_of_any_length_wins_three_a_game(tmp_path, games):
    chained = chain("hard", {}, HARD, games, tmp_path)
    assert (chained.rounds, chained.mulligans) == (4 * games + 1, games + 1)
    assert api.check("casino", tmp_path, parameters={"rounds": 4 * games + 1, "mulligans": games + 1}).valid


def test_a_folded_chain_wins_before_the_referee():
    game, (part,) = load_game("hard"), casino(9, 3).parts
    graph = chain_graph(plan_chain(game, 2), load_strategy(game, HARD))
    assert replay(part.start, part.schemas, follow(tables_of(part, graph))).lost == 0


@pytest.mark.parametrize(
    ("game", "settings", "games", "cause"),
    [
        ("hard", {"information.small.mulligans": 3}, 2, "in the main game.*large 1, small 2"),
        ("hard", {"epilogue.mulligans.large": 1}, 2, "in the epilogue"),
        ("mulligan", {}, 2, r"no \[prologue\] and no \[epilogue\]"),
        ("hats", {}, 2, "needs a Mulligan spec"),
        ("hard", {}, 0, "1 or more"),
        ("hard", {}, 10**9, "limit"),
    ],
)
def test_what_does_not_chain_is_refused(tmp_path, game, settings, games, cause):
    with pytest.raises(InputError, match=cause):
        chain(game, settings, HARD, games, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_losing_tables_are_not_chained_and_none_are_replaced(tmp_path):
    tables = shutil.copytree(HARD, tmp_path / "tables")
    with pytest.raises(InputError, match="would replace"):
        chain("hard", {}, tables, 2, tables)
    (tables / "epilogue" / "slave_play.csv").write_text("told,bob_so_far,master_so_far,play\n*,*,*,R\n")
    with pytest.raises(Rejected, match="of the epilogue"):
        chain("hard", {}, tables, 2, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_tables_that_already_win_are_kept_as_they_are(tmp_path):
    size = "--set", "rounds=13", "--set", "mulligans=4"
    synth("solve", "casino", *size, "--out", tmp_path)
    near = synth_json("solve", "casino", *size, "--near", tmp_path)
    assert (near["distance"], near["least"]) == (0, True)
    assert synth_json("solve", "casino", *size, "--given", tmp_path)["unused"] == []
    assert "Did you forget --set rounds=13" in synth("show", "casino", tmp_path, code=2).stderr
