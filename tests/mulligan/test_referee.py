import random
from functools import cache
from itertools import product

from synth import solve
from synth.families.loader import load_game
from synth.formats.tables import read_strategy
from synth.kernel.games.mulligan.setting import sequences
from synth.kernel.tables import Table
from synth.prose.story import story_of

PART = load_game("six-cards").part("main")


@cache
def winning():
    return read_strategy(solve("six-cards").files, PART.schemas, "")


def survives(rows):
    """The puzzle's rules once more, with nothing shared."""
    for card, bob, tier in product(PART.setting.bob_cards, sequences(4), ("large", "small")):
        try:
            pick = rows["master_card"][card, bob]
            told = f"large:{pick}" if tier == "large" else f"small:{pick[0]}"
            master = rows["master_plays"][card, bob, told]
            slave = [rows["slave_play"][told, bob[:now], master[:now]] for now in range(4)]
            guess = rows["slave_guess"][told, bob, master]
        except KeyError:
            return False
        misses = sum(len(set(round)) > 1 for round in zip(bob, master, slave, strict=True))
        spent = misses + guess.startswith("small")
        if guess not in (f"large:{card}", f"small:{card[0]}") or spent > (1 if tier == "large" else 2):
            return False
    return True


def test_damaged_tables_are_rejected_exactly_when_they_lose():
    chance, rejected = random.Random(1), 0
    for _ in range(150):
        rows = {name: dict(table.rows) for name, table in winning().items()}
        name = chance.choice(sorted(rows))
        situation = chance.choice(sorted(rows[name]))
        rows[name][situation] = chance.choice(PART.schemas[name].move.cells or sequences(4))
        if chance.random() < 0.1:
            del rows[name][situation]
        replay = PART.verify({name: Table(PART.schemas[name], moves) for name, moves in rows.items()})
        assert (replay.loss is None) == survives(rows) == (replay.lost == 0)
        rejected += replay.lost > 0
    assert 80 < rejected < 150


def test_written_tables_hold_just_the_rows_that_arise():
    replay = PART.verify(winning())
    assert replay.plays == 192
    assert {name: table.rows for name, table in replay.used.items()} == {
        n: t.rows for n, t in winning().items()
    }


def test_a_losing_play_is_told_round_by_round():
    stubborn = {**winning(), "slave_play": Table(PART.schemas["slave_play"], {("*", "*", "*"): "B"})}
    story = story_of(PART).narrate(PART.verify(stubborn).loss.play)
    assert story[0] == "Bob's card is A1."
    assert any(line.startswith("Bob tells both of them") for line in story)
    assert any(line.startswith("Round 1: Bob") for line in story)
    assert "the team dies" in story[-1]
