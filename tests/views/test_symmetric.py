"""Strategies that treat rounds, colours, values or players alike are found, stated and compared as such."""

import random
import re

import pytest

import synth

CARDS = {
    f"{rank}-{colour}": "".join(plays[at == odd] for at in range(4))
    for odd, rank in enumerate("KQJA")
    for colour, plays in (("black", "BR"), ("red", "RB"))
}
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


@pytest.mark.parametrize("seed", [1, 2])
def test_any_names_and_seed_give_the_published_slave_and_eight_rules(seed):
    cards = random.Random(seed).sample(["ash", "elm", "fir", "oak", "yew", "box", "lime", "pine"], 8)
    tiers = {
        "large": {"by": ["card"], "mulligans": 1, "guess_cost": 0},
        "small": {"cases": {"one": cards[::2], "two": cards[1::2]}, "mulligans": 2, "guess_cost": 1},
    }
    spec = {"game": "mulligan", "rounds": 4, "deck": {"card": cards}, "information": tiers}
    page = synth.explain(spec, synth.solve(spec, simple=True, seed=seed))
    assert page.rules == {"slave_play": 10, "master_card": 8, "master_plays": 0, "slave_guess": 0}
    assert len(page.text.split("\n")) <= 50
    words = re.search(r"(?m)^  Word (.*)", page.text)[1].split()
    assert sorted(words) == sorted([*BY_WORD, "BBBB", "RRRR"])


def test_the_published_master_is_put_in_the_games_own_words():
    page = prose(synth.explain("mulligan", "published"))
    assert "The Master treats all rounds and both colours alike" in page
    assert "In rules 1, 2, 7 and 8 the pick is Bob's plays, changed in the round that differs from" in page
    assert "and the colours swapped, BRRR and RRRB read BBBR and BBRB: rule 4." in page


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
