"""IBM's answer format, and the search for a Slave who fits it."""

import random
from itertools import product

import pytest

from synth.families.casino.family import tables_of
from synth.families.casino.graph_search import find_graph
from synth.families.casino.ibm import best_partner, read_answer, write_answer
from synth.families.casino.spec import casino
from synth.families.loader import load_game
from synth.kernel.errors import InputError, Rejected
from synth.kernel.games.mulligan.setting import sequences

ANSWER = ["00", "11", "00", "11"]


def read(tmp_path, data, rounds=2, mulligans=1):
    (tmp_path / "answer.txt").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_answer(casino(rounds, mulligans), tmp_path / "answer.txt")


def test_six_of_nine_goes_out_and_comes_back(tmp_path):
    game = casino(9, 3)
    (part,) = game.parts
    tables = tables_of(part, find_graph(9, 3))
    data = write_answer(game, tables)
    assert [len(line) for line in data.split()] == [9] * 512
    back = read(tmp_path, data, 9, 3)
    assert back["master_plays"].rows == tables["master_plays"].rows
    assert part.verify(back).lost == 0
    with pytest.raises(Rejected, match="misses 3 rounds"):
        read(tmp_path, data, 9, 2)


@pytest.mark.parametrize(
    "saved",
    [
        "\n".join(ANSWER),
        "\r\n".join(ANSWER).encode("utf-16"),
        "\ufeffMy answer for 2 rounds\n\n" + " \n\n".join(ANSWER) + "\nRegards, Ann\n",
        '"0","0"\n"1","1"\n"0","0"\n"1","1"\n',
        "00: 00\n01: 11\n10: 00\n11: 11\n",
        "0\n11\n0\n11\n",
    ],
)
def test_ibms_own_example_reads_however_it_is_saved(tmp_path, saved):
    strategy = read(tmp_path, saved)
    assert casino(2, 1).parts[0].verify(strategy).lost == 0
    assert write_answer(casino(2, 1), strategy).decode().split() == ANSWER


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("", "no line of 0s and 1s"),
        ("00\n11\n00\n", "3 lines"),
        ("000\n" * 8, "--set rounds=3"),
        ("00\n1\n00\n11\n", "line 2 has 1 bit"),
        ("00\n12\n00\n11\n", "line 2 should"),
        ("0O\n11\n00\n11\n", "line 1 should"),
        ("00\n11\n00\n1l\n", "line 4 should"),
    ],
)
def test_a_malformed_file_names_the_cause(tmp_path, saved, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, saved)


def test_a_master_who_only_copies_bob_has_no_partner(tmp_path):
    with pytest.raises(Rejected, match="No table for the Slave fits"):
        read(tmp_path, "00\n01\n10\n11\n")


def test_other_games_have_no_ibm_format():
    for game in (casino(15, 5), load_game("mulligan")):
        with pytest.raises(InputError, match="IBM's format"):
            write_answer(game, {})


def test_the_partner_is_as_good_as_the_best_of_all_tables():
    def worst(master, slave):
        return max(
            sum(not bob[now] == plays[now] == slave[bob[:now], plays[:now]] for now in range(3))
            for bob, plays in master.items()
        )

    rng = random.Random(4)
    for _ in range(12):
        master = {bob: rng.choice([bob, bob[1:] + bob[2], rng.choice(sequences(3))]) for bob in sequences(3)}
        slave, found = best_partner(master)
        tables = [dict(zip(slave, moves, strict=True)) for moves in product("RB", repeat=len(slave))]
        witness = {bob: master[bob] for bob in found.sequences}
        assert worst(master, slave) == found.misses == min(worst(master, table) for table in tables)
        assert min(worst(witness, table) for table in tables) == found.misses
