"""Backward induction: the Game of Chaos, ties, and the games that it must refuse."""

from fractions import Fraction as F

import pytest
from support import ROOT, synth, synth_json

from synth.analyses.payoffs import backward_induction
from synth.frontend.load import load_rules
from synth.frontend.rules import Rules
from synth.kernel.analyses.payoffs import replay_payoffs
from synth.kernel.calls import Then
from synth.kernel.errors import InputError, Undecided


def chaos(**settings):
    return Then(load_rules(ROOT / "encodings" / "chaos.py", settings))


@pytest.mark.parametrize(
    ("lives", "utilities", "ties", "values"),
    [
        ((5, 5), ("gain", "gain"), "first", (0, 0)),
        ((5, 5), ("kill", "kill"), "first", (0, 0)),
        ((5, 5), ("gain", "kill"), "first", (0, 0)),
        ((5, 5), ("gain", "kill"), "go", (0, 0)),
        ((5, 5), ("gain", "kill"), "stop", (0, F(1, 8))),
        ((5, 5), ("gain", "kill"), "last", (0, F(1, 8))),
        ((5, 5), ("win", "win"), "first", (F(1, 2), F(1, 2))),
        ((6, 4), ("kill", "kill"), "first", (F(1, 8), F(-1, 8))),
        ((1, 6), ("win", "kill"), "first", (F(1, 8), F(3, 4))),
    ],
)
def test_the_game_of_chaos(lives, utilities, ties, values):
    found = backward_induction(chaos(lives=lives, utilities=utilities), ties)
    assert (found.values["first"], found.values["second"]) == values


def test_the_command_writes_the_tables(tmp_path):
    settings = "--set", "lives=[1,6]", "--set", 'utilities=["win","kill"]'
    answer = synth_json("value", "chaos", *settings, "--out", tmp_path / "out")
    assert answer["values"] == {"first": "1/8", "second": "3/4"} and not answer["ties_matter"]
    rows = (tmp_path / "out" / "first.csv").read_text().splitlines()
    assert rows[0] == "first_lives,next_ante,second_lives,move" and "2,2,5,go" in rows
    assert "Did you mean stop" in synth("value", "chaos", "--ties", "stpo", code=2).stderr


@pytest.mark.parametrize("options", [("give", "keep"), ("keep", "give")])
def test_ties_do_not_depend_on_the_order_of_options(options):
    def rules(game):
        return {"a": 0, "b": int(game.player("a").decide("gift", options) == "give")}

    assert backward_induction(Then(Rules(rules))).values["b"] == 1
    assert backward_induction(Then(Rules(rules)), "keep").values["b"] == 0
    assert backward_induction(Then(Rules(rules))).telling_ties == 1


def nim(game, pile, mover, other):
    pile -= game.player(mover).decide("take", range(1, min(3, pile) + 1), pile=pile)
    return game.then(nim, pile, other, mover) if pile else {mover: 1, other: -1}


@pytest.mark.parametrize(("pile", "value"), [(200, -1), (201, 1)])
def test_players_may_share_a_table(pile, value):
    found = backward_induction(Then(Rules(lambda game: nim(game, pile, "a", "b"))))
    assert found.values == {"a": value, "b": -value}
    assert found.tables["take"].schema.header == ("who moves", "pile", "move")


def test_the_replay_notices_a_worse_move():
    start = chaos(lives=(1, 6), utilities=("win", "kill"))
    tables = backward_induction(start).tables
    tables["first"].rows["2", "2", "5"] = "stop"
    with pytest.raises(Undecided, match="no best move"):
        replay_payoffs(backward_induction(start).game, tables)


def pennies(game):
    same = game.player("a").decide("a", "HT") == game.player("b").decide("b", "HT")
    return {"a": int(same), "b": -int(same)}


def dilemma(game):
    a, b = (game.player(name).decide("defect", (0, 1)) for name in "ab")
    return {"a": a - 2 * b, "b": b - 2 * a}


def guess(game, coin):
    return {"a": int(game.player("a").decide("guess", "HT") == coin)}


def hidden_coin(game):
    return game.then(guess, game.chance("coin", {"H": 0.5, "T": 0.5}))


def forgetful(game):
    for turn in range(2):
        if game.player("a").decide("exit", (False, True)):
            return {"a": 4 * turn}
    return {"a": 1}


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (pennies, "hidden from b.* after a=H and after a=T"),
        (dilemma, "hidden from b"),
        (hidden_coin, "hidden from a"),
        (forgetful, "hidden from a"),
        (lambda game: {"a": game.chance("die", {1: 0.5, 2: 0.4})}, "sum to 9/10"),
        (lambda game: {"a": game.adversary("x", (1, 2))}, "game.chance"),
        (lambda game: {"a": game.decide("x", (1, 2))}, "game.player"),
        (lambda game: {"a": game.player("b").decide("x", (1, 2))}, "b moves, but has no payoff"),
        (lambda game: {game.chance("who", {"a": 0.5, "b": 0.5}): 1}, "every player a payoff"),
        (lambda game: game.chance("end", {False: 0.5, True: 0.5}) or {"a": 1}, "every play must end"),
        (lambda game: {"a": "much"}, "not a number"),
        (lambda game: {"a": game.player("a").decide("../x", (1, 2))}, "no safe file name"),
    ],
)
def test_games_that_do_not_fit(rules, cause):
    with pytest.raises(InputError, match=cause):
        backward_induction(Then(Rules(rules)))


def test_what_is_unseen_but_changes_nothing_is_allowed():
    def rules(game):
        game.chance("weather", {"rain": 1 / 3, "sun": 2 / 3})
        return {"a": game.player("a").decide("take", (1, 2)) * game.chance("luck", {0: 0.9, 1: 0.1})}

    assert backward_induction(Then(Rules(rules))).values == {"a": F(1, 5)}
