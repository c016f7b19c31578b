"""One file gets one answer, from the command, a script and a process with threads, as a notebook has."""

import json
import os
import subprocess
import sys
import threading
from abc import ABC, abstractmethod
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

import synth
from synth.frontend.hash_order import hashing_modules

GAME = Path(__file__).parent / "faults" / "hash_order.py"
SCRIPT = """
import sys, threading, synth
game, out = sys.argv[1:]
exec(open(game).read())
lines = []
found = [synth.solve(game, out=out, progress=lines.append).verdict, synth.solve(rules).verdict]
threading.Thread(target=threading.Event().wait, daemon=True).start()
print(*found, synth.check(game, out).verdict, synth.check(rules, out).verdict)
"""


def run(seed, *words):
    environment = os.environ | {"PYTHONHASHSEED": str(seed)}
    return subprocess.run(
        [sys.executable, *words], env=environment, text=True, capture_output=True, check=False
    )


def test_the_order_of_a_set_is_the_same_everywhere(tmp_path):
    # Under these seeds, the host opens different doors.
    door = "print(({'left', 'middle', 'right'} - {'left'}).pop())"
    seeds = {run(seed, "-Sc", door).stdout: seed for seed in range(1, 9)}
    assert len(seeds) == 2
    verdicts = []
    for seed in seeds.values():
        verdicts.append(json.loads(run(seed, "-m", "synth", "solve", GAME, "--json").stdout)["verdict"])
        verdicts += run(seed, "-c", SCRIPT, GAME, tmp_path / str(seed)).stdout.split()
    assert len(verdicts) == 10 and len(set(verdicts)) == 1 and "unknown" not in verdicts


SIZE = 2


def counted(game):
    return len(set(range(SIZE))) == 3 or game.adversary("a", [])


def test_a_function_travels_as_it_is_now_and_its_errors_come_back(monkeypatch):
    with pytest.raises(synth.InputError, match="no options"):
        synth.solve(counted)
    monkeypatch.setitem(globals(), "SIZE", 3)
    assert synth.solve(counted).verdict == "strategy"


NUMBERS = set([8, 0])  # noqa: C405


@cache
def factorial(n):
    return n * factorial(n - 1) if n else 1


def test_sets_of_numbers_and_caches_travel_as_they_are():
    assert synth.solve(lambda game: next(iter(NUMBERS)) == 8 and factorial(3) == 6).verdict == "strategy"


def test_a_lock_travels():
    lock = threading.Lock()
    assert synth.solve(lambda game: len(NUMBERS) == 2 and not lock.locked()).verdict == "strategy"


def test_a_function_that_cannot_travel_is_refused_only_if_it_may_see_an_order(tmp_path, monkeypatch):
    monkeypatch.setattr(threading, "active_count", lambda: 1)
    doors = {"left": 0, "right": 1}

    def looping(game):
        return not log.closed and all([name in {"left", "right"} for name, _ in doors.items()])  # noqa: C419

    with open(tmp_path / "log.txt", "w") as log:
        assert synth.solve(looping).verdict == "strategy"
        with pytest.raises(synth.InputError, match="PYTHONHASHSEED=0"):
            synth.solve(lambda game: not log.closed and (doors.keys() - []).pop() == "left")


def test_a_set_among_the_parameters_has_one_order(tmp_path):
    (game := tmp_path / "first.py").write_text("def rules(game, names=()): return [*names][0] == 'ann'")
    script = (
        f"import synth; print(synth.solve({str(game)!r}, parameters=dict(names={{'ann', 'bob'}})).verdict)"
    )
    seeds = {run(seed, "-Sc", "print({'ann', 'bob'})").stdout: seed for seed in range(1, 9)}
    command = run(1, "-m", "synth", "solve", game, "--set", "names={'ann', 'bob'}", "--json")
    verdicts = [run(seed, "-c", script).stdout.strip() for seed in seeds.values()]
    assert verdicts == [json.loads(command.stdout)["verdict"]] * 2


@pytest.mark.parametrize("held", [set, frozenset(), defaultdict(set), {"a": 1}.keys()])
def test_a_function_may_come_by_a_set_without_naming_one(held):
    assert hashing_modules([lambda game: held]) is not None
    assert hashing_modules([lambda game: SIZE]) is None


def test_a_dataclass_or_an_abstract_class_needs_no_other_process():
    @dataclass(frozen=True)
    class Piece(ABC):
        at: int

        @abstractmethod
        def moves(self): ...

    assert hashing_modules([lambda game: Piece]) is None


def test_a_strategy_of_functions_has_one_order_in_a_bundled_game():
    script = """
import synth
hats = dict(players=2, colours=2, graph="path")
odd = lambda: [*{"ann", "bob"}][0] == "ann"
strategy = dict(player0=lambda hat1: hat1, player1=lambda hat0: hat0 ^ odd())
print(synth.check("hats", strategy, parameters=hats).valid)
"""
    seeds = {run(seed, "-Sc", "print({'ann', 'bob'})").stdout: seed for seed in range(1, 9)}
    assert {run(seed, "-c", script).stdout for seed in seeds.values()} in ({"True\n"}, {"False\n"})


@pytest.mark.parametrize("table", ["dict.fromkeys", "set", "frozenset"])
@pytest.mark.parametrize("hashing", ["", "def __hash__(self): return self.key()"])
def test_a_class_travels_with_a_table_of_its_own_instances(table, hashing):
    script = f"""
import dataclasses, pickle, subprocess, sys
from synth.runtime.pickling import pickled
@dataclasses.dataclass(frozen=True)
class Card:
    rank: int
    def is_trump(self): return self in TRUMPS
    def key(self): return self.rank
    {hashing}
TRUMPS = {table}([Card(2)])
load = "import pickle, sys; print(pickle.load(sys.stdin.buffer)())"
subprocess.run([sys.executable, "-c", load], input=pickled(lambda: Card(2).is_trump()))
"""
    assert run(1, "-c", script).stdout == "True\n"
