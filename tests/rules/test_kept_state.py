"""Slight changes of state are refused, counters and logs are not, and others' data is left alone."""

import itertools
import json

import numpy as np
import pytest
from rules.kit import winning_tables, written

import synth
from synth.kernel.errors import InputError

SLIGHT = {
    "order": ("Q = {0: 0, 1: 0}", "Q[0] = Q.pop(0)", "next(iter(Q))"),
    "ordered": (
        "import collections\nQ = collections.OrderedDict({0: 0, 1: 0})",
        "Q.move_to_end(0)",
        "[*Q][0]",
    ),
    "type": ("Q = [1]", "Q[0] = True", "Q[0] is True"),
    "unset context": ("import contextvars\nQ = contextvars.ContextVar('q')", "Q.set(1)", "Q.get(0)"),
    # Only loading the file again shows these two.
    "logger": ("import logging\nQ = logging.Logger('q')", "Q.level = 1", "Q.level"),
    "file": ("import tempfile\nQ = tempfile.TemporaryFile()", "Q.seek(1)", "Q.tell()"),
}
HARMLESS = {
    "count": ("import itertools\nC = itertools.count()", "next(C)"),
    "cycle": ("import itertools\nC = itertools.cycle('abc')", "next(C)"),
    "ids": ("def ids(n=0):\n while True: yield (n := n + 1)\nC = ids()", "next(C)"),
    "array": ("import array\nC = array.array('i')", "C.append(n)"),
    "bytes": ("C = bytearray()", "C.append(n)"),
    "list": ("C = []", "C.append(n)"),
    "text": ("import io\nC = io.StringIO()", "print(n, file=C)"),
    "slice": ("import numpy\nC = numpy.zeros((3, 3), int)[:, 1]", "C[n] += 1"),
}


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("kind", SLIGHT)
def test_a_slight_change_is_refused(tmp_path, kind):
    top, write, read = SLIGHT[kind]
    source = (
        f"{top}\ndef rules(game):\n n = game.adversary('n', range(3))\n if n == 1: {write}\n"
        f" return n < 2 or {read} == 1"
    )
    with pytest.raises(InputError, match="kept between plays"):
        _ = written(tmp_path, source).schemas


@pytest.mark.parametrize("kind", HARMLESS)
def test_counters_and_logs_change_no_verdict(tmp_path, kind):
    top, step = HARMLESS[kind]
    source = (
        f"{top}\ndef rules(game):\n return game.then(last, game.adversary('n', range(9)) % 3)\n"
        f"def last(game, n):\n {step}\n return game.decide('copy', range(3), n=n) == n"
    )
    part = written(tmp_path, source).parts[0]
    assert part.verify(winning_tables(part)).lost == 0


def test_a_counter_that_is_read_and_cannot_be_reloaded_is_refused(tmp_path):
    """Any one play is won in a fresh copy, and nearly all are lost in a used one, in either order."""
    source = """
        import itertools
        RUNS = itertools.count()
        def rules(game): return game.then(last, game.adversary("n", range(3)))
        def last(game, n): return next(RUNS) == 0
    """
    with pytest.raises(InputError, match="The rules change RUNS"):
        _ = written(tmp_path, source).schemas
    runs, ticks = itertools.count(), itertools.count()

    def harmless(game):
        next(ticks)
        return game.decide("bit", [0, 1]) == 1

    with pytest.raises(InputError, match="The rules change runs"):
        synth.solve(lambda game: game.decide("bit", [0, 1]) == 1 and next(runs) == 0, workers=1)
    assert synth.solve(harmless, workers=1).verdict == "strategy"


def test_a_bounded_cache_that_starts_filled_is_watched(tmp_path):
    source = """
        from functools import lru_cache
        @lru_cache(8)
        def name(pair): return repr(pair)
        name((5, 5))
        def rules(game):
            n = game.adversary("n", range(9))
            return name((True if n == 4 else 1, 0)) == "(1, 0)"
    """
    with pytest.raises(InputError, match="The rules change name"):
        _ = written(tmp_path, source).schemas


def test_a_log_that_is_read_after_game_then_is_refused(tmp_path):
    source = """
        LOG = []
        def rules(game):
            LOG.append(game.adversary("n", range(200)))
            return game.then(last)
        def last(game): return LOG[-1] != 123
    """
    with pytest.raises(InputError, match="one play changes another"):
        _ = written(tmp_path, source).schemas


def test_what_a_strategy_logs_is_kept(in_process):
    asked = []

    def rules(game):
        n = game.adversary("n", range(3))
        return game.decide("copy", range(3), n=n) == n

    def copy(n):
        asked.append(n)
        return n

    assert synth.check(rules, {"copy": copy}).valid
    assert set(asked) == {0, 1, 2}


@pytest.mark.parametrize(
    ("given", "recorded"),
    [
        (np.arange(2), [0, 1]),
        (lambda n: n, "<function <lambda>>"),
        ({(0, 1): 2}, {"(0, 1)": 2}),
        ({np.int64(1): np.int64(2)}, {"1": 2}),
    ],
)
def test_any_parameter_can_be_recorded(tmp_path, given, recorded):
    def rules(game, extra=None):
        return game.decide("say", [False, type(extra) is type(given)])

    assert (
        synth.solve(rules, parameters={"extra": given}, out=tmp_path / "out", workers=1).verdict == "strategy"
    )
    assert json.loads((tmp_path / "out/result.json").read_text())["parameters"] == {"extra": recorded}
    assert synth.check(rules, tmp_path / "out", parameters={"extra": given}).valid


def test_a_spec_takes_numpy_integers():
    from synth.families.loader import load_game

    game = load_game({"game": "casino", "rounds": np.int64(3), "mulligans": 0}, {"mulligans": np.int8(1)})
    assert game.digest == load_game({"game": "casino", "rounds": 3, "mulligans": 1}).digest
