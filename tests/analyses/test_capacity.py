"""Mysterium as a channel, against its source, closed forms, and dealing every hand."""

from fractions import Fraction
from itertools import combinations
from math import comb, log2

import numpy as np
import pytest
from support import synth, synth_json

from synth.analyses.capacity.answer import capacities
from synth.kernel.errors import InputError


def by_model(deck, hand):
    return {each.model: each for each in capacities(deck, hand).models}


def test_the_published_figures_for_a_hand_of_two():
    answer = synth_json("capacity", "--deck", 84, "--hand", 2)
    models = {each["model"]: each for each in answer["models"]}
    assert round(models["rounded"]["lower"], 3) == round(models["rounded"]["upper"], 3) == 1.097
    assert round(models["rounded"]["passes"][1], 2) == 0.47
    assert round(models["rounded"]["from_count"] / models["rounded"]["lower"], 2) == 0.91
    assert Fraction(answer["confusion"][0]) == Fraction(861, 3486)
    assert round(models["guess"]["lower"], 3) == 1.100


def test_the_account_names_each_model(tmp_path):
    text = synth("capacity", "--out", tmp_path / "out").stdout
    assert all(word in text for word in ("rounded", "guess", "cards", "1.097", "1.100", "861/3486"))
    assert (tmp_path / "out" / "capacity.csv").read_text().startswith("model,")


@pytest.mark.parametrize("deck", [4, 9, 84, 1001])
def test_a_hand_of_two_has_a_closed_form(deck):
    error = capacities(deck, 2).confusion[0]
    exact = log2(1 + 2 ** (1 + error * log2(error) + (1 - error) * log2(1 - error)))
    found = by_model(deck, 2)["guess"]
    assert found.lower <= exact <= found.upper <= found.lower + 3e-6


def dealt_channel(deck, hand):
    """A row for each message and a column for each set of cards passed, with no use of symmetry."""
    messages = [each for size in range(1, hand + 1) for each in combinations(range(hand), size)]
    outputs = [each for size in range(1, hand + 1) for each in combinations(range(deck), size)]
    column = {cards: at for at, cards in enumerate(outputs)}
    counts = np.zeros((len(messages), len(outputs)))
    for cards in combinations(range(deck), hand):
        for row, message in enumerate(messages):
            counts[row, column[tuple(cards[at] for at in message)]] += 1
    return counts / comb(deck, hand)


def plain_bounds(channel):
    shares = np.full(len(channel), 1 / len(channel))
    for _ in range(1500):
        ratios = np.divide(channel, shares @ channel, out=np.ones_like(channel), where=channel > 0)
        gains = (channel * np.log2(ratios)).sum(axis=1)
        bounds = shares @ gains, gains.max()
        shares *= 2**gains / (shares @ 2**gains)
    return bounds


@pytest.mark.parametrize(("deck", "hand"), [(5, 1), (3, 3), (7, 2), (8, 3), (9, 4), (6, 5), (9, 5)])
def test_dealing_every_hand_agrees(deck, hand):
    cards = dealt_channel(deck, hand)
    likeliest = cards == cards.max(axis=0)
    found = by_model(deck, hand)
    for model, channel in (("cards", cards), ("guess", cards @ (likeliest / likeliest.sum(axis=0)).T)):
        lower, upper = plain_bounds(channel)
        assert upper - lower < 1e-3
        assert found[model].lower <= upper and lower - 1e-12 <= found[model].upper


def test_the_real_hand_of_seven():
    found = by_model(84, 7)
    assert log2(7) < found["guess"].lower < found["cards"].lower < log2(127)
    assert (round(found["guess"].lower, 3), round(found["cards"].lower, 3)) == (3.968, 4.093)


@pytest.mark.parametrize(
    ("deck", "hand", "cause"),
    [(84, 0, "at least 1"), (3, 4, "whole deck"), (84, 40, "the most is 10"), (10**9, 2, "at most 100,000")],
)
def test_sizes_out_of_range(deck, hand, cause):
    with pytest.raises(InputError, match=cause):
        capacities(deck, hand)
