import random

import pytest

from synth.kernel.cells import encode
from synth.kernel.literals import decode
from synth.kernel.tables import is_wildcard

WORDS = [
    "",
    " a",
    "1",
    "-1",
    "1.0",
    "True",
    "TRUE",
    "None",
    "*",
    "R?",
    "=1",
    "@a",
    "+",
    "(1,)",
    "'a'",
    "a\nb",
    "set()",
]


def random_value(chance, depth=0):
    kind = chance.randrange(6 if depth < 3 else 4)
    if kind >= 4:
        return (tuple, frozenset)[kind - 4](
            random_value(chance, depth + 1) for _ in range(chance.randrange(3))
        )
    letters = "".join(chance.choices("ab1 -é♠,'\"\\\t(", k=chance.randrange(4)))
    return [chance.randint(-2, 2), chance.choice([True, False, None]), chance.choice(WORDS), letters][kind]


def typed(value):
    if isinstance(value, tuple | frozenset):
        return type(value)(map(typed, value)), type(value)
    return value, type(value)


def test_every_value_comes_back_as_itself_and_is_safe_in_a_spreadsheet():
    chance = random.Random(0)
    for _ in range(5000):
        value = random_value(chance)
        cell = encode(value)
        assert typed(decode(cell)) == typed(value)
        assert cell == cell.strip() and cell.isprintable() and not is_wildcard(cell)
        assert type(value) is int or not cell.startswith(("=", "+", "-", "@"))


@pytest.mark.parametrize("name", ["Q-black", "10-spades", "large:Q-black", "RRB", "é♠"])
def test_plain_names_go_bare(name):
    assert encode(name) == name


def test_look_alikes_stay_apart():
    assert [encode(value) for value in (1, "1", True, (1,), frozenset({2, 1}))] == [
        "1",
        "'1'",
        "True",
        "(1,)",
        "{1, 2}",
    ]
