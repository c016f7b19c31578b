"""Each mistake in a rules file is named, at the user's own line."""

import pytest
from rules.kit import written

from synth.frontend import blame, names, size
from synth.kernel.errors import InputError, TooLarge

# The line at fault ends in `# here`.
MISTAKES = {
    "ZeroDivisionError": """
        def rules(game):
            return helper(game.adversary("a", [0, 1]))
        def helper(n):
            return 1 / n > 0  # here
    """,
    "SystemExit": """
        def rules(game):
            raise SystemExit(0)  # here
    """,
    "not valid Python": """
        def rules(game)  # here
            return True
    """,
    "ModuleNotFoundError": """
        import no_such_module  # here
    """,
    "must take `game`": """
        def rules():  # here
            return True
    """,
    "not repeatable: one play changes another": """
        from itertools import count
        ticks = count()
        def rules(game):
            return game.adversary("a", [next(ticks), -1]) < 0  # here
    """,
    "not repeatable": """
        from itertools import count
        ticks = count()
        def rules(game):
            return next(ticks) % 2 == 0  # here
    """,
    "is not repeatable": """
        from random import random
        def rules(game, luck=None):
            return luck is not None or game.then(rules, random())  # here
    """,
    "no result to test": """
        def rules(game, n=2):
            return n > 0 and all(game.then(rules, less) for less in range(n))  # here
    """,
    "'game' object has no attribute 'choose'": """
        def rules(game):
            return game.choose("t", [False, True])  # here
    """,
    "game.adversary() missing": """
        def rules(game):
            return game.adversary([False, True])  # here
    """,
    "needs a name": """
        def rules(game):
            return game.decide("t", [False, True], 3)  # here
    """,
    "the game returns to an earlier state": """
        def rules(game):
            while True:
                game.adversary("a", [0, 1])  # here
    """,
    "returns to an earlier state": """
        def rules(game):
            return game.then(again, 0)
        def again(game, n):
            return game.then(again, 1 - n)  # here
    """,
    "goes on and on": """
        def rules(game, n=0):
            return game.then(rules, n + 1)  # here
    """,
    "RecursionError": """
        def rules(game):
            return rules(game)  # here
    """,
    "not 1": """
        def rules(game):
            if game.adversary("a", [False, True]):
                return 1  # here
            return True
    """,
    "not <generator": """
        def rules(game):
            return (n > 0 for n in range(2))  # here
    """,
    "synth value": """
        def rules(game):
            return {"one": game.player("one").decide("t", [0, 1])}  # here
    """,
    "no options": """
        def rules(game):
            return game.decide("t", []) == 0  # here
    """,
    "no options to choose": """
        def rules(game):
            try:
                game.adversary("a", [])  # here
            except Exception:
                pass
            return True
    """,
    "option 1 is repeated": """
        def rules(game):
            return game.decide("t", [1, 2, 1]) == 0  # here
    """,
    "must be a collection": """
        def rules(game):
            return game.decide("t", 3) == 0  # here
    """,
    "two different sets of options": """
        def rules(game):
            n = game.adversary("n", [2, 3])
            return game.decide("t", range(n), x=0) == 0  # here
    """,
    "same seen names": """
        def rules(game):
            game.decide("t", [0, 1], x=0)
            return game.decide("t", [0, 1], y=0) == 0  # here
    """,
    "of type list": """
        def rules(game):
            return game.decide("t", [0, 1], x=[1]) == 0  # here
    """,
    "of type float": """
        def rules(game):
            return game.decide("t", [(0.5,)]) == 0  # here
    """,
    "last column": """
        def rules(game):
            return game.decide("t", [0, 1], move=1) == 0  # here
    """,
    "no safe column header": """
        def rules(game):
            return game.decide("t", [0, 1], **{"=1+1": 1}) == 0  # here
    """,
    "only in letter case": """
        def rules(game):
            game.decide("alice", [0, 1])
            return game.decide("Alice", [0, 1]) == 0  # here
    """,
    "top-level function": """
        def rules(game):
            return game.then(lambda game: True)  # here
    """,
    "cannot change": """
        def rules(game, past=()):
            return game.then(rules, [1])  # here
    """,
    "a Board can": """
        class Board: pass
        def rules(game, board=None):
            return game.then(rules, (1, Board()))  # here
    """,
    "kept between plays": """
        largest = [0]
        def rules(game):
            n = game.adversary("n", range(3))
            largest[0] = max(largest[0], n)  # here
            return largest[0] == n
    """,
    "anything kept": """
        def rules(game, used=set()):
            used.add(game.adversary("n", range(3)))  # here
            return len(used) == 1
    """,
    "nothing can be stored on game": """
        def rules(game):
            game.secret = game.adversary("secret", range(3))  # here
    """,
    "but not returned": """
        def rules(game, done=False):
            if not done:
                game.then(rules, True)
            return True  # here
    """,
    "by position": """
        def rules(game, n=0):
            return game.then(rules, n=1)  # here
    """,
    "iterators used twice": """
        from itertools import combinations
        def rules(game):
            pairs = combinations(range(20), 2)
            game.adversary("pair", pairs)
            return next(pairs, None) is None  # here
    """,
}


@pytest.mark.parametrize("words", MISTAKES)
def test_a_mistake_is_placed_at_its_line(tmp_path, words):
    source = MISTAKES[words]
    line = next(number for number, text in enumerate(source.split("\n")) if text.endswith("# here"))
    with pytest.raises(InputError) as raised:
        _ = written(tmp_path, source).schemas
    message = str(raised.value)
    assert f"game.py, line {line}:" in message and words in message and message.endswith("# here")


@pytest.mark.parametrize(
    ("store", "read"),
    [
        ("kept = secret", "kept"),
        ("kept = secret == 80", "kept"),
        ("Box.secret = secret", "Box.secret"),
        ("pile.append(secret)", "pile[-1]"),
    ],
)
def test_state_that_passes_game_then_unseen_is_refused(tmp_path, store, read):
    source = f"""
        class Box: pass
        pile = []
        def rules(game):
            global kept
            secret = game.adversary("secret", range(100))
            {store}
            return game.then(guess)
        def guess(game):
            return game.decide("guess", range(2)) == {read} % 2
    """
    with pytest.raises(InputError, match=r"kept between plays\. The rules change"):
        _ = written(tmp_path, source).schemas


@pytest.mark.parametrize(
    "name", ["", "../up", "a/b", "a\\b", "c:", ".hidden", "end.", "NUL", "a\nb", "x" * 300]
)
def test_an_unsafe_table_name_is_refused(tmp_path, name):
    with pytest.raises(InputError, match=r"line 2: .* no safe file name"):
        _ = written(tmp_path, "def rules(game, name):\n  return game.decide(name, [True])", name=name).schemas


def test_a_loop_that_makes_no_calls_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(blame, "STALL_SECONDS", 1)
    with pytest.raises(InputError, match=r"line 2: .* never to end"):
        _ = written(tmp_path, "def rules(game):\n  while True: abs(0)").schemas


def test_a_vast_game_is_refused_before_it_is_explored(tmp_path):
    source = "def rules(game):\n  return [game.adversary(f'a{i}', range(10)) for i in range(30)] > [5]"
    with pytest.raises(TooLarge, match=r"at least .* states.*5,000,000.*smaller parameters"):
        _ = written(tmp_path, source).schemas


def test_a_deep_but_small_game_is_not_taken_for_vast(tmp_path):
    source = "def rules(game):\n  return any(game.decide('t', [False, True], i=i) for i in range(100))"
    assert len(written(tmp_path, source).schemas["t"].seen[0].cells) == 100


@pytest.mark.parametrize("limit", ["MAX_RUNS", "MAX_STATES", "MAX_TABLES"])
def test_a_game_that_grows_past_a_limit_is_stopped(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(names if limit == "MAX_TABLES" else size, limit, 50)
    source = """
        def rules(game, past=""):
            return len(past) == 8 or game.then(rules, past + game.decide("t" + past, "ab"))
    """
    with pytest.raises(TooLarge, match=r"limit (of|is) 50"):
        _ = written(tmp_path, source).schemas
