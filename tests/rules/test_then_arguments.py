"""The function after `game.then` finds in its arguments what a plain call would."""

from dataclasses import make_dataclass
from itertools import permutations

import pytest

import synth
from synth.kernel.calls import Then
from synth.kernel.then import key_of

TOP = """
from dataclasses import dataclass
from typing import NamedTuple
import numpy as np
class Named(NamedTuple): held: object
@dataclass(frozen=True)
class Box: held: object
class Bag(frozenset): pass
"""
CARD = "@dataclass(frozen=True, eq=False)\nclass Card: held: object\n"


def solved(folder, source):
    (path := folder / "game.py").write_text(TOP + source)
    return synth.solve(path).verdict


@pytest.mark.parametrize(
    ("top", "one", "other", "test"),
    [
        ("", "Box(Bag([0, 8]))", "Box(Bag([8, 0]))", "next(iter(it.held)) == 0"),
        ("", "Bag([0, 8])", "Bag([8, 0])", "next(iter(it)) == 0"),
        ("A, B = Named(1), Named(1)", "A", "B", "it is A"),
        ("A = Named(frozenset([8, 0]))", "A", "Named(A.held)", "it is A"),
        ("A = (0, 0)", "A", "tuple([0, 0])", "it is A"),
        ("A, B = Box(1), Box(1)", "Box(A)", "Box(B)", "it.held is A"),
        ("", "(Box(1),) * 2", "(Box(1), Box(1))", "it[0] is it[1]"),
        (CARD + "A, B = Card(1), Card(1)", "A", "B", "it == A"),
        (CARD, "(Card(1),) * 2", "(Card(1), Card(1))", "it[0] in it[1:]"),
        ("", "np.False_", "np.True_", "bool(~it)"),
        ("", "0.1", "np.float32(0.1)", "type(it) is float"),
        ("", "Box(np.uint8(1))", "Box(1)", "hasattr(it.held, 'item')"),
    ],
)
def test_arguments_that_the_rules_can_tell_apart_are_kept_apart(tmp_path, top, one, other, test):
    source = f"""{top}
def end(game, it): return game.decide("guess", [False, True], passes={test}) == ({test})
def rules(game): return game.then(end, {one} if game.adversary("which", range(2)) else {other})
"""
    (path := tmp_path / "game.py").write_text(TOP + source)
    assert len(synth.solve(path).tables["guess"].records()) == 2


@pytest.mark.parametrize("pair", [(0.0, 8.0), (8.0, 0.0)])
def test_equal_sets_of_floats_arrive_in_one_order(tmp_path, pair):
    source = (
        f"def end(game, it): return [*it][0] == 0\ndef rules(game): return game.then(end, frozenset({pair}))"
    )
    assert solved(tmp_path, source) == "strategy"


def test_rules_that_use_is_still_merge_by_hand(tmp_path):
    source = """
A, B = Named(0), Named(1)
def turn(game, who, state):
    if state.held[0] == 60: return who is A
    step = game.adversary("step", range(2))
    return game.then(turn, B if who is A else A, Box((state.held[0] + 1, (state.held[1] + step) % 3)))
def rules(game): return game.then(turn, A, Box((0, 0)))
"""
    assert solved(tmp_path, source) == "strategy"


@pytest.mark.parametrize("make", ["Side(n)", "Named(n)", "Box((n, Side.A))"])
def test_a_cache_of_values_that_cannot_change_does_not_stop_game_then(tmp_path, make):
    source = f"""
import enum, functools
Side = enum.Enum("Side", "A B", start=0)
@functools.cache
def made(n): return {make}
def turn(game, it, left): return not left or game.then(turn, made(game.adversary("n", range(2))), left - 1)
def rules(game): return game.then(turn, None, 60)
"""
    assert solved(tmp_path, source) == "strategy"


def test_a_set_in_a_dataclass_is_one_state_in_any_order():
    box = make_dataclass("Box", ["held"], frozen=True)
    keys = {key_of(Then(solved, (box(frozenset(order)),))) for order in permutations([0, 8, 16])}
    assert len(keys) == 1
