"""Rules mean what Python says they do, whatever merging makes of them."""

import pytest
from rules.kit import written
from rules.test_merging import compared

from synth.frontend.merging.explorer import MergingExplorer

SUPER = """
class Base:
    def safe(self, game): return game.decide("a", range(2)) == 1
class Kid(Base):
    def safe(self, game):
        try: return super().safe(game)
        except Exception: return False
def rules(game):
    return game.adversary("h", range(200)) != 150 or Kid().safe(game)
"""
LAMBDA = """
def rules(game, f=lambda x: 1 - x):
    h = game.adversary("h", range(2))
    return game.decide("a", range(2), h=h) == f(h)
"""
IMPORT_AS = """
def rules(game):
    import math as m
    h = game.adversary("h", [m for m in range(2)])
    return game.decide("a", range(2), h=h) == m.floor(h)
"""


@pytest.mark.parametrize(("source", "stopped"), [(SUPER, "uses `super`"), (LAMBDA, ""), (IMPORT_AS, "")])
def test_scopes_are_those_of_python(tmp_path, source, stopped):
    native, merged = compared(written(tmp_path, source))
    assert native.runs
    assert stopped in merged.obstacle if stopped else not merged.obstacle


@pytest.mark.parametrize(
    ("top", "write", "read"),
    [
        ("from decimal import Context, getcontext as c", "c().prec = {}", "c().prec"),
        ("import decimal; C = [decimal.getcontext]", "C[0]().prec = {}", "C[0]().prec"),
        ("import random", "random.seed({})", "random.randrange(200)"),
        ("import numpy as np", "np.random.seed({})", "int(np.random.randint(200))"),
        ("", "open(__file__ + '.n', 'wb', 0).write(bytes([{}]))", "open(__file__ + '.n', 'rb').read()[0]"),
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_state_in_a_library_stops_merging(tmp_path, top, write, read):
    from decimal import localcontext

    source = f"""
        {top}
        def rules(game):
            {write.format('game.adversary("n", range(1, 9))')}
            guess = game.decide("guess", range(2))
            return guess == 0 and {read} % 2 == 0
    """
    with localcontext():
        _, merged = compared(written(tmp_path, source))
    assert "may keep state of its own" in merged.obstacle


def test_an_error_that_only_the_rewritten_rules_raise_ends_merging(tmp_path, monkeypatch):
    monkeypatch.setattr(MergingExplorer, "_resume", lambda *_: 1 // 0)
    _, merged = compared(written(tmp_path, LAMBDA))
    assert "fail in the form that merging needs" in merged.obstacle
