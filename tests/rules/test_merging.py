"""Merging changes nothing but the time: native runs are the reference."""

import linecache
import subprocess
import sys
import zlib
from pathlib import Path
from types import SimpleNamespace

import pytest
from rules.kit import winning_tables, written
from rules.programs import program

import synth
from synth.families.loader import load_game
from synth.frontend import agreement, budget, graphs
from synth.frontend.agreement import require_agreement
from synth.frontend.blame import Obstacle
from synth.frontend.merging.explorer import MergingExplorer
from synth.frontend.names import schemas_of
from synth.frontend.record import graph_digest
from synth.frontend.shares import explored_in_shares
from synth.frontend.supervision import supervised
from synth.frontend.traces import Moves, replay_of
from synth.kernel.calls import Then
from synth.kernel.errors import InputError, TooLarge
from synth.kernel.games.rules.explore import Explorer
from synth.kernel.referee import replay
from synth.runtime import processes

LADDER = Path(__file__).parents[2] / "results" / "ladder"


def findings(rules, merging, most=10**6):
    """The digest, and what becomes of an arbitrary strategy; or else the error. Then runs and obstacle."""
    rules, report = rules.fresh(), SimpleNamespace(runs=0, obstacle="")

    def explored(choose=None):
        if not merging:
            explorer = Explorer(choose, tick=budget.Budget(most))
            found = supervised(rules, lambda: explorer.explore(Then(rules)))
        else:
            explorer = MergingExplorer(rules, choose)
            found = supervised(rules, explorer.merged)
            require_agreement(rules, found)
            report.obstacle = report.obstacle or explorer.obstacle
        report.runs = report.runs or explorer.runs
        return found

    def policy(table, row):
        cells = options[table, row].cells
        return cells[zlib.crc32(repr((table, row)).encode()) % len(cells)]

    try:
        game = explored()
        options = {(table, row): each for table, row, each in game.decisions}
        moves = Moves(schemas_of(game), policy)
        played = (
            replay_of(explored(moves), moves, False)
            if merging
            else replay(Then(rules), schemas_of(game), policy)
        )
    except Obstacle as obstacle:
        found, report = findings(rules, False)
        report.obstacle = str(obstacle)
        return found, report
    except TooLarge:
        raise
    except InputError as error:
        return str(error), report
    loss = played.loss and [(step.call.name, step.cell) for step in played.loss.play]
    rows = {name: table.rows for name, table in played.used.items()}
    return (graph_digest(game), played.plays, played.lost, loss, rows), report


def compared(game, most=10**6):
    """The runs and obstacles, as written and with merging, once the two have agreed."""
    rules = game.parts[0].rules
    (expected, native), (found, merged) = (findings(rules, each, most) for each in (False, True))
    assert found == expected
    return native, merged


def check_programs(folder, seeds):
    fewer = 0
    for seed in seeds:
        try:
            native, merged = compared(written(folder, program(seed)), most=1500)
        except TooLarge:
            continue
        except AssertionError as error:
            raise AssertionError(f"seed {seed}") from error
        fewer += merged.runs < native.runs
    return fewer


def test_generated_programs_go_as_they_do_natively(tmp_path):
    assert check_programs(tmp_path, range(60)) > 25


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("batteries", {"batteries": 4, "good": 2, "tries": 4}),
        ("turntable", {"moves": 1}),
        ("nim", {"heaps": [2, 2, 3]}),
        ("graph_hats", {"edges": "01 12 02", "colours": 4, "proper": True}),
        ("mastermind", {"pegs": 2, "colours": 2, "guesses": 3}),
        ("poison", {"bottles": 4, "tasters": 3}),
        ("mulligan_rules", {"classes": [1, 1], "rounds": 2}),
    ],
)
def test_the_ladder_merges_as_it_is(name, settings):
    native, merged = compared(load_game(LADDER / f"{name}.py", settings))
    assert not merged.obstacle and merged.runs <= native.runs


def test_a_long_loop_costs_one_run_for_each_edge():
    explorer = MergingExplorer(load_game(LADDER / "batteries.py", {"batteries": 6, "good": 3}).parts[0].rules)
    explorer.merged()
    assert explorer.runs <= 20 * 7 * 15


def test_a_set_whose_order_is_never_seen_merges(tmp_path):
    source = """
        def rules(game):
            marks = set()
            for turn in range(5):
                marks.add(game.adversary("a", [0, 8, 16]))
            return game.decide("t", [0, 1, 8], size=len(marks)) in marks
    """
    native, merged = compared(written(tmp_path, source))
    assert not merged.obstacle and merged.runs < native.runs / 5


@pytest.mark.parametrize("use", ["any(right)", "sum(right) > 1", "not all(right)"])
def test_a_generator_with_a_name_merges_as_one_without(tmp_path, use):
    right = "(game.decide('t', range(3), i=i) == 1 for i in range(5))"
    named = compared(written(tmp_path, f"def rules(game):\n right = {right}\n return {use}"))[1]
    inline = compared(written(tmp_path, f"def rules(game):\n return {use.replace('(right)', right)}"))[1]
    assert not named.obstacle and named.runs == inline.runs


def test_a_small_game_is_never_merged_however_it_looks(tmp_path):
    source = """
        def rules(game):
            n = game.adversary("n", range(500))
            return n > 0 or sum(game.adversary("a", [0, 1]) for _ in range(13)) > 3
    """
    assert not written(tmp_path, source).parts[0].explored.merged


def test_a_loop_that_is_left_whole_is_named(tmp_path):
    source = """
        def rules(game):
            try:
                return all(game.adversary("a", [0, 1]) for _ in range(3))
            except KeyError:
                return False
    """
    assert compared(written(tmp_path, source))[1].obstacle.startswith("game.py, line 3: this loop lies")


TRAPS = {
    "a decision met twice, but only after a merge": """
        def rules(game):
            if game.adversary("first", [False, True]):
                game.decide("t", [0, 1])
            game.adversary("pause", [0, 1])
            n = game.decide("t", [0, 1])
            return n == game.adversary("last", [0, 1])
    """,
    "a set's order": """
        def rules(game):
            marks = set()
            for n in game.adversary("order", [(0, 8), (8, 0)]):
                marks.add(n)
            game.adversary("pause", [0, 1])
            return list(marks)[0] == 0
    """,
    "a frozenset's order": """
        def rules(game):
            marks = frozenset(game.adversary("order", [(0, 8), (8, 0)]))
            game.adversary("pause", [0, 1])
            return list(marks)[0] == 0
    """,
    "identity, in a helper": """
        def same(one, other): return one is other
        def rules(game):
            one = tuple([1, 2])
            other = one if game.adversary("copy", [False, True]) else tuple([1, 2])
            game.adversary("pause", [0, 1])
            return same(one, other)
    """,
    "a shadowed builtin": """
        def any(items): return list(items)[-1]
        def rules(game):
            return any(game.adversary("a", [False, True]) for _ in range(3))
    """,
    "a list that changes under its loop": """
        def rules(game):
            items, total = [0, 1, 2], 0
            for n in items:
                if n == 1: del items[:]
                total += game.adversary("a", [0, 1])
                if n == 1 and total: items += [5, 6, 7]
            return total % 2 == 0
    """,
    "a dict that changes under its loop": """
        def rules(game):
            items, total = {0: 0, 1: 0}, 0
            for key, n in items.items():
                items[1 + total] = game.adversary("a", [0, 1])
                total += n + game.adversary("b", [0, 1])
            return total == 1
    """,
    "an iterator with two names": """
        def rules(game):
            one = iter(range(5))
            other = one if game.adversary("same", [False, True]) else iter(range(5))
            game.adversary("pause", [0, 1])
            return next(one) == next(other)
    """,
    "a parameter that is changed and put back": """
        def rules(game, pile=[]):
            pile.append(game.adversary("a", [0, 1]))
            game.adversary("pause", [0, 1])
            return pile.pop() == 0
    """,
    "a dict with gaps, which gains and loses keys under its loop": """
        def rules(game):
            items = dict.fromkeys(range(5))
            for key in range(game.adversary("gaps", [0, 3])):
                del items[key]
            for key in [0, 1, 2]:
                items.pop(key, None)
            items = items if game.adversary("copy", [False, True]) else dict(list(items.items()))
            game.adversary("pause", [0, 1])
            met = 0
            for key in items:
                if (met := met + 1) > 1: break
                del items[key]
                items[key + 10] = None
            return key == 4
    """,
    "a variable that may be unbound": """
        def rules(game):
            if game.adversary("a", [True, False]) == False:
                n = 1
            game.adversary("pause", [0, 1])
            return n == 1
    """,
}


@pytest.mark.parametrize("trap", TRAPS)
def test_a_trap_goes_as_it_does_natively(tmp_path, trap):
    compared(written(tmp_path, TRAPS[trap]))


ORDERED = "s = set([8, 0] if h == 150 else [0, 8])"
# What is done before a decision, and a value after it. Only `h == 150` may tell.
RARE = {
    "dict": ("p = [0, 0]", "len(dict(refill(p, i, game.decide('a', [0, 1])) for i in range(2))) == 2"),
    "sum": ("p = np.zeros(1)", "sum(refill(p, i + game.decide('a', [0])) for i in range(2))[0] == 1"),
    "a global and a keyword": ("[n for n in range(2)]; dict(n=0)", "n == 2"),
    "a global and a parameter": ("[n for n in range(2)]; (lambda n: n)(0)", "n == 2"),
    "an exception in a set": (ORDERED, "any({0: True}[x] for x in s)"),
    "rounding in a set": (ORDERED, "sum(y for x in s for y in {0: (1e40, 1.0), 8: (-1e40,)}[x]) == 1"),
    "a tie in a set": (ORDERED, "str(max(y for x in s for y in {0: [1], 8: [True]}[x])) == '1'"),
    "a library's class": ("Counter.h = h", "Counter.h != 150"),
    "a library's method": ("Counter.total.h = h", "Counter.total.h != 150"),
    "a library's function": ("renamed.h = h", "renamed.h != 150"),
    "a key put back": (
        "d = {0: 0, 1: 1} if h == 150 else {1: 1, 0: 0}; it = iter(d); next(it); d[0] = d.pop(0)",
        "next(it) == 0",
    ),
}


@pytest.mark.parametrize("case", RARE)
def test_a_rare_play_goes_as_it_does_natively(tmp_path, case):
    before, value = RARE[case]
    # A `try` keeps its statement whole, so only those that make no call have one.
    ending = f"return bool({value})" if "game" in value else f"try: return g == 0 and {value}"
    source = f"""
        from collections import Counter, namedtuple as renamed
        {"import numpy as np" * ("np." in before)}
        n = 2
        def refill(buffer, *items):
            buffer[:] = items
            return buffer
        def rules(game):
            h = game.adversary("h", range(80, 151))
            if h != 150 and {"game" in value}: return True
            {before}
            g = game.decide("g", range(2))
            {ending}
            {"except Exception: return False" * ("game" not in value)}
    """
    found, _ = findings((game := written(tmp_path, source)).parts[0].rules, True)
    assert not isinstance(found, str)
    compared(game)


@pytest.mark.parametrize("again", ["[True, False]", "[False, True]"])
def test_a_return_to_a_state_is_named_though_the_first_runs_are_native(tmp_path, again):
    source = f"def rules(game):\n while game.adversary('again', {again}): pass\n return True"
    with pytest.raises(InputError, match="returns to an earlier state"):
        _ = written(tmp_path, source).digest


def test_a_small_game_never_loads_the_rewriter(tmp_path):
    (path := tmp_path / "small.py").write_text("def rules(game): return game.decide('t', [0, 1]) == 1")
    script = (
        "import sys; from synth.families.loader import load_game; load_game(sys.argv[1]).digest; "
        "sys.exit('synth.frontend.merging.rewrite' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, path], check=False).returncode == 0


def test_a_cell_merges_only_if_its_source_is_the_one_that_ran():
    source = "def rules(game):\n return sum(game.adversary('a', [0, 1]) for _ in range(8)) > 3\n"
    exec(compile(source, "<cell>", "exec"), space := {})
    for text, merges in ((source, True), (source.replace("> 3", "> 4"), False)):
        linecache.cache["<cell>"] = len(text), None, text.splitlines(True), "<cell>"
        native, merged = compared(load_game(space["rules"]))
        assert (merged.runs < native.runs) == merges
    assert "line 1: it is no `def` whose source can be read" in merged.obstacle


def test_a_refusal_names_the_line_that_prevented_merging(tmp_path):
    source = """
        def rules(game):
            total = 0
            for n in (n for n in range(40)):
                total += game.adversary("a", range(3))
            return total > 0
    """
    with pytest.raises(TooLarge, match=r"could not be merged: game.py, line 4: .* holds a generator"):
        _ = written(tmp_path, source).schemas


@pytest.mark.parametrize(
    "kind",
    [
        "@dataclass(frozen=True)\nclass Box:\n n: InitVar[int]\n"
        " def __post_init__(self, n): object.__setattr__(self, 'secret', n)",
        "class Box(namedtuple('Base', '')):\n"
        " def __new__(kind, n):\n  box = tuple.__new__(kind)\n  box.secret = n\n  return box",
    ],
)
def test_game_then_tells_apart_attributes_that_are_no_fields(tmp_path, kind):
    source = (
        f"from collections import namedtuple\nfrom dataclasses import InitVar, dataclass\n{kind}\n"
        "def rules(game): return game.then(guess, Box(game.adversary('n', [0, 1])))\n"
        "def guess(game, box): return game.decide('guess', [0, 1]) == box.secret"
    )
    assert winning_tables(written(tmp_path, source).parts[0]) is None


@pytest.mark.parametrize("count", [2, 5])
@pytest.mark.parametrize(("name", "settings"), [("fitch-cheney", {"deck": 6}), ("liar", {"items": 5})])
def test_shares_are_numbered_as_one_walk_is(name, settings, count, monkeypatch):
    monkeypatch.setattr(processes, "core_count", lambda: count)
    monkeypatch.setattr("synth.runtime.child.can_fork", lambda: True)
    part = load_game(name, settings).parts[0]
    native = explored_in_shares(Explorer, lambda kind: (it := kind()).explore(part.start) and it, count)
    merged = explored_in_shares(MergingExplorer, lambda kind: (it := kind(part.rules)).merged() and it, count)
    assert graph_digest(native) == graph_digest(merged) == graph_digest(Explorer().explore(part.start))


def test_a_mistake_between_shares_is_placed_at_its_line(tmp_path, monkeypatch, always_merging):
    monkeypatch.setattr(budget, "RUNS_PER_SHARE", 1)
    monkeypatch.setattr(processes, "core_count", lambda: 2)
    source = "def rules(game, top=2):\n n = game.adversary('n', range(40))\n"
    source += " return game.decide('t', range(top if n < 20 else 3)) == 0"
    with pytest.raises(InputError, match=r"line 3: .* two different sets of options"):
        _ = written(tmp_path, source).schemas
    game = written(tmp_path, source, top=3)
    assert game.digest == graph_digest(Explorer().explore(game.parts[0].start))


@pytest.fixture
def always_merging(monkeypatch, in_process):
    monkeypatch.setattr(graphs, "NATIVE_RUNS", 0)


@pytest.mark.parametrize(
    "use",
    ["next(iter({0}))", "[*{0}][0]", "(lambda: [x for x in {0}])()[1]", "None\n for first in {0}: break"],
)
def test_a_set_of_constants_keeps_its_order(tmp_path, use):
    for n in range(12):
        names = "{" + ", ".join(repr(f"{word}{n}") for word in ["ida", "dan", "south"][: 2 + n % 2]) + "}"
        loop = (
            f"\n for name in {names}:\n  if game.decide('t', range(2), name=name, first=first): return False"
        )
        source = f"def rules(game):\n game.adversary('a', range(2))\n first = {use.format(names)}{loop}"
        source += "\n return True"
        assert not compared(written(tmp_path, source))[1].obstacle


def test_any_all_and_tuple_merge_on_every_python():
    part = load_game(Path(__file__).parent / "faults" / "any_on_3_14.py").parts[0]
    assert part.explored.merged and len(part.explored.decisions) == 2


SUMS = """
    def rules(game, n=6):
        total = 0
        for _ in range(n):
            total += game.adversary("coin", [0, 1])
        return game.decide("guess", range(n + 1), odd=total % 2) == total
"""


@pytest.mark.parametrize("every_option", [0, 10**6])
@pytest.mark.parametrize("shares", [1, 3])
def test_any_one_wrong_edge_is_found(tmp_path, monkeypatch, every_option, shares):
    monkeypatch.setattr(agreement, "in_shares", lambda test, _: [test(at, shares) for at in range(shares)])
    monkeypatch.setattr(agreement, "EVERY_OPTION", every_option)
    rules = written(tmp_path, SUMS, n=3).parts[0].rules
    found = MergingExplorer(rules).merged()
    require_agreement(rules, found)
    nodes = found.graph.nodes
    for at, node in list(enumerate(nodes)):
        for branch, child in enumerate(node.children):
            # A decision's options that lead to one node are one edge, so the wrong one must make a new edge.
            wrong = 1 - child if child < 2 and every_option else at - 1 - (child == at - 1)
            if every_option or wrong not in node.children:
                nodes[at] = node._replace(
                    children=(*node.children[:branch], wrong, *node.children[branch + 1 :])
                )
                with pytest.raises(InputError, match="do not agree"):
                    require_agreement(rules, found)
        nodes[at] = node


@pytest.mark.parametrize("slip", [None, 11])
@pytest.mark.parametrize("start", ["play(game, slip)", "game.then(play, slip)"])
def test_the_referee_finds_the_same_in_shares(tmp_path, monkeypatch, in_process, slip, start):
    source = f"""
        def rules(game, slip=None): return {start}
        def play(game, slip):
            n = game.adversary("n", range(14))
            return game.decide("copy", range(14), n=n) == n and (n < 11 or slip is None)
    """
    tables = winning_tables(written(tmp_path, source).parts[0])
    part = written(tmp_path, source, slip=slip).parts[0]
    alone = part.verify(tables)
    monkeypatch.setattr(budget, "RUNS_PER_SHARE", 1)
    monkeypatch.setattr("synth.runtime.processes.core_count", lambda: 3)
    shared = part.verify(tables)
    assert (shared.plays, shared.lost, shared.used) == (14, 3 if slip else 0, alone.used)
    assert not slip or shared.loss.play[0].value == slip


def test_a_fault_in_merging_gives_no_verdict(tmp_path, monkeypatch, always_merging):
    winnable = written(tmp_path, SUMS.replace("odd=total % 2", "total=total"))
    assert winnable.parts[0].confirm_graph()
    monkeypatch.setattr(MergingExplorer, "fold_alike", lambda self, frame: setattr(frame, "results", [0] * 7))
    with pytest.raises(InputError, match="do not agree"):
        synth.solve(Path(tmp_path / "game.py"), workers=1)


def test_a_verdict_says_whether_it_rests_on_merging(tmp_path):
    written(tmp_path, SUMS)
    for n, merged in ((6, False), (24, True)):
        result = synth.solve(tmp_path / "game.py", parameters={"n": n}, workers=1)
        check = synth.check(tmp_path / "game.py", result, parameters={"n": n})
        assert (result.verdict, result.merged, check.valid, check.merged) == (
            "impossible",
            merged,
            True,
            merged,
        )


def test_an_unmerged_check_runs_no_rewritten_code(tmp_path, monkeypatch, always_merging):
    for name, seen in (("impossible", "odd=total % 2"), ("strategy", "total=total")):
        monkeypatch.setattr("synth.frontend.refereeing.NATIVE_PLAYS", 0)
        written(tmp_path, SUMS.replace("odd=total % 2", seen))
        result = synth.solve(game := tmp_path / "game.py", workers=1)
        assert (result.verdict, result.merged) == (name, True)
        with monkeypatch.context() as patch:
            patch.delattr(MergingExplorer, "prepare")
            check = synth.check(game, result, unmerged=True)
        assert (check.verdict, check.merged, check.plays) == (name, False, result.plays)


def test_a_situation_that_recurs_on_both_sides_of_game_then_agrees(tmp_path):
    source = """
        def last(game, total):
            return game.decide("bet", range(2), parity=0) == total % 2 and game.adversary("end", [0, 1]) == 0
        def rules(game):
            total = sum([game.adversary("coin", range(2)) for _ in range(4)])
            total += game.decide("bet", range(2), parity=0)
            total += game.decide("bet", range(2), parity=total % 2)
            return game.then(last, total + game.decide("bet", range(2), parity=0))
    """
    rules = written(tmp_path, source).parts[0].rules
    require_agreement(rules, merged := MergingExplorer(rules).merged())
    assert graph_digest(merged) == graph_digest(Explorer().explore(Then(rules)))


def test_a_vast_game_that_ends_in_game_then_is_merged_with_no_native_try(tmp_path, monkeypatch):
    source = """
        def end(game, total): return total > 0
        def rules(game):
            total = 0
            for _ in range(30):
                total = (total + game.adversary("a", range(3))) % 5
            return game.then(end, total)
    """
    monkeypatch.delattr(graphs, "UsersExplorer")
    assert written(tmp_path, source).parts[0].explored.merged
