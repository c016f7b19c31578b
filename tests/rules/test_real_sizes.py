"""Functions are checked without tables, at any size, and may pass no secret."""

import json
from decimal import Decimal
from itertools import combinations, combinations_with_replacement, permutations, product
from pathlib import Path
from random import Random

import numpy
import pytest
from support import synth as command

import synth
from synth.families.loader import load_game
from synth.frontend.merging.estimate import merged_runs
from synth.frontend.pools import drawn, found_in
from synth.kernel.referee import MISSING
from synth.strategies import audit, functions, streaming

METHODS = Path(__file__).parents[2] / "results" / "methods"
COINS = {"coins": 64}


def saved(folder, text, name="mine.py"):
    (folder / name).write_text(text)
    return folder / name


def begun(iterator):
    next(iterator)
    return iterator


def copying(game, n=300):
    secret = game.adversary("secret", range(n))
    word = game.decide("send", range(2), secret=secret)
    return game.decide("guess", range(n), word=word) == secret


def test_halving_passes_in_shares_and_a_late_slip_is_told(tmp_path, monkeypatch, in_process):
    monkeypatch.setattr(streaming, "PLAYS_PER_SHARE", 100)
    sizes = {"items": 1001, "questions": 10, "lies": 0}
    check = synth.check("liar", METHODS / "halving.py", parameters=sizes)
    assert (check.valid, check.plays, check.sampled, check.merged) == (True, 1001, False, False)
    slip = (METHODS / "halving.py").read_text().replace("return item", "return item != 999 and item")
    check = synth.check("liar", saved(tmp_path, slip), parameters=sizes)
    assert (check.valid, check.losing_play[0]) == (False, "The adversary picks secret = 999.")


def test_options_past_the_limit_are_read_as_they_are_needed(monkeypatch, in_process):
    monkeypatch.setattr("synth.kernel.referee.LISTED", 5)

    def rules(game, twice=False):
        hands = combinations(range(9), 3)
        hand = game.adversary("hand", hands)
        shown = game.decide("show", permutations(range(40), 30), hand=hand)
        return shown[:3] == hand and not (twice and hand == (0, 1, 2) and list(hands))

    show = {"show": lambda hand: (*hand, *range(10, 37))}
    assert synth.check(rules, show).plays == 84
    with pytest.raises(synth.InputError, match="iterator"):
        synth.check(rules, show, parameters={"twice": True})


@pytest.mark.parametrize(
    "make",
    [
        lambda: combinations("abcd", 2),
        lambda: combinations_with_replacement([3, 1, 2], 2),
        lambda: permutations([0, True, 2], 2),
        lambda: product("ab", [0, 1, 2]),
        lambda: permutations([1, True, 2], 2),
        lambda: product([True, 1], [1, True]),
        lambda: begun(combinations("abcd", 2)),
    ],
)
def test_pools_agree_with_listing(make):
    listed, random = list(make()), Random(0)
    assert {drawn(make(), random.randrange) for _ in range(200)} == {(each, len(listed)) for each in listed}
    assert (drawn(make(), lambda n: 0)[0], drawn(make(), lambda n: n - 1)[0]) == (listed[0], listed[-1])
    assert found_in(make(), numpy.array(listed[0]))[1] is MISSING
    items = [*"abcd", 0, 1, True, 2, 3]
    for move in [*product(items, repeat=2), *product(items, repeat=1), "ab", None, ["a", "b"]]:
        assert (found_in(make(), move)[1] is not MISSING) == (repr(move) in map(repr, listed)), move


def test_too_many_plays_are_sampled_and_never_valid(monkeypatch, in_process):
    monkeypatch.setattr(streaming, "SAMPLES", 400)
    check = synth.check("coin-flip", METHODS / "xor.py", parameters=COINS)
    assert (check.valid, check.verdict, check.sampled, check.plays) == (False, "unknown", True, 400)
    assert "no loss in 400 plays" in check.reason and not check.losing_play


def test_a_time_limit_ends_sampling_with_exit_3():
    words = "check", "coin-flip", METHODS / "xor.py", "--set", "coins=64", "--json", "--time-limit", "3"
    found = json.loads(command(*words, code=3).stdout)
    assert (found["valid"], found["verdict"]) == (False, "unknown")


@pytest.mark.parametrize("when", ["row.startswith('HTHHTTHT')", "'H' not in row", "'T' not in row"])
def test_a_rare_or_extreme_slip_is_found(tmp_path, when):
    slip = (METHODS / "xor.py").read_text().replace("name(row) ^ chosen", f"name(row) ^ chosen ^ ({when})")
    words = "check", "coin-flip", saved(tmp_path, slip), "--set", "coins=64", "--seed", "5", "--json"
    found = json.loads(command(*words, code=1).stdout)
    assert found["sampled"] and found["losing_play"][-1] == "The team loses."


# What stands at the top, how the sender stores the secret, and how the guesser reads it.
CHANNELS = {
    "global": ("", "global S; S = secret", "S"),
    "emptied list": ("S = []", "S.append(secret)", "S.pop()"),
    "attribute": ("", "guess.s = secret", "guess.s"),
    "neighbour": ("import near", "near.S = secret", "near.S"),
    "library": ("import math", "math.s = secret", "math.s"),
    "defaults": ("", "guess.__defaults__ = (secret,)", "guess.__defaults__[0]"),
    "label": ("", "guess.__doc__ = secret", "guess.__doc__"),
    "environment": ("import os", "os.environ['S'] = str(secret)", "int(os.environ['S'])"),
    "file": (
        "import pathlib\nS = pathlib.Path(__file__ + '.s')",
        "S.write_text(str(secret))",
        "int(S.read_text())",
    ),
    "frame": (
        "import inspect",
        "pass",
        "next(f[0].f_locals['secret'] for f in inspect.stack(0) if f[3] == 'copying')",
    ),
}


@pytest.mark.parametrize("channel", CHANNELS)
@pytest.mark.parametrize("distinct", [False, True])
def test_a_smuggled_secret_is_never_valid(tmp_path, monkeypatch, channel, distinct):
    """With distinct words each situation arises once, so the moves that were made would pass as tables."""
    top, write, read = CHANNELS[channel]
    monkeypatch.setenv("S", "0")
    monkeypatch.setattr("math.s", 0, raising=False)
    saved(tmp_path, "S = 0", "near.py")
    path = saved(
        tmp_path, f"{top}\ndef send(secret):\n {write}\n return secret % 2\ndef guess(word): return {read}"
    )
    for call in (synth.check, synth.explain):
        try:
            found = call(copying, path, parameters={"n": 2 if distinct else 9})
        except synth.InputError as error:
            assert "may depend only on what its table sees" in str(error) or channel == "frame"
        else:
            assert not found.valid and (not distinct or call is synth.explain)


# What stands at the top, how the sender raises a flag, and how the guesser reads it and lowers it.
HIDDEN = {
    "set": ("S = {0, 1}", "S.add(S.pop())", "S.add(s := S.pop()); S.add(S.pop())"),
    "shape": ("import numpy\nS = numpy.zeros((1, 2))", "S.shape = 2, 1", "s = len(S) - 1; S.shape = 1, 2"),
    "flag": ("import numpy\nS = numpy.zeros(2)", "S.setflags(write=False)", "s = not S.flags.writeable"),
    "class": ("class A: s = 0\nclass B: s = 1\nS = A()", "S.__class__ = B", "s = S.s; S.__class__ = A"),
    "factory": (
        "import collections\nS = collections.defaultdict(int)",
        "S.default_factory = list",
        "s = S.default_factory != int; S.default_factory = int",
    ),
    "registry": ("import abc\nclass S(abc.ABC): pass", "S.register(int)", "s = isinstance(1, S)"),
}
LATE = """
def rules(game):
    n = game.adversary("n", range(200))
    secret = game.adversary("secret", range(1 + (n == 150)))
    game.decide("send", [0], secret=secret)
    pair = n, 0
    return game.decide("guess", [0, 1], left=pair, right=tuple([n, 0]) if secret else pair) == secret
"""


@pytest.mark.parametrize("channel", HIDDEN)
def test_one_late_secret_in_a_built_in_object_is_refused(tmp_path, small_batches, channel):
    top, write, read = HIDDEN[channel]
    send = f"def send(secret):\n if secret: {write}\n return 0"
    guess = f"def guess(left):\n if left[0] != 150: return 0\n {read}\n return int(s)"
    with pytest.raises(synth.InputError, match="may depend only"):
        synth.check(saved(tmp_path, LATE, "game.py"), saved(tmp_path, f"{top}\n{send}\n{guess}"))


def test_whether_seen_values_are_one_object_tells_nothing(tmp_path, small_batches):
    moves = saved(tmp_path, "send = lambda: 0\ndef guess(left, right): return int(left is not right)")
    assert not synth.check(saved(tmp_path, LATE, "game.py"), moves).valid


def test_a_move_may_take_any_copy_of_a_repeated_item():
    assert found_in(combinations((1, 2, 1), 2), (1, 1))[1] == (1, 1)
    assert found_in(permutations((3, 3), 2), (3, 3))[1] == (3, 3)
    assert found_in(combinations((1, 2, 1), 2), (2, 2))[1] is MISSING


def test_the_rules_may_not_whisper_and_luck_is_no_move():
    told = []

    def rules(game):
        told[:] = [game.adversary("bit", [0, 1])]
        return game.decide("guess", [0, 1], seen=told[0]) == told[0]

    with pytest.raises(synth.InputError, match="may depend only"):
        synth.check(rules, {"guess": lambda: told[0]})
    with pytest.raises(synth.InputError, match="unseeded"):
        synth.check(rules, {"guess": lambda seen: seen if Random().random() < 2 else 0})


@pytest.fixture
def small_batches(monkeypatch, in_process):
    """Each secret then has a batch, and a share, in which the functions answer consistently."""
    monkeypatch.setattr(audit, "FIRST_BATCH", 2)
    monkeypatch.setattr(audit, "BATCH", 2)
    monkeypatch.setattr(streaming, "PLAYS_PER_SHARE", 1)


def test_a_rules_file_may_not_whisper_through_a_library(tmp_path, monkeypatch, small_batches):
    monkeypatch.setattr("math.s", 0, raising=False)
    rules = "import math\ndef rules(game):\n math.s = game.adversary('s', range(200)) // 150\n"
    game = saved(tmp_path, rules + " return game.decide('guess', [0, 1]) == math.s", "game.py")
    with pytest.raises(synth.InputError, match="may depend only"):
        synth.check(game, saved(tmp_path, "import math\ndef guess(): return math.s"))


def test_answers_are_compared_across_batches_and_shares(tmp_path, monkeypatch, small_batches):
    monkeypatch.setenv("S", "0")
    send = "import os\ndef send(secret):\n os.environ['S'] = str(secret)\n return 0\n"
    path = saved(tmp_path, send + "def guess(word): return int(os.environ['S'])")
    monkeypatch.setattr(streaming, "PROBES", 1)
    with pytest.raises(synth.InputError, match="may depend only"):
        synth.check(copying, path, parameters={"n": 2})


def test_a_library_is_refused_only_if_its_answers_are_too_many_to_compare(tmp_path, monkeypatch, in_process):
    path = saved(
        tmp_path, "import json\nsend = lambda secret: json.loads(str(secret))\nguess = lambda word: word"
    )
    assert synth.check(copying, path, parameters={"n": 2}).valid
    monkeypatch.setattr(audit, "MAX_KEPT", 3)
    with pytest.raises(synth.InputError, match="use json, which could carry a secret"):
        synth.check(copying, path, parameters={"n": 2})


def test_a_numpy_integer_is_a_move():
    moves = {"send": lambda secret: numpy.int64(secret), "guess": lambda word: numpy.int8(word)}
    assert synth.check(copying, moves, parameters={"n": 2}).valid


def test_caches_and_counters_are_no_secrets(tmp_path):
    text = "M, N = {}, [0]\ndef send(secret):\n N[0] += 1\n return M.setdefault(secret, secret)\n"
    text += "guess = lambda word: word"
    assert synth.check(copying, saved(tmp_path, text), parameters={"n": 2}).valid


def test_a_game_that_merges_is_checked_in_full(tmp_path):
    game = Path(__file__).parent / "faults" / "any_on_3_14.py"
    check = synth.check(game, saved(tmp_path, "def say(odd): return odd"))
    assert (check.valid, check.plays, check.merged, check.sampled) == (True, 2**40, True, False)


@pytest.mark.parametrize("view", [synth.explain, synth.show, synth.report])
def test_what_needs_tables_refuses_a_vast_game(monkeypatch, view):
    monkeypatch.setattr(functions, "MAX_ROWS", 100)
    with pytest.raises(synth.InputError, match="`synth check` can test them"):
        view("coin-flip", METHODS / "xor.py", parameters={"coins": 8})


def test_a_refusal_names_a_size_that_can_be_solved():
    with pytest.raises(synth.InputError, match=r"within reach: --set n=\d+\. .*synth check") as refusal:
        synth.solve(copying, parameters={"n": 10**7})
    assert 100 < int(str(refusal.value).partition("--set n=")[2].partition(".")[0]) <= 1000


def test_a_game_is_not_judged_to_have_more_states_than_paths(tmp_path):
    text = """
def rules(game):
    picked = frozenset()
    for _ in range(8):
        picked |= {game.adversary("pick", range(4))}
    return game.decide("say", [0, 1], picked=tuple(picked)) == 0
"""
    rules = load_game(saved(tmp_path, text, "game.py"), {}).parts[0].rules
    assert merged_runs(rules, None) < 4 * 4**8


def test_a_game_with_too_many_last_tests_is_refused_before_it_is_explored(monkeypatch):
    monkeypatch.setattr("synth.frontend.size.MAX_STATES", 20_000)
    with pytest.raises(synth.InputError, match=r"would take .* states"):
        _ = load_game("fitch-cheney", {"hand": 5, "deck": 14}).schemas


def test_a_count_of_plays_may_have_thousands_of_digits(tmp_path):
    text = """
def rules(game): return game.then(step, 3600)
def step(game, left):
    if not left: return game.decide("say", range(2)) == 0
    game.adversary("pick", range(16))
    return game.then(step, left - 1)
"""
    game = saved(tmp_path, text, "game.py")
    (tmp_path / "say.csv").write_text("move\n0\n")
    found = json.loads(command("check", game, tmp_path, "--json").stdout, parse_int=Decimal)
    assert found["plays"] == 16**3600 and "all 10^4335 or so plays" in found["reason"]
