"""What else a long-lived process has loaded is no part of the rules."""

import sys
from types import ModuleType

import pytest
from rules.kit import written

from synth.frontend.merging.explorer import MergingExplorer
from synth.kernel.errors import InputError

SUMS = """
def rules(game):
    total = 0
    for turn in range(8):
        total += game.adversary("bystander", [0, 1])
    return game.decide("guess", range(9), total=total) == total
"""
LEAK = """
import importlib

def turn(game):
    {}
    return game.decide("guess", [0, 1]) == kept.BOX[0]

def rules(game):
    {}
    kept.BOX[0] = game.adversary("secret", [0, 1])
    return game.then(turn)
"""


@pytest.fixture
def bystander(monkeypatch):
    module = ModuleType("bystander")
    exec("BOX = [0]\ndef same(one, other): return one is other", vars(module))
    monkeypatch.setitem(sys.modules, "bystander", module)


def test_a_module_that_shares_a_name_with_a_word_of_the_rules_does_not_stop_merging(tmp_path, bystander):
    explorer = MergingExplorer(written(tmp_path, SUMS).parts[0].rules)
    explorer.merged()
    assert not explorer.obstacles and explorer.runs < 2**8


@pytest.mark.parametrize("line", ["import bystander as kept", "kept = importlib.import_module('bystander')"])
def test_a_module_that_a_function_imports_is_watched(tmp_path, bystander, line):
    with pytest.raises(InputError, match="one play changes another"):
        _ = written(tmp_path, LEAK.format(line, line)).digest
