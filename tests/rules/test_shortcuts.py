"""What spares work at each leaf must give what the long way does."""

import numpy as np
import pytest
from rules.kit import winning_tables

from synth.families.loader import load_game
from synth.families.rules.decoder import winning
from synth.kernel.cells import encode
from synth.kernel.errors import Mistake
from synth.kernel.games.rules.known_calls import KnownCalls
from synth.kernel.literals import decode
from synth.kernel.referee import follow
from synth.kernel.then import spelling_of


def test_known_calls_keep_apart_values_that_are_equal_or_have_the_same_bytes():
    known = KnownCalls()
    for value, cell in [(1, "1"), (True, "True"), (np.int8(1), "1"), (np.True_, "True")] * 2:
        call = known.of("decide", "guess", ((value,),), {"hat": value}, None)
        assert (call.options.cells, call.seen) == ((f"({cell},)",), {"hat": cell})
    for value in (1.0, b"\x01"):
        with pytest.raises(Mistake, match="cannot be written"):
            known.of("decide", "guess", range(2), {"hat": value}, None)


@pytest.mark.parametrize("value", [(np.int8(1),), (float("nan"),), ([1],)])
def test_no_spelling_is_given_where_it_would_not_be_exact(value):
    assert spelling_of(value) is None


@pytest.mark.parametrize("value", [(0,), (-3, 0, 12), ((1, 2), 3), (True, 1), "(1, 2)"])
def test_tuples_of_numbers_are_read_as_they_were_written(value):
    assert repr(decode(encode(value))) == repr(value)


@pytest.mark.parametrize("name", ["hats", "fitch-cheney", "liar"])
def test_the_graph_gives_the_rows_that_a_replay_uses(name):
    part = load_game(name).parts[0]
    tables = winning_tables(part)
    assert winning(part, follow(tables)) == tables
    assert winning(part, lambda table, situation: part.schemas[table].move.cells[0]) is None
