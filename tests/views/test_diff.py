import random

import pytest
from support import synth, synth_json
from views.strategies import damaged, hard_symmetry, relabelled, save, shuffled_suits, solved, with_row

from synth import diff
from synth.families.loader import load_game
from synth.families.mulligan import relabelling
from synth.kernel.errors import InputError
from synth.kernel.tables import Table
from synth.strategies.diff import compare, contender, contenders
from synth.strategies.published import published_answer, published_strategy

MULLIGAN = load_game("mulligan")
PUBLISHED = published_strategy(MULLIGAN)


def diff_of(game, a, b):
    return compare([contender(game, "a", a)], [contender(game, "b", b)])


def differing(found):
    rows = ((name, row) for name, table in found.tables.items() for row in table.rows)
    return [(name, tuple(row.situation.values())) for name, row in rows if row.kind == "differ"]


@pytest.fixture(params=["listed", "searched"])
def either_method(request, monkeypatch):
    if request.param == "searched":
        monkeypatch.setattr(relabelling, "MAX_LISTED", 0)


@pytest.mark.parametrize(("name", "symmetry"), [("standard-52", shuffled_suits), ("hard", hard_symmetry)])
def test_large_and_overlapping_decks(name, symmetry):
    (game, strategy), chance = solved(name), random.Random(0)
    copy = relabelled(game, strategy, symmetry(game, chance), chance)
    found = diff_of(game, copy, strategy)
    assert found.same and found.a.wins and all(each.best for each in found.relabelling.values())
    broken, situation = damaged(game, copy, "master_plays", chance)
    assert differing(diff_of(game, broken, strategy)) == [("master_plays", situation)]


@pytest.mark.parametrize("table", PUBLISHED)
def test_one_changed_row_of_a_relabelled_copy(table, either_method):
    chance = random.Random(table)
    copy = relabelled(MULLIGAN, PUBLISHED, shuffled_suits(MULLIGAN, chance), chance)
    broken, situation = damaged(MULLIGAN, copy, table, chance)
    found = diff_of(MULLIGAN, broken, PUBLISHED)
    assert not found.same and not found.a.wins
    assert differing(found) == [(table, situation)]
    disguised = relabelled(MULLIGAN, broken, shuffled_suits(MULLIGAN, chance), chance)
    assert diff_of(MULLIGAN, broken, disguised).same


def test_published_matches_any_convention():
    answer, published = published_answer(MULLIGAN), contenders(MULLIGAN, "published")
    for way in [*random.Random(0).sample(answer.ways(), 3), answer.ways()[-1]]:
        found = compare([contender(MULLIGAN, "mine", answer.strategy(way))], published)
        assert found.same and found.b.convention["rank_miss"] == way["rank_miss"]


def test_a_renaming_that_is_no_symmetry_is_different(either_method):
    names = {"K-red": "K-black", "K-black": "K-red"}
    crossed = {
        name: Table(t.schema, {(names.get(row[0], row[0]), *row[1:]): move for row, move in t.rows.items()})
        for name, t in PUBLISHED.items()
    }
    assert not diff_of(MULLIGAN, crossed, PUBLISHED).same


def test_counts_do_not_depend_on_labels():
    (game, strategy), chance = solved("mulligan"), random.Random(0)
    copy = relabelled(game, strategy, shuffled_suits(game, chance), chance)
    misfits = {
        sum(len(table.rows) for table in diff_of(game, *pair).tables.values())
        for pair in ((strategy, PUBLISHED), (PUBLISHED, copy))
    }
    assert len(misfits) == 1


def test_incomplete_tables():
    found = diff_of(MULLIGAN, {"master_card": PUBLISHED["master_card"]}, PUBLISHED)
    assert (found.tables["master_card"].agree, found.tables["master_plays"].only_b) == (128, 256)
    assert not found.same and not found.a.wins
    red = {"slave_play": Table(PUBLISHED["slave_play"].schema, {("*", "*", "*"): "R"})}
    assert diff_of(MULLIGAN, red, red).same
    with pytest.raises(InputError, match="nothing to compare"):
        diff_of(MULLIGAN, red, {"master_card": PUBLISHED["master_card"]})


def test_a_rules_file_is_compared_as_written(tmp_path):
    _, strategy = solved("liar")
    situation = next(iter(strategy["name"].rows))
    a, b = save(strategy, tmp_path / "a"), save(with_row(strategy, "name", situation, "99"), tmp_path / "b")
    assert diff("liar", a, a).same
    found = diff("liar", a, b)
    assert differing(found) == [("name", situation)]
    assert found.relabelling["main"].tried.startswith("none")


def test_a_casino_graph_is_compared_by_its_rows():
    game, strategy = solved("casino", rounds=18, mulligans=5)
    assert diff_of(game, strategy, strategy).same
    ((name, table),) = strategy.items()
    found = diff_of(game, strategy, {name: Table(table.schema, dict(list(table.rows.items())[:-1]))})
    assert not found.same and not found.b.wins and found.tables[name].only_a == 1


def test_the_default_diff_fits_one_screen():
    lines = synth("diff", "mulligan", code=1).stdout.splitlines()
    assert len(lines) <= 24
    assert lines[0].startswith("Different. The Master picks the same way in both")
    assert lines[4].startswith("  master_plays: bob_card=") and lines[6].startswith("A: a fresh simple")
    assert lines[1].startswith("The Slave plays the same way in both")
    assert lines[2].startswith("The Master plays differently in")
    assert any("renaming the cards as the deck allows" in line for line in lines)
    assert any(line.startswith("mulligans left") for line in lines)


def test_json(tmp_path):
    found = synth_json("diff", "mulligan", save(PUBLISHED, tmp_path))
    assert found["same"] is True
    assert found["tables"]["master_card"] == {"agree": 128, "differ": 0, "only_a": 0, "only_b": 0, "rows": []}
    assert found["b"]["outcomes"]["main"]["mulligans_left"] == {"0": 240, "1": 16}


def test_an_impossible_game_has_no_fresh_strategy():
    with pytest.raises(InputError, match="impossible"):
        diff("mulligan", parameters={"information.large.mulligans": 0})


def test_tables_beyond_a_gap_on_both_sides_are_still_compared():
    ours = {name: table for name, table in PUBLISHED.items() if name != "master_plays"}
    guesses = ours["slave_guess"]
    theirs = ours | {"slave_guess": Table(guesses.schema, dict.fromkeys(guesses.rows, "small:red"))}
    assert diff_of(MULLIGAN, ours, ours).same and not diff_of(MULLIGAN, ours, theirs).same


def test_only_the_main_part_is_compared_with_the_published_answer():
    game, strategy = solved("easy")
    found = compare([contender(game, "a", strategy | PUBLISHED)], contenders(game, "published"))
    assert found.same and found.b.wins and list(found.relabelling) == ["main"]
