"""What rules keep between plays is refused, unless it changes nothing. No `except` hides a misuse."""

import resource
import signal
from functools import cache, partial
from pathlib import Path

import cloudpickle
import numpy as np
import pytest
from rules.kit import winning_tables, written

from synth.analyses.payoffs import backward_induction
from synth.families.loader import load_game
from synth.formats.tables import read_csv
from synth.frontend import blame, kept_state, names
from synth.frontend.load import load_rules
from synth.kernel.calls import Then
from synth.kernel.errors import InputError, TooLarge
from synth.prose.checks import gap_in_words

FAULTS = Path(__file__).parent / "faults"


def tables(**texts):
    return {name: read_csv(name, text.encode()) for name, text in texts.items()}


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("kept_in_default", "kept between plays. The rules change so_far"),
        ("kept_in_array", "kept between plays. The rules change LAMPS"),
        ("global_through_then", "one play changes another.* The rules change SECRET"),
        ("stale_cache", "line 8: .* The rules change CACHE"),
        ("noise", "line 9: .* unseeded random numbers"),
        ("random_at_the_top", "line 5: .* unseeded random numbers"),
        ("clock", "line 5: .* reads the clock"),
        ("swallowed_error", "line 3: the probabilities sum to 3/5"),
        ("deep_recursion", "line 2: RecursionError"),
    ],
)
def test_a_slip_is_refused_by_name(name, words):
    with pytest.raises(InputError, match=words):
        _ = load_game(FAULTS / f"{name}.py").schemas


# What stands at the top of the file, a write of `n`, and a read that gives 0 until then.
STORES = {
    "default": ("def box(kept=[0]): return kept", "box()[0] = n", "box()[0]"),
    "keyword default": ("def box(*, kept={}): return kept", "box()[0] = n", "box().get(0, 0)"),
    "class": ("class Box: n = 0", "Box.n = n", "Box.n"),
    "new attribute": ("class Box: pass", "setattr(Box, 'n', n)", "getattr(Box, 'n', 0)"),
    "function": ("def box(): pass", "box.n = n", "getattr(box, 'n', 0)"),
    "object": ("class Box: n = 0\nbox = Box()", "box.n = n", "box.n"),
    "slots": ("class Box: __slots__ = 'n',\nbox = Box()", "box.n = n", "getattr(box, 'n', 0)"),
    "closure": (
        "def make(kept=0):\n def put(n):\n  nonlocal kept\n  kept = n\n"
        " return put, lambda: kept\nput, get = make()",
        "put(n)",
        "get()",
    ),
    "array": ("import numpy\nbox = numpy.zeros((2, 2), int)", "box[1, 1] = n", "int(box[1, 1])"),
    "array of lists": ("import numpy\nbox = numpy.array([[0], []], object)", "box[0][0] = n", "box[0][0]"),
    "deque": ("from collections import deque\nbox = ({1: deque([0])},)", "box[0][1][0] = n", "box[0][1][0]"),
    "cached list": ("from functools import cache\nbox = cache(lambda: [0])", "box()[0] = n", "box()[0]"),
    "bounded": ("import functools as f\nbox = f.lru_cache(9)(lambda: [0])", "box()[0] = n", "box()[0]"),
    "neighbour": ("import near", "near.KEPT = n", "near.KEPT"),
    "neighbour's function": ("from near import put, get", "put(n)", "get()"),
    "held module": ("import near\nclass B:\n m = near\n def put(n): B.m.put(n)", "B.put(n)", "B.m.get()"),
    "by its name": ("", "globals()['kept'] = n", "globals().get('kept', 0)"),
    "enum": ("import enum\nclass E(enum.Enum): A = 1", "E.A.n = n", "getattr(E.A, 'n', 0)"),
    "cached property": (
        "import dataclasses as d, functools as f\n@d.dataclass(frozen=True)\nclass B:\n"
        " @f.cached_property\n def kept(self): return [0]\nbox = B()",
        "box.kept[0] = n",
        "box.kept[0]",
    ),
    "underscore": ("class Box: kept_ = [0]", "Box.kept_[0] = n", "Box.kept_[0]"),
    "computed name": (
        "def box1(kept=[0]): return kept",
        "globals()[f'box{1}']()[0] = n",
        "globals()[f'box{1}']()[0]",
    ),
    "text": ("import io\nbox = io.StringIO('0')", "box.seek(0); box.write(f'{n:3}')", "int(box.getvalue())"),
    "context": ("import contextvars as c\nbox = c.ContextVar('box', default=0)", "box.set(n)", "box.get()"),
    "subclass": (
        "class A: pass\nclass B(A): kept = [0]",
        "A.__subclasses__()[0].kept[0] = n",
        "A.__subclasses__()[0].kept[0]",
    ),
}
NEAR = "KEPT = 0\ndef get(): return KEPT\ndef put(n):\n global KEPT\n KEPT = n"


@pytest.mark.parametrize("store", STORES)
def test_what_one_play_leaves_for_the_next_is_refused(tmp_path, store):
    top, write, read = STORES[store]
    (tmp_path / "near.py").write_text(NEAR)
    source = (
        f"{top}\ndef rules(game):\n n = game.adversary('n', range(3))\n if n == 1: {write}\n"
        f" return game.decide('t', [True]) and (n < 2 or {read} == 1)"
    )
    with pytest.raises(InputError, match="kept between plays"):
        _ = written(tmp_path, source).schemas
    with pytest.raises(InputError, match="kept between plays"):
        written(tmp_path, source).parts[0].verify(tables(t="move\nTrue\n"))


@pytest.mark.parametrize("store", STORES)
def test_what_passes_game_then_is_refused_however_rarely_it_matters(tmp_path, store):
    top, write, read = STORES[store]
    (tmp_path / "near.py").write_text(NEAR)
    # The last play leaves everything as it was at first.
    source = (
        f"{top}\ndef rules(game):\n n = 199 - game.adversary('n', range(200))\n {write}\n"
        f" return game.then(last)\ndef last(game):\n return {read} != 123"
    )
    with pytest.raises(InputError, match="one play changes another"):
        _ = written(tmp_path, source).schemas


@pytest.mark.parametrize(
    "top", ["iter(range(10**6))", "(n for n in range(10**6))", "map(abs, range(10**6))", "iter([0] * 9999)"]
)
def test_an_iterator_that_plays_use_up_is_refused(tmp_path, top):
    source = f"""
        CARDS = {top}
        def rules(game):
            return game.adversary("n", range(200)) not in (100, 101) or sum(1 for _ in CARDS) > 0
    """
    with pytest.raises(InputError, match="The rules change CARDS"):
        _ = written(tmp_path, source).schemas


@pytest.mark.parametrize(
    "top",
    [
        "open(__file__)",
        "csv.reader(open(__file__))",
        "csv.DictReader(open(__file__))",
        "re.finditer('a', 'aaa')",
        "sqlite3.connect(':memory:').execute('select 1')",
    ],
)
@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_tables_do_not_win_by_a_stream_that_the_first_play_drains(tmp_path, top):
    source = f"""
        import csv, re, sqlite3
        LINES = {top}
        def rules(game):
            n = game.adversary("n", range(5))
            return sum(1 for _ in LINES) == 0 or n in (0, 4)
    """
    with pytest.raises(InputError, match="The rules change LINES"):
        written(tmp_path, source).parts[0].verify({})


def test_a_file_that_each_play_rewinds_is_one_game(tmp_path):
    source = """
        TEXT = open(__file__)
        def rules(game):
            TEXT.seek(0)
            return game.adversary("n", range(600)) < 10 * len(TEXT.read())
    """
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (400, limits[1]))
    try:
        assert written(tmp_path, source).parts[0].verify({}).lost == 0
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


CACHES = {
    "dict": "MEMO = {}\ndef square(n): return MEMO.setdefault(n, n * n)",
    "default": "def square(n, memo={}): return memo.setdefault(n, n * n)",
    "functools": "from functools import cache\n@cache\ndef square(n): return n * n",
    "bounded": "from functools import lru_cache\n@lru_cache(2)\ndef square(n): return n * n",
    "array": "import numpy\nMEMO = numpy.zeros(9, int)\ndef square(n):\n MEMO[n] = n * n\n return MEMO[n]",
    "lazy": "ALL = None\ndef square(n):\n global ALL\n ALL = ALL or [0, 1, 4]\n return ALL[n]",
}


@pytest.mark.parametrize("kind", CACHES)
def test_a_cache_works(tmp_path, kind):
    source = (
        f"{CACHES[kind]}\ndef rules(game):\n return game.then(root, game.adversary('n', range(9)) % 3)\n"
        "def root(game, n):\n return game.decide('root', range(3), square=square(n)) == n"
    )
    part = written(tmp_path, source).parts[0]
    found = winning_tables(part)
    assert found["root"].rows == {("0",): "0", ("1",): "1", ("4",): "2"}
    assert part.verify(found).lost == 0


def test_what_a_cache_held_before_the_first_play_is_kept(tmp_path):
    source = """
        from functools import cache, lru_cache
        one, other = cache(lambda n: object()), lru_cache(9)(lambda n: object())
        FIRST = one(0), other(0)
        def rules(game):
            n = game.adversary("n", range(3))
            return ((one(n), other(n)) == FIRST) == (n == 0)
    """
    assert winning_tables(written(tmp_path, source).parts[0]) == {}


def test_random_numbers_are_refused_unless_each_play_seeds_them(tmp_path):
    source = """
        from random import Random
        LUCK = Random(0)
        def rules(game, seeded=False):
            n = game.adversary("n", range(60))
            if seeded:
                LUCK.seed(n)
            return LUCK.random() < 0.9
    """
    with pytest.raises(InputError, match="not repeatable"):
        _ = written(tmp_path, source).schemas
    assert written(tmp_path, source, seeded=True).digest


def test_a_passing_change_to_large_data_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(kept_state, "SPARE_ITEMS", 0)
    source = """
        BIG = [0] * 50_000
        def rules(game):
            n = game.adversary("n", range(50))
            before, BIG[7] = BIG[7], n == 20 or 0
            return n != 21 or before == 1
    """
    with pytest.raises(InputError, match="one play changes another"):
        _ = written(tmp_path, source).schemas


def test_a_stale_cache_is_refused_though_both_orders_agree(tmp_path):
    source = """
        MEMO = {}
        def rules(game):
            n = game.adversary("n", range(300))
            return MEMO.setdefault(n // 3, n != 151)
    """
    with pytest.raises(InputError, match="The rules change MEMO"):
        _ = written(tmp_path, source).schemas
    with pytest.raises(InputError, match="The rules change MEMO"):
        written(tmp_path, source).parts[0].verify({})


@pytest.mark.parametrize(
    ("top", "value"),
    [
        ("@cache\ndef name(pair): return repr(pair)", "name((True if n == 4 else 1, 0)) == '(1, 0)'"),
        (
            "@dataclass(frozen=True)\nclass Key:\n n: int = field(compare=False)\n"
            "@cache\ndef fine(key): return key.n != 4",
            "fine(Key(n))",
        ),
        ("RUNS = count()", "next(RUNS) > 0 or n != 4"),
    ],
)
def test_a_key_that_confuses_plays_is_refused(tmp_path, top, value):
    imports = "from dataclasses import *\nfrom functools import cache\nfrom itertools import count"
    source = f"{imports}\n{top}\ndef rules(game):\n n = game.adversary('n', range(9))\n return {value}"
    with pytest.raises(InputError, match="one play changes another"):
        _ = written(tmp_path, source).schemas


def test_a_cache_stops_merging(tmp_path):
    source = """
        from functools import cache
        size = cache(len)
        def rules(game):
            return size(tuple(game.adversary("a", [0, 1]) for _ in range(40))) > 0
    """
    with pytest.raises(TooLarge, match=r"could not be merged: .* `size`, which outlives the play"):
        _ = written(tmp_path, source).schemas


# What stands at the top of the file, and an expression that takes something from luck or from the clock.
LUCK = [
    ("import random", "random.random()"),
    ("from random import choice", "choice('ab')"),
    ("from random import Random", "Random().randrange(9)"),
    ("from random import SystemRandom\nR = SystemRandom()", "R.random()"),
    ("import random, functools\nf = functools.partial(random.random)", "f()"),
    ("import secrets", "secrets.randbelow(9)"),
    ("import os", "os.urandom(1)"),
    ("import os", "os.getpid()"),
    ("import uuid", "uuid.uuid4()"),
    ("import numpy as np", "np.random.rand()"),
    ("import numpy as np", "np.random.default_rng().random()"),
    ("import numpy as np", "np.random.RandomState().rand()"),
    ("import numpy as np\nSEED = None", "np.random.RandomState(SEED).rand()"),
    ("import numpy as np", "np.datetime64('now')"),
    ("import numpy as np\nWHEN = 'now'", "np.datetime64(WHEN)"),
    ("import uuid", "uuid.uuid1()"),
    ("import random, numpy as np", "random.seed(1); random.random(); np.random.rand()"),
    ("import random, numpy as np\nrandom.seed(1)", "np.random.rand()"),
    ("from statistics import NormalDist", "NormalDist().samples(1)"),
    ("import random, threading", "(t := threading.Thread(target=lambda: random.random())).start(); t.join()"),
    ("", "open('/dev/urandom', 'rb').close()"),
    ("import time", "time.perf_counter()"),
    ("from datetime import datetime", "datetime.now()"),
    ("import datetime", "datetime.date.today()"),
]
SEEDED = [
    "import random, numpy as np\nrandom.seed(1)\nnp.random.seed(1)\nX = random.random() + np.random.rand()",
    "from multiprocessing.pool import ThreadPool\nwith ThreadPool(2) as pool: X = pool.map(abs, [0, 1])",
    "import random\nrandom.seed(1)\nX = random.random()",
    "from random import Random\nX = Random(1).sample(range(9), 3)",
    "from random import Random\nR = Random()\nR.seed(3)\nX = R.random()",
    "import numpy as np\nnp.random.seed(1)\nX = np.random.rand()",
    "import numpy as np\nX = np.random.default_rng(1).random()",
    "import numpy as np\nX = np.random.RandomState(1).rand()",
    "from numpy.random import RandomState as R\nX = R(seed=1).rand()",
    "import logging, time\nlogging.getLogger('x').warning('loading')\ntime.sleep(0)\nX = 1",
]


@pytest.mark.parametrize(("top", "draw"), LUCK)
@pytest.mark.parametrize("where", ["top", "rare play", "caught"])
@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_luck_and_the_clock_are_refused_at_their_line_though_they_change_nothing(tmp_path, top, draw, where):
    body = {
        "top": f"X = {draw}  # here\ndef rules(game): return True",
        "rare play": f"def rules(game):\n if game.adversary('n', range(99)) == 77:\n  {draw}  # here"
        "\n return True",
        "caught": f"def rules(game):\n try: {draw}  # here\n except: pass\n return True",
    }
    with pytest.raises(InputError, match=r"(?s)not repeatable, since.*# here"):
        _ = written(tmp_path, f"{top}\n{body[where]}").schemas


@pytest.mark.parametrize("module", ["random", "numpy.random"])
def test_a_draw_before_the_seed_is_refused(tmp_path, module):
    source = f"import {module} as r\nX = r.random() < 0.5\nr.seed(0)\ndef rules(game): return X"
    with pytest.raises(InputError, match=r"line 2: .* unseeded"):
        written(tmp_path, source)


@pytest.mark.parametrize("make", ["random.Random(1)", "np.random.default_rng(1)", "np.random.RandomState(1)"])
def test_a_generator_that_runs_on_from_play_to_play_is_refused(tmp_path, make):
    source = f"import random, numpy as np\nR = {make}\ndef rules(game):\n return R.random() < 2"
    with pytest.raises(InputError, match=r"line 4: .* unseeded"):
        _ = written(tmp_path, source).schemas


@pytest.mark.parametrize("source", SEEDED)
def test_seeded_numbers_make_one_game(tmp_path, source):
    last = "return game.decide('t', [repr(X)]) == repr(X)"
    in_play = "def rules(game):\n " + source.replace("\n", "\n ") + f"\n {last}"
    digests = {written(tmp_path, text).digest for text in [f"{source}\ndef rules(game): {last}", in_play] * 2}
    assert len(digests) == 1


def test_a_closure_that_keeps_state_is_refused_each_time_and_left_as_it_was():
    opened = set()

    def rules(game):
        prize = game.adversary("prize", range(3))
        opened.add(game.decide("door", range(3)))
        return prize in opened

    for function in (rules, rules, cloudpickle.loads(cloudpickle.dumps(rules))):
        with pytest.raises(InputError, match="The rules change opened"):
            _ = load_game(function).schemas
    assert not opened


def test_a_game_with_payoffs_may_keep_nothing_either():
    def rules(game, taken=[]):  # noqa: B006
        taken.append(game.player("one").decide("take", range(3)))
        return {"one": len(set(taken))}

    with pytest.raises(InputError, match="The rules change"):
        backward_induction(Then(load_rules(rules, {})), "first")


def test_any_function_is_a_game():
    square = cache(lambda n: n * n)

    def last(game, n):
        return game.decide("root", range(4), square=square(n)) == n

    def rules(game, size=2):
        return game.then(last, game.adversary("n", range(size)))

    for game in (load_game(rules, {"size": 3}), load_game(partial(rules, size=3))):
        assert (game.name, game.parameters) == ("rules", {"size": 3})
        assert len(winning_tables(game.parts[0])["root"].rows) == 3
    assert winning_tables(load_game(lambda game: game.adversary("a", [False, True])).parts[0]) is None
    assert load_game({"game": "casino", "rounds": 3, "mulligans": 1}, {"rounds": 2}).parameters["rounds"] == 2
    for wrong in (3, print):
        with pytest.raises(InputError, match="function"):
            load_game(wrong)


@pytest.mark.parametrize(
    "misuse",
    [
        "game.adversary('a', 3)",
        "game.adversary([0, 1])",
        "game.chance('a', [1])",
        "game.chance('a')",
        "game.choose('t', [0])",
        "game.decide('t', [0], 1)",
        "game.decide('t', options=[0])",
        "game.player('one').decide('t')",
        "game.player('one').chance('a', {0: 1})",
        "game.player()",
        "game.then(lambda game: True)",
        "game.then(rules, n=1)",
        "bool(game.then(rules))",
        "game.kept = 1",
    ],
)
def test_no_except_hides_a_misuse(tmp_path, misuse):
    with pytest.raises(InputError, match="line 2:"):
        _ = written(tmp_path, f"def rules(game):\n try: {misuse}\n except: pass\n return True").schemas


def test_an_endless_loop_is_stopped_without_signals_even_under_a_bare_except(tmp_path, monkeypatch):
    monkeypatch.setattr(blame, "STALL_SECONDS", 0.1)
    monkeypatch.delattr(signal, "setitimer", raising=False)
    source = "def rules(game):\n try:\n  while True: abs(0)\n except: return True"
    with pytest.raises(InputError, match="never to end"):
        written(tmp_path, source).parts[0].verify({})


def test_numpy_scalars_are_the_numbers_that_they_are():
    def last(game, n, pair):
        return game.decide("copy", np.arange(3), n=n, pair=pair) == np.int64(n)

    def rules(game, size=2):
        n = np.int8(game.adversary("n", np.arange(size)))
        return game.then(last, n, (n, np.True_))

    game = load_game(rules, {"size": np.int64(3)})
    assert type(game.parameters["size"]) is int
    assert winning_tables(game.parts[0])["copy"].rows["2", "(2, True)"] == "2"


def test_checking_tables_explores_nothing():
    def rules(game):
        return all(game.decide("say", range(1000), turn=turn, hat=0) == 7 for turn in range(30)) or [
            game.decide("rest", range(1000), turn=turn) for turn in range(30)
        ] < [0]

    part = load_game(rules).parts[0]
    assert part.verify(tables(say="turn,hat,move\n*,*,7\n")).lost == 0
    assert gap_in_words(part.verify({}).loss.gap) == "say.csv has no row for hat=0, turn=0."
    with pytest.raises(InputError, match=r"sees \(hat, turn\) here, but its table has the columns \(turn\)"):
        part.verify(tables(say="turn,move\n*,7\n"))
    with pytest.raises(TooLarge):
        _ = part.schemas


def test_a_refusal_gives_a_size_that_is_past_the_limit():
    with pytest.raises(TooLarge, match="some 400,000,000 runs"):
        _ = load_game(
            lambda game: game.adversary("a", range(20000)) > game.adversary("b", range(20000))
        ).schemas


def test_the_limit_on_tables_is_exact(monkeypatch):
    def rules(game, count=5):
        return all(game.decide(f"t{at}", [True]) for at in range(count))

    monkeypatch.setattr(names, "MAX_TABLES", 5)
    assert len(load_game(rules).schemas) == 5
    with pytest.raises(TooLarge, match="limit of 5 tables"):
        _ = load_game(rules, {"count": 6}).schemas


def test_a_mistake_is_placed_in_the_file_and_not_in_a_dataclass(tmp_path):
    source = """
        from dataclasses import dataclass
        @dataclass(frozen=True)
        class State: n: int
        def step(game, at): return game.then(step, State(at.n))  # here
        def rules(game): return game.then(step, State(0))
    """
    with pytest.raises(InputError, match=r"(?s)returns to an earlier state.*# here"):
        _ = written(tmp_path, source).schemas


def test_an_error_names_the_kept_state_that_may_have_caused_it(tmp_path):
    source = """
        LEFT = [0, 1, 2]
        def rules(game):
            LEFT.remove(game.adversary("v", LEFT))
            return True
    """
    with pytest.raises(InputError, match="change LEFT"):
        _ = written(tmp_path, source).schemas


def test_odds_that_miss_by_rounding_are_told_so(tmp_path):
    source = "def rules(game): return game.chance('v', {0: 0.7, 1: 0.3, 2: 1 - 0.7 - 0.3}) < 2"
    with pytest.raises(InputError, match=r"floats are rounded.*Fraction"):
        _ = written(tmp_path, source).schemas


@pytest.mark.parametrize(
    "top",
    [
        "import sqlite3\nN = sqlite3.connect(':memory:').execute('select random()').fetchall()",
        "import numpy as np\nN = np.array('now', dtype='datetime64[s]')",
    ],
)
def test_luck_or_the_clock_inside_a_library_is_refused(tmp_path, top):
    with pytest.raises(InputError, match="line 2: this code is not repeatable"):
        _ = written(tmp_path, f"{top}\ndef rules(game): return N is not None").schemas


@pytest.mark.parametrize(
    "top",
    [
        "import tempfile\nwith tempfile.TemporaryDirectory() as N: pass",
        "import tempfile\nwith tempfile.TemporaryDirectory() as it: N = {'log': [it]}",
        "import numpy as np\nN = [np.array([(1, 2), [3]], dtype=object)]",
        "import numpy as np\nN = np.empty(9)",
    ],
)
def test_paths_and_addresses_may_differ_from_load_to_load(tmp_path, top):
    game = written(tmp_path, f"{top}\ndef rules(game): return N is not None")
    assert game.parts[0].verify({}).plays == 1


@pytest.mark.parametrize(
    "top",
    [
        "def deck(seed=None): return np.random.RandomState(seed).rand()  # here\nX = deck(1), deck()",
        "X = np.random.rand()  # here\nnp.random.seed(0)",
        "saved = np.random.get_state()\nX = np.random.rand()  # here\nnp.random.set_state(saved)",
        "S = np.random.get_state()\nnp.random.seed(0)\nnp.random.set_state(S)\nnp.random.rand()  # here",
        "saved = random.getstate()\nrandom.seed(0)\nrandom.setstate(saved)\nX = random.random()  # here",
        "X = copy.deepcopy(random.Random()).random()  # here",
        "from concurrent.futures import ThreadPoolExecutor as Pool\n"
        "with Pool() as pool: X = pool.submit(random.randrange, 2).result()  # here",
    ],
)
def test_one_seed_excuses_no_other_draw(tmp_path, top):
    for _ in range(2):
        with pytest.raises(InputError, match=r"(?s)unseeded.*# here"):
            written(tmp_path, f"import copy, random, numpy as np\n{top}\ndef rules(game): return True")


@pytest.mark.parametrize(
    ("top", "draw"),
    [
        ("R = np.random.RandomState(1)", "copy.deepcopy(R).random()"),
        ("R = np.random.default_rng(1)", "copy.deepcopy(R).random()"),
        ("R = random.Random(1)", "copy.deepcopy(R).random()"),
        ("R = random.Random(1)\nSAVED = R.getstate()", "R.setstate(SAVED) or R.random()"),
        ("S = np.random.get_state()\nnp.random.seed(1)\nX = np.random.rand()\nnp.random.set_state(S)", "X"),
        ("S = random.getstate()\nrandom.seed(1)\nX = random.random()\nrandom.setstate(S)", "X"),
    ],
)
def test_a_seeded_state_may_be_saved_and_restored(tmp_path, top, draw):
    source = f"import copy, random, numpy as np\n{top}\ndef rules(game): return ({draw}) < 1"
    assert written(tmp_path, source).parts[0].verify({}).plays == 1


@pytest.mark.parametrize(
    ("top", "draw"),
    [("S = random.getstate()", "random.setstate(S) or random"), ("R = random.Random()", "copy.deepcopy(R)")],
)
def test_an_unseeded_state_from_the_top_is_refused_in_a_play(tmp_path, top, draw):
    source = f"import copy, random\n{top}\ndef rules(game): return ({draw}).random() < 1"
    with pytest.raises(InputError, match=r"line 3: .* unseeded"):
        _ = written(tmp_path, source).schemas
