"""The Mulligan game's model under ignored columns, against the same rules taken as a rules file."""

from collections import Counter
from random import Random

import pytest
from decks import classes, random_game
from rules.kit import PlainPart, winning_tables

import synth
from synth.kernel.calls import Then
from synth.kernel.errors import Rejected
from synth.kernel.games.mulligan.setting import sequences
from synth.kernel.goal import Goal
from synth.kernel.tables import Table
from synth.kernel.verdicts import departures, require_ignored

WORDS = ["slave_play.bob_so_far", "slave_play.master_so_far"]


def plain_rules(game, setting, ignore, given):
    """Ignored columns are simply not passed."""

    def decide(table, options, always=0, **seen):
        row = dict(given).get((table, *seen.values()))
        kept = {column: value for column, value in seen.items() if (table, column) not in ignore}
        move = game.decide(table, options, always=always, **kept)
        return move if row in (None, move) else None

    card, bob = game.adversary("card", setting.bob_cards), game.adversary("bob", sequences(setting.rounds))
    if (pick := decide("master_card", setting.picks, bob_card=card, bob_plays=bob)) is None:
        return False
    told = game.adversary("told", setting.tellable[pick])
    master = decide("master_plays", sequences(setting.rounds), bob_card=card, bob_plays=bob, told=told)
    left = setting.told_by_name[told].mulligans
    for now in range(setting.rounds if master else 0):
        play = decide("slave_play", "RB", now, told=told, bob_so_far=bob[:now], master_so_far=master[:now])
        left -= not play == bob[now] == master[now]
        if left < 0 or play is None:
            return False
    name = master and decide(
        "slave_guess", setting.guess_names, told=told, bob_plays=bob, master_plays=master
    )
    guess = setting.guess_by_name.get(name)
    return guess is not None and card in guess.cards and guess.cost <= left


def test_random_decks_agree_with_the_plain_rules():
    random, seen = Random(13), Counter()
    for _ in range(80):
        part = random_game(random, most_cards=3, rounds=(1, 2, 2)).part("main")
        if (free := winning_tables(part)) is None:
            continue
        columns = [(name, column) for name, schema in part.schemas.items() for column in schema.header[:-1]]
        slave = [pair for pair in columns if pair[0] == "slave_play"]
        pool = random.choice([columns, columns, slave, slave[1:]])
        ignore = frozenset(random.sample(pool, random.randint(1, min(len(pool), 5))))
        names = random.sample(sorted(free), random.choice([0, 2]))
        given = {
            n: Table(free[n].schema, dict(random.choices(sorted(free[n].rows.items()), k=4))) for n in names
        }
        rows = tuple(((n, *row), move) for n, table in given.items() for row, move in table.rows.items())
        found = winning_tables(part, random.choice([Goal(given, ignore=ignore), Goal({}, given, 0, ignore)]))
        expected = winning_tables(PlainPart(Then(plain_rules, (part.setting, ignore, rows))))
        assert (found is None) == (expected is None), (part.setting, ignore, rows)
        seen[found is None] += 1
        if found:
            require_ignored(part, found, found, ignore)
            assert not departures(found, given)
    assert min(seen[True], seen[False]) >= 5


@pytest.mark.parametrize(
    ("sizes", "ignore"),
    [
        *((sizes, WORDS) for sizes in ([2, 4], [1, 1, 4], [3, 5], [4, 6])),
        ([2, 4], WORDS[1:]),
    ],
)
def test_decks_that_need_the_histories(sizes, ignore):
    result = synth.prove("six-cards", parameters={"deck.classes": sizes}, ignore=ignore)
    assert (result.verdict, result.conditional) == ("impossible", True)


def test_eight_cards_need_neither_history_and_the_slave_is_then_the_published_one():
    rows = synth.solve("mulligan", ignore=WORDS).tables["slave_play"].records()
    plays = {(row["told"], len(row["bob_so_far"])): row["play"] for row in rows}
    words = {told: "".join(plays[told, now] for now in range(4)) for told, _ in plays}
    centres = {told: word for told, word in words.items() if told.startswith("small")}
    misses = Counter(
        tuple(sorted(sum(a != b for a, b in zip(word, centre, strict=True)) for centre in centres.values()))
        for word in set(words.values())
    )
    assert misses == {(0, 4): 2, (1, 3): 8}


@pytest.mark.parametrize("column", [("master_card", "bob_card"), ("slave_play", "bob_so_far")])
def test_a_certificate_may_not_cite_a_reduction_that_the_restriction_breaks(column):
    encoding = classes(2, 4).parts[0].encoding
    with pytest.raises(Rejected, match="does not hold"):
        encoding.formulate(encoding.exact_recipe(Goal()), Goal(ignore=frozenset([column])))
