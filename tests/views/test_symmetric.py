"""Strategies that treat rounds, colours, values or players alike are found, stated and compared as such."""

import random
import re
from itertools import combinations, permutations

import pytest

import synth
from synth.families.family import family_of
from synth.families.loader import load_game
from synth.kernel.goal import Goal
from synth.strategies.short import shorten

CARDS = {
    f"{rank}-{colour}": "".join(plays[at == odd] for at in range(4))
    for odd, rank in enumerate("KQJA")
    for colour, plays in (("black", "BR"), ("red", "RB"))
}
SIX = {"players": 6}
BY_WORD = {word: card for card, word in CARDS.items()}


def prose(page):
    return " ".join(page.text.split())


def changed(word, *rounds):
    return "".join("RB"[play == "R"] if at in rounds else play for at, play in enumerate(word))


def published_pick(bob_card, bob_plays):
    return BY_WORD.get(bob_plays) or BY_WORD[changed(bob_plays, "KQJA".index(bob_card[0]))]


def completed(pick, *swapped):
    """The published Slave with this Master, and with the colours of some rounds swapped."""
    words = {f"large:{card}": word for card, word in CARDS.items()}
    words |= {"small:black": "BBBB", "small:red": "RRRR"}
    given = {
        "slave_play": lambda told, bob_so_far: changed(words[told], *swapped)[len(bob_so_far)],
        "master_card": lambda bob_card, bob_plays: pick(bob_card, changed(bob_plays, *swapped)),
    }
    return synth.solve("mulligan", given=given)


@pytest.mark.parametrize(("seed", "limit"), [(1, None), (2, 600)])
def test_any_names_and_seed_give_the_published_slave_and_eight_rules(seed, limit):
    cards = random.Random(seed).sample(["ash", "elm", "fir", "oak", "yew", "box", "lime", "pine"], 8)
    tiers = {
        "large": {"by": ["card"], "mulligans": 1, "guess_cost": 0},
        "small": {"cases": {"one": cards[::2], "two": cards[1::2]}, "mulligans": 2, "guess_cost": 1},
    }
    spec = {"game": "mulligan", "rounds": 4, "deck": {"card": cards}, "information": tiers}
    page = synth.explain(spec, synth.solve(spec, simple=True, seed=seed, time_limit=limit))
    assert page.rules == {"slave_play": 10, "master_card": 8, "master_plays": 0, "slave_guess": 0}
    assert len(page.text.split("\n")) <= 50
    words = re.search(r"(?m)^  Word (.*)", page.text)[1].split()
    assert sorted(words) == sorted([*BY_WORD, "BBBB", "RRRR"])


def test_the_published_master_is_put_in_the_games_own_words():
    page = prose(synth.explain("mulligan", "published"))
    assert "The Master treats all rounds and both colours alike" in page
    assert "Put another way: in rules 1, 2, 7 and 8, change Bob's play in the round that differs from" in page
    assert "and the colours swapped, BRRR and RRRB read BBBR and BBRB: rule 4, whose" in page


def test_the_symmetry_is_found_whatever_the_colours_of_a_round():
    page = synth.explain("mulligan", completed(published_pick, 1))
    assert page.rules["master_card"] == 8 and "first he swaps R with B in round 2 " in prose(page)


def other_pick(bob_card, bob_plays, only=None):
    """At a 2-2 split it changes the other round in which Bob plays as in his card's round."""
    if bob_plays.count("R") != 2 or (only and bob_plays not in only):
        return published_pick(bob_card, bob_plays)
    odd = "KQJA".index(bob_card[0])
    [twin] = [at for at in range(4) if at != odd and bob_plays[at] == bob_plays[odd]]
    return BY_WORD[changed(bob_plays, twin)]


def test_a_master_with_less_symmetry_has_just_that_stated():
    page = synth.explain("mulligan", completed(lambda *seen: other_pick(*seen, only=("RRBB", "BBRR"))))
    assert page.rules["master_card"] < 16 and "all rounds" not in page.text
    assert "reorder rounds 1 and 2, reorder rounds 3 and 4, reverse the rounds and swap R" in prose(page)


def test_diff_counts_the_rules_that_differ():
    first, *others = synth.diff("mulligan", completed(other_pick), "published").summary
    assert first.startswith("The Slave plays the same way in both")
    assert others[0].startswith("The Master picks differently in 2 of 8 rules, and so in 48 of 128")


def distinct_hats(game, people=4):
    hats = game.adversary("hats", permutations(range(people + 1), people))
    said = ()
    for at in range(people):
        left = [hat for hat in range(people + 1) if hat not in said]
        said += (game.decide(f"person{at}", left, ahead=hats[at + 1 :], said=said),)
    return sum(one != other for one, other in zip(said, hats, strict=True)) <= 1


def test_distinct_hats_take_one_rule_each_and_the_worked_swaps_are_right():
    page = synth.explain(distinct_hats, synth.solve(distinct_hats, simple=True))
    assert page.rules == {f"person{at}": 1 for at in range(4)}
    assert "up to an even number of swaps of 0, 1, 2, 3 and 4 in ahead, said and the move" in prose(page)
    worked = r"Knowing ([^.]*), person\d chooses (\d), since swapping (.*?) gives (.*?), and its rule gives"
    steps = re.findall(worked + r" (\d)", prose(page))
    assert steps
    for seen, move, swaps, rule, ruled in steps:
        values, pairs = re.findall(r"\d", seen + move), re.findall(r"(\d) with (\d)", swaps)
        assert len(pairs) % 2 == 0
        for one, other in pairs:
            values = [{one: other, other: one}.get(value, value) for value in values]
        assert values == re.findall(r"\d", rule + ruled)


def test_six_hats_on_a_circle_take_a_few_rules():
    page = synth.explain("hats", synth.solve("hats", parameters=SIX, simple=True), parameters=SIX)
    assert sum(page.rules.values()) <= 12 and len(page.text.split("\n")) <= 50
    assert "up to a shift of 0, 1 and 2" in prose(page) and "the same rule as" in prose(page)


def ring(game):
    """Two players must wear the same scarf just when they hold the same card."""
    names = ["ann", "bo", "cy"]
    hands = [game.adversary(name, ["ace", "two", "six", "ten"]) for name in names]
    seen = [{names[at]: hands[at], names[at - 1]: hands[at - 1]} for at in range(3)]
    worn = [game.decide(f"{name}_wears", "wxyz", **each) for name, each in zip(names, seen, strict=True)]
    return all((worn[at] == worn[at - 1]) == (hands[at] == hands[at - 1]) for at in range(3))


def test_players_with_any_names_are_found_to_follow_one_rule():
    tables = family_of(load_game(ring).parts[0]).symmetric(Goal(), {})
    short = shorten(load_game(ring), tables)
    assert len([count for count in short.rules.values() if count]) == 1


def test_diff_counts_the_rules_of_a_rules_file():
    def rules(game):
        one, other = game.adversary("one", range(5)), game.adversary("other", range(5))
        move = game.decide("third", range(5), one=one, other=other)
        game.adversary("noise", range(1 + (move - one) % 5))
        return move not in (one, other)

    def third(step):
        return {"third": lambda one, other: (one + (step if (other - one) % 5 == 1 else 1)) % 5}

    [said] = synth.diff(rules, third(2), third(3)).summary
    assert said.startswith("third moves differently in 1 of 5 rules, and so in 5 of 25 shared situations")


def torch(game, by_history=False):
    charged, tried = game.adversary("charged", combinations(range(5), 3)), ()
    for turn in range(4):
        pair = game.decide("attempt", combinations(range(5), 2), turn=tried if by_history else turn)
        if set(pair) <= set(charged):
            return True
        tried += (pair,)
    return False


@pytest.mark.parametrize("by_history", [False, True])
def test_a_fixed_sequence_is_printed_as_one(by_history):
    pairs = [(0, 1), (2, 3), (2, 4), (3, 4)]
    tables = {"attempt": lambda turn: pairs[len(turn) if by_history else turn]}
    page = synth.explain(torch, tables, parameters={"by_history": by_history})
    assert page.rules == {"attempt": 1} and "always these 4 moves in order" in prose(page)
    assert ": (0, 1); (2, 3); (2, 4); (3, 4)." in prose(page)


def test_a_table_that_is_consulted_once_is_no_sequence():
    def rules(game):
        number = game.adversary("number", range(3))
        return game.decide("name", "abc", number=number) == "cab"[number]

    assert "in order" not in synth.explain(rules, synth.solve(rules)).text
