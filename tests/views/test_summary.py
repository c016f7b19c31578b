"""What `diff` and `check` say in words."""

import random
from itertools import product
from pathlib import Path

import pytest
from views.strategies import damaged, relabelled, shuffled_suits, solved, wins, with_row
from views.test_diff import MULLIGAN, PUBLISHED, diff_of, differing

from synth import diff
from synth.families.loader import load_game
from synth.kernel.tables import Table
from synth.prose import checks
from synth.strategies.losses import suspects
from synth.strategies.playing import Player

ONE_WRONG_RULE = Path(__file__).with_name("one-wrong-rule")
PLAYS = {"bob_plays", "bob_so_far", "plays", "master_plays", "master_so_far", "play"}


def recoloured(strategy, is_swapped):
    """A copy in which a round's colours are swapped if `is_swapped` holds of Bob's earlier plays."""
    copy = {}
    for name, table in strategy.items():
        copy[name] = Table(table.schema)
        for situation, move in table.rows.items():
            row = dict(zip(table.schema.header, (*situation, move), strict=True))
            bob = row.get("bob_plays", row.get("bob_so_far"))
            for column in PLAYS & row.keys():
                rounds = enumerate(row[column], len(bob) if column == "play" else 0)
                row[column] = "".join("RB"[(play == "B") ^ is_swapped(bob[:now])] for now, play in rounds)
            *image, move = row.values()
            copy[name].rows[tuple(image)] = move
    return copy


def at_random(chance, rounds):
    pasts = ("".join(past) for done in range(rounds) for past in product("RB", repeat=done))
    return {past: chance.random() < 0.5 for past in pasts}.get


@pytest.mark.parametrize(
    ("is_swapped", "chosen"),
    [
        (lambda past: past == "", "colours swapped in round 1"),
        (lambda past: past == "RB", "colours swapped in round 3 after Bob's RB"),
        (
            lambda past: len(past) < 2 or past in ("BR", "RB", "RRR"),
            "colours swapped in rounds 1 and 2, and in rounds 3 and 4 after some of Bob's plays",
        ),
    ],
)
def test_one_swapped_round(is_swapped, chosen):
    found = diff_of(MULLIGAN, recoloured(PUBLISHED, is_swapped), PUBLISHED)
    assert found.same and found.a.wins and found.relabelling["main"].chosen == chosen


@pytest.mark.parametrize("seed", range(3))
def test_swaps_that_depend_on_bob_with_one_slip(seed):
    chance = random.Random(seed)
    copy = relabelled(MULLIGAN, PUBLISHED, shuffled_suits(MULLIGAN, chance), chance)
    copy = recoloured(copy, at_random(chance, 4))
    assert wins(MULLIGAN, copy) and diff_of(MULLIGAN, copy, PUBLISHED).same
    broken, situation = damaged(MULLIGAN, copy, "slave_guess", chance)
    assert differing(diff_of(MULLIGAN, broken, PUBLISHED)) == [("slave_guess", situation)]


def test_a_recoloured_casino():
    game, strategy = solved("casino", rounds=9, mulligans=3)
    assert diff_of(game, recoloured(strategy, at_random(random.Random(0), 9)), strategy).same


@pytest.mark.parametrize("order", [1, -1])
def test_a_lone_table_with_one_wrong_rule(order):
    found = diff("mulligan", *(ONE_WRONG_RULE, "published")[::order])
    table, side = found.tables["slave_play"], "AB"[order < 0]
    assert table.differ > 0 and table.agree + table.differ == 252 and not found.same
    assert "all where told is large:Q-red" in found.summary[0] and f"{side}'s rows 9, 17" in found.summary[0]
    assert found.summary[-1].startswith(f"Not compared, as {side} has no such table: master_card")


def test_the_same_slave_under_another_master():
    words = PUBLISHED["slave_play"].rows
    words = {(told, "?" * len(bob), "?" * len(bob)): move for (told, bob, _), move in words.items()}
    slave = {"slave_play": Table(PUBLISHED["slave_play"].schema, words)}
    assert diff_of(MULLIGAN, slave, PUBLISHED).summary[0] == (
        "The Slave plays the same way in both. Both look at only told and the round."
    )


def in_common(part, strategy):
    return checks.in_common(suspects(part, strategy), strategy)


def test_losing_plays_share_the_wrong_row():
    part, situation = MULLIGAN.parts[0], ("large:Q-red", "", "")
    broken = with_row(PUBLISHED, "slave_play", situation, "B")
    said = " ".join(in_common(part, broken))
    lost = [each.play for each in Player(part, broken).every_play() if not each.won]
    assert len(lost) > 1 and all(play[3].cell == "large:Q-red" for play in lost)
    assert "Every losing play has told=large:Q-red." in said
    assert "uses slave_play.csv (told=large:Q-red, bob_so_far=(empty), master_so_far=(empty) -> B)" in said


def test_the_fatal_row_of_one_losing_play_comes_first():
    part, guesses, tried = MULLIGAN.parts[0], PUBLISHED["slave_guess"].rows, set()
    for situation, guess in product(
        random.Random(0).sample(sorted(guesses), 12), ("large:K-red", "large:A-black")
    ):
        broken = with_row(PUBLISHED, "slave_guess", situation, guess)
        if part.verify(broken).lost == 1:
            first, *others = in_common(part, broken)
            assert first.startswith("The one losing play uses slave_guess.csv") and f"-> {guess})" in first
            assert any("master_plays.csv" in line for line in others)
            tried.add(situation)
    assert tried


def test_rows_that_are_not_named_are_counted():
    def rules(game):
        side = game.adversary("side", (0, 1))
        for turn in range(30):
            game.decide("wait", (0,), side=side, turn=turn)
        return game.decide("name", (0, 1)) == side

    game = load_game(rules)
    waits = dict.fromkeys(product("01", map(str, range(30))), "0")
    tables = {"wait": Table(game.schemas["wait"], waits), "name": Table(game.schemas["name"], {(): "0"})}
    fatal, latest, *others, rest = in_common(game.parts[0], tables)
    assert fatal == "The one losing play uses name.csv ((nothing seen) -> 0), as some winning play does."
    assert "turn=29" in latest and f"uses {29 - len(others)} more rows that no winning play does" in rest


def coin_by_coin(game, left=40):
    return game.then(toss, left, game.adversary("first", range(3)))


def toss(game, left, first):
    if not left:
        return game.decide("echo", range(3), first=first) == first
    game.adversary("coin", "HT")
    return game.then(toss, left - 1, first)


def test_plays_that_are_too_many_to_list_are_counted():
    game = load_game(coin_by_coin)
    said = in_common(game.parts[0], {"echo": Table(game.schemas["echo"], {("*",): "0"})})
    assert f"{2**40:,} of the {2**41:,} losing plays have first=1, and no winning play does." in said
    assert not any("coin" in sentence for sentence in said)


def test_a_relabelled_strategy_still_wins():
    game, strategy = solved("mulligan")
    assert wins(game, diff_of(game, strategy, PUBLISHED).relabelled)
    assert wins(game, diff_of(game, PUBLISHED, strategy).relabelled)
