"""Best odds, against known values and against trying every table."""

import random
import time
from fractions import Fraction as F
from functools import partial
from itertools import product

import pytest
from rules.kit import PlainPart
from support import synth, synth_json

from synth import check, value
from synth.analyses.odds import search
from synth.analyses.odds.optimiser import moves_in, solution_for
from synth.analyses.odds.search import tables_of
from synth.analyses.refutation import settle_by_cases, settle_by_clauses
from synth.kernel.analyses.odds import OddsModel, OddsTree, explored_part
from synth.kernel.calls import Then
from synth.kernel.certificate import Certificate
from synth.kernel.model import requiring
from synth.runtime.child import in_worker
from synth.runtime.processes import Processes
from synth.solvers.engine import CP, Query

GAMES = {
    # Todd Ebert's puzzle: someone must guess, and nobody may be wrong.
    "3/4": """
def rules(game):
    hats = [game.adversary(f"hat{i}", (0, 1)) for i in range(3)]
    said = [game.decide(f"p{i}", (0, 1, None), a=hats[i - 1], b=hats[i - 2]) for i in range(3)]
    return {guess == hat for guess, hat in zip(said, hats) if guess is not None} == {True}
""",
    # Monty Hall.
    "2/3": """
def rules(game):
    car, pick = game.adversary("car", range(3)), game.decide("pick", range(3))
    opened = game.adversary("opened", set(range(3)) - {car, pick})
    return game.decide("final", range(3), pick=pick, opened=opened) == car
""",
    # Sixty turns, each survived at best 9 times in 10.
    str(F(9, 10) ** 60): """
def rules(game, left=60):
    risk = game.decide("route", (1, 2), left=left)
    if game.chance("falls", {True: risk / 10, False: 1 - risk / 10}):
        return False
    return left == 1 or game.then(rules, left - 1)
""",
}


@pytest.mark.parametrize("odds", GAMES, ids=["hats", "monty-hall", "long"])
def test_known_odds_are_found_and_proved(tmp_path, odds):
    (tmp_path / "game.py").write_text(GAMES[odds])
    answer = synth_json("value", tmp_path / "game.py")
    assert (answer["odds"], answer["best"], answer["at_most"]) == (odds, "proved", odds)


def test_the_tables_lose_just_the_plays_that_the_odds_say(tmp_path):
    game = "hats", "--set", "players=3", "--set", "colours=4"
    assert "Odds of winning: 3/4" in synth("value", *game, "--out", tmp_path / "out").stdout
    assert "16 of" in synth("check", *game, tmp_path / "out", code=1).stdout


def test_a_guarantee_has_odds_of_one(tmp_path):
    assert synth_json("value", "six-cards", "--out", tmp_path / "out")["odds"] == "1"
    synth("check", "six-cards", tmp_path / "out")


def test_a_chain_multiplies_the_odds_of_its_parts(tmp_path):
    (tmp_path / "chain.toml").write_text(
        'game = "mulligan"\nrounds = 1\ndeck.card = ["a"]\n'
        'information.all = { by = ["card"], mulligans = 0, guess_cost = 0 }\n'
        "prologue = { rounds = 2, mulligans = 0 }\n"
    )
    answer = synth_json("value", tmp_path / "chain.toml", "--out", tmp_path / "out")
    assert answer["parts"] == {"main": "1/2", "prologue": "1/4"}
    assert (answer["odds"], answer["best"]) == ("1/8", "proved")
    assert (tmp_path / "out" / "prologue" / "slave_play.csv").exists()


@pytest.mark.parametrize("answers", [1, 3])
def test_the_time_limit_keeps_the_best_tables_so_far(monkeypatch, tmp_path, answers):
    """Only the parent's clock jumps past the limit, so the worker has no warning."""
    receive, clock, kept = Processes._receive, time.monotonic, []

    def hasten(processes, task, child):
        receive(processes, task, child)
        if not in_worker() and task.progress.kept not in (None, *kept):
            kept.append(task.progress.kept)
            if len(kept) == answers:
                monkeypatch.setattr(time, "monotonic", lambda: clock() + 2000)

    monkeypatch.setattr(Processes, "_receive", hasten)
    monkeypatch.setattr("synth.runtime.processes.Processes", partial(Processes, fork=True))
    monkeypatch.setattr(search, "_guarantee", lambda *_: None)
    parameters = {"players": 5, "colours": 4}
    answer = value("hats", parameters=parameters, time_limit=1000, out=tmp_path / "out")
    assert answer.best == "unknown" and answer.odds == max(each.odds for each in kept) < answer.at_most
    assert answers == 1 or answer.odds > F(1, 2)
    assert (
        f"odds of {answer.odds}"
        in check("hats", tmp_path / "out/evidence.json", parameters=parameters).reason
    )


def test_odds_that_rest_on_merging_say_so(tmp_path):
    (path := tmp_path / "walk.py").write_text(
        "def rules(game):\n"
        "    place = 0\n"
        "    for turn in range(40):\n"
        "        place = (place + game.adversary('step', (0, 1))) % 3\n"
        "    return game.decide('guess', (0, 1), far=place == 2) == place\n"
    )
    assert "rests on merging" in synth("value", path, "--out", tmp_path / "out").stdout
    found = check(path, tmp_path / "out/evidence.json")
    assert found.valid and found.merged and found.verdict == "impossible"


def test_an_impossible_deck_that_is_too_large_is_refused():
    assert "too many plays" in synth("value", "seven-cards", "--set", "deck.classes=[26,26]", code=2).stderr


def turn(game, seed, state, left):
    """Few situations and few states, so that subgames merge and a play can meet a situation twice."""
    rng = random.Random(f"{seed} {state} {left}")
    if not left:
        return rng.random() < 0.5
    match rng.randrange(4):
        case 0:
            step = game.adversary("pick", range(3))
        case 1:
            step = game.chance("luck", {0: F(1, 3), 1: F(2, 3)})
        case _:
            step = game.decide("move", range(2 + state % 2), parity=state % 2, late=left % 3 == 0)
    return game.then(turn, seed, (state * 2 + step) % 7, left - 1)


@pytest.mark.parametrize("seed", range(40))
def test_random_games_agree_with_trying_every_table(seed):
    part = PlainPart(Then(turn, (seed, 0, 5)))
    explored = explored_part(part)
    every = [list(each) for each in product(*(range(len(d.options.cells)) for d in explored.decisions))]
    odds = [part.verify(tables_of(part, explored, moves), weigh=True).odds for moves in every]
    tree = OddsTree(explored)
    assert odds == [tree.values(moves)[tree.root] for moves in every]
    assert max(odds) <= tree.ceilings[tree.root]
    assert all(each == 1 or each <= 1 - tree.least_loss() for each in odds)

    model = OddsModel(tree)
    for hint in (solution_for(model, moves) for moves in every):
        assert all(sum(w * hint[v] for v, w in terms) <= bound for terms, bound in model.model.constraints)
    found = CP.solve(model.model, Query(maximize=model.objective)).values
    assert (
        F(model.objective.value(found), model.units) == max(odds) == odds[every.index(moves_in(model, found))]
    )
    reached, better = (
        requiring(model.model, model.objective, int(max(odds) * model.units) + n) for n in (0, 1)
    )
    assert isinstance(settle_by_cases(better, (), 1000), Certificate)
    assert not isinstance(settle_by_cases(reached, (), 1000), Certificate)
    assert not isinstance(settle_by_clauses(reached, 1000), Certificate)
