import random
from itertools import product
from pathlib import Path

import pytest
from support import synth
from views.strategies import save, solved

from synth.families.loader import load_game
from synth.formats.document import Grid
from synth.formats.tables import read_strategy, strategy_files
from synth.kernel.tables import Column, Schema, Table
from synth.render.document import as_markdown
from synth.render.show import compact, show_lines
from synth.strategies.loading import load_strategy
from synth.strategies.minimisation import merged
from synth.strategies.published import published_strategy
from synth.strategies.standing import judge


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("mulligan", {}),
        ("hard", {}),
        ("liar", {}),
        ("casino", {"rounds": 5, "mulligans": 2}),
        ("casino", {"rounds": 18, "mulligans": 5}),
    ],
)
def test_compact_tables_read_back_to_the_same_strategy(name, settings):
    game, strategy = solved(name, **settings)
    for part in game.parts:
        short = read_strategy(strategy_files(compact(judge(part, strategy))), game.schemas, "")
        replay = part.verify(short)
        assert replay.loss is None
        assert {n: t.rows for n, t in replay.used.items()} == {n: strategy[n].rows for n in part.schemas}


@pytest.mark.parametrize("seed", range(20))
def test_merging_keeps_every_move_and_makes_no_tie(seed):
    chance = random.Random(seed)
    columns = Column("a", ("1", "'?'", "x")), Column("b", lengths=range(4)), Column("c", lengths=range(2, 3))
    plays = ["".join(letters) for size in range(4) for letters in product("RB", repeat=size)]
    situations = list(product(columns[0].cells, plays, plays[3:7]))
    rows = {row: chance.choice("pppq") for row in chance.sample(situations, chance.randint(1, 150))}
    short = merged(Table(Schema("t", columns, Column("move")), rows))
    moves = {situation: short.move(situation) for situation in situations}
    assert rows.items() <= moves.items()
    assert len(short.rows) <= len(rows)


def test_the_published_slave_is_short():
    lines = [line.split() for line in synth("show", "mulligan", "published").stdout.splitlines()]
    assert ["small:red", "*", "*", "R"] in lines
    assert ["large:Q-black", "?", "?", "R"] in lines


def test_a_gap_is_not_papered_over():
    game = load_game("mulligan")
    strategy = published_strategy(game)
    del strategy["slave_play"].rows["small:red", "R", "R"]
    text = "\n".join(show_lines(game, strategy))
    assert "do not win" in text and "*" not in text


def test_markdown(tmp_path):
    text = synth("show", "mulligan", save(published_strategy(load_game("mulligan")), tmp_path), "--markdown")
    assert "| small:red | \\* | \\* | R |" in text.stdout.splitlines()
    assert as_markdown([Grid(["a_b"], [["<b>|[x]_"]])]).split("\n")[::2] == ["| a_b |", r"| \<b\>\|\[x\]\_ |"]


def test_an_endless_cycle_is_shown_as_written():
    folder = Path(__file__).parents[1] / "fixtures/release-2/endless/cycle"
    game = load_game("casino", {"rounds": 5, "mulligans": 1, "repeat": True})
    assert show_lines(game, load_strategy(game, folder))[-1] == "These tables win for ever."
