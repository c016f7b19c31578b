"""Rules files as people save them, their parameters, and what must not depend on their wording."""

import os
import subprocess
import sys

import pytest
from rules.kit import formulated, winning_tables, written

from synth.frontend.load import load
from synth.kernel.errors import InputError, Rejected
from synth.kernel.goal import Goal

GUESS = """def rules(game, size=2):
    carte = game.adversary("carte", ["é", "♠", "x"][:size])
    return game.decide("guess", ["é", "♠", "x"], seen=carte) == carte
"""


def test_a_file_saved_on_windows_is_the_same_game(tmp_path):
    path = tmp_path / "saved.py"
    path.write_bytes(GUESS.replace("\n", "\r\n").encode("utf-8-sig"))
    assert load(path, {}).digest == written(tmp_path, GUESS).digest


def test_a_neighbour_can_be_imported_and_nothing_is_left_behind(tmp_path):
    for folder, answer in (("one", True), ("two", False)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "neighbour.py").write_text(f"ANSWER = {answer}")
        game = written(tmp_path / folder, "from neighbour import ANSWER\ndef rules(game): return ANSWER")
        assert (winning_tables(game.parts[0]) is not None) == answer
        assert sorted(os.listdir(tmp_path / folder)) == ["game.py", "neighbour.py"]


def test_a_neighbouring_package_is_not_kept_for_the_next_game(tmp_path):
    for folder, answer in (("one", True), ("two", False)):
        (tmp_path / folder / "lib").mkdir(parents=True)
        (tmp_path / folder / "lib" / "inner.py").write_text(f"ANSWER = {answer}")
        game = written(tmp_path / folder, "from lib.inner import ANSWER\ndef rules(game): return ANSWER")
        assert (winning_tables(game.parts[0]) is not None) == answer


def test_a_cache_and_a_setting_of_none_are_no_mistakes(tmp_path):
    source = """
        SQUARES = {}
        def rules(game, limit=3):
            n = game.adversary("n", range(3))
            return SQUARES.setdefault(n, n * n) >= n and limit is None
    """
    assert winning_tables(written(tmp_path, source, limit="None").parts[0]) == {}


def test_globals_that_tell_nothing_of_the_play_are_no_mistakes(tmp_path):
    source = """
        SIZE, RUNS, SQUARES = None, 0, {}
        def rules(game, size=3):
            global SIZE, RUNS
            SIZE, RUNS = size, RUNS + 1
            n = game.adversary("n", range(size))
            return game.then(copy, n, SQUARES.setdefault(n, n * n))
        def copy(game, n, square):
            return game.decide("root", range(SIZE), square=square) == n
    """
    assert len(winning_tables(written(tmp_path, source).parts[0])["root"].rows) == 3


def test_a_loop_over_a_frozenset_does_not_depend_on_how_it_was_built(tmp_path):
    source = """
        def rules(game):
            return game.then(ask, (frozenset(game.adversary("seats", [(0, 8), (8, 0)])),))
        def ask(game, state):
            return all(game.decide("say", [False, True], seat=seat) for seat in state[0])
    """
    assert len(winning_tables(written(tmp_path, source).parts[0])["say"].rows) == 2


def test_states_differ_in_fields_that_equality_leaves_out(tmp_path):
    source = """
        from dataclasses import dataclass, field
        @dataclass(frozen=True)
        class State:
            secret: int = field(compare=False, repr=False)
        def rules(game):
            return game.then(end, State(game.adversary("n", range(2))))
        def end(game, state):
            return state.secret == 0
    """
    assert winning_tables(written(tmp_path, source).parts[0]) is None


def test_loading_does_not_play(tmp_path):
    assert written(tmp_path, "def rules(game, n=1): return 1 / 0").parameters == {"n": 1}


def test_settings_reach_the_rules(tmp_path):
    source = "def rules(game, pairs, flag=True, *, odds={'a': 1, 'b': 2}): return not flag"
    game = written(tmp_path, source, pairs=[[1, 2]], flag="False", **{"odds.b": [3]})
    assert game.parameters == {"pairs": ((1, 2),), "flag": False, "odds": {"a": 1, "b": (3,)}}
    assert winning_tables(game.parts[0]) == {}


@pytest.mark.parametrize(
    ("source", "settings", "words"),
    [
        ("def play(game): return True", {}, "must define a function `rules"),
        ("rules = 3", {}, "must define a function `rules"),
        (GUESS, {"sise": 3}, "Did you mean size"),
        (GUESS, {"size": "two"}, "--set size: 'two' is no whole number"),
        ("def rules(game, n): return True", {}, "--set n=VALUE"),
        ("def rules(game, on=True): return on", {"on": "no"}, "true or false"),
    ],
)
def test_a_file_that_cannot_start_says_why(tmp_path, source, settings, words):
    with pytest.raises(InputError, match=words):
        written(tmp_path, source, **settings)


def test_values_that_python_finds_equal_stay_apart(tmp_path):
    source = """
        VALUES = [1, "1", True, (1,), (True,), "True", None, "None", frozenset({1}), frozenset({True})]
        def rules(game):
            return game.then(copy, game.adversary("value", VALUES))
        def copy(game, value):
            return repr(game.decide("copy", VALUES, value=value)) == repr(value)
    """
    rows = winning_tables(written(tmp_path, source).parts[0])["copy"].rows
    assert len(rows) == 10 and all(seen == (move,) for seen, move in rows.items())


def test_a_generator_of_options_may_itself_decide(tmp_path):
    source = """
        def rules(game):
            allowed = (n for n in range(3) if n == 0 or game.decide("allow", [False, True], n=n))
            return game.adversary("n", allowed) == 0
    """
    assert set(winning_tables(written(tmp_path, source).parts[0])["allow"].rows.values()) == {"False"}


SETS = """
    def rules(game):
        a, b = game.adversary("a", {0}), game.adversary("b", {0})
        first = game.decide("first", {0}, {1})
        return game.decide("second", {0}, first=first, b=b) == a
"""


def test_the_order_of_options_and_keywords_never_matters(tmp_path):
    one = written(tmp_path, SETS.format("['x', 'y', 'z']", "a=a, b=b"))
    other = written(tmp_path, SETS.format("('z', 'x', 'y')", "b=b, a=a"))
    assert one.digest == other.digest and one.schemas == other.schemas
    assert vars(formulated(one.parts[0]).model) == vars(formulated(other.parts[0]).model)
    assert one.digest != written(tmp_path, SETS.format("['x', 'y']", "a=a, b=b")).digest


# Stored certificates cite this model's constraints by number. If it changes, so must the recipe's version.
FROZEN = """
import sys
from pathlib import Path
from synth.kernel.goal import Goal
from synth.kernel.goal import digest_of
from synth.families.loader import load_game
for game in load_game(Path(sys.argv[1])), load_game("coins", {"coins": 4, "weighings": 2}):
    part = game.parts[0]
    model = part.encoding.formulate({"name": "rules", "version": 1}, Goal()).model
    print(game.digest[:12], digest_of([model.highs, model.constraints, model.demands])[:12])
"""


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_version_1_of_the_model_is_frozen(tmp_path, hash_seed):
    written(tmp_path, SETS.format("{'x', 'y', 'z'}", "a=a, b=b"))
    command = [sys.executable, "-c", FROZEN, tmp_path / "game.py"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": hash_seed}, text=True)
    assert printed.split() == ["571bcd4182d9", "ab11c92f7bee", "149e133bc151", "01e5e141da3f"]


@pytest.mark.parametrize("recipe", [{}, {"name": "mulligan", "version": 1}, {"name": "rules", "version": 2}])
def test_an_unknown_recipe_is_rejected(tmp_path, recipe):
    with pytest.raises(Rejected):
        written(tmp_path, GUESS).parts[0].encoding.formulate(recipe, Goal())
