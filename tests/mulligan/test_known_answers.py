import pytest

from results.benchmark.decks import random_deck
from synth import check, prove, solve


@pytest.mark.parametrize("game", ["mulligan", "six-cards", "standard-52", "easy", "hard"])
def test_bundled_games_are_won(tmp_path, game):
    result = solve(game, out=tmp_path)
    assert result.verdict == "strategy"
    assert check(game, tmp_path).plays == result.plays >= 192


@pytest.mark.parametrize("sizes", [[4, 4, 4], [1, 1, 4], [8, 8], [3, 3, 4]])
def test_winnable_decks(sizes):
    assert solve("six-cards", parameters={"deck.classes": sizes}).verdict == "strategy"


@pytest.mark.parametrize("sizes", [[8], [3, 3], [3, 4], [1, 5], [3, 6], [26, 26], [3, 3, 3], [2, 2, 2, 2]])
def test_impossible_decks(tmp_path, sizes):
    parameters = {"deck.classes": sizes}
    assert prove("six-cards", parameters=parameters, out=tmp_path).verdict == "impossible"
    assert check("six-cards", tmp_path, parameters=parameters).verdict == "impossible"


def test_the_published_deck_fails_the_short_prologue():
    result = prove("easy", parameters={"prologue": {"rounds": 2, "mulligans": 2}})
    assert result.verdict == "impossible"
    assert result.reason.startswith("The prologue fails.")


@pytest.mark.parametrize("solver", ["sat", "cp"])
def test_each_solver_works_alone(solver):
    won = solve("six-cards", solver=solver, workers=1)
    assert won.solver.startswith({"sat": "CaDiCaL", "cp": "CP-SAT"}[solver])
    assert prove("six-cards", parameters={"deck.classes": [8]}, solver=solver).verdict == "impossible"


def test_a_deck_with_no_room_to_spare_and_no_symmetry():
    assert solve(random_deck(35)).verdict == "strategy"
