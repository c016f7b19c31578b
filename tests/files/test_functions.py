"""Strategies as Python functions."""

import re

import pytest
from support import ROOT, synth

import synth as api
from synth.families.loader import load_game
from synth.strategies.checking import check_folder
from synth.strategies.loading import load_given, load_goal, load_rows, load_strategy, written_rows
from synth.strategies.published import published_strategy


def hats(game):
    a, b = game.adversary("a", [0, 1]), game.adversary("b", [0, 1])
    return game.decide("alice", [0, 1], other_hat=b) == a or game.decide("bob", [0, 1], other_hat=a) == b


ALICE = "def alice(other_hat):\n    return other_hat\n"
BOB = "def bob(other_hat):\n    return 1 - other_hat\n"


def saved(folder, text, name="mine.py"):
    (folder / name).write_text(text)
    return folder / name


def test_a_file_and_a_mapping_are_checked_like_tables(tmp_path):
    game = load_game(hats)
    assert check_folder(game, saved(tmp_path, ALICE + BOB)).plays == 4
    assert check_folder(
        game, {"alice": lambda other_hat: other_hat, "bob": lambda **seen: 1 - seen["other_hat"]}
    )
    lost = check_folder(game, {"alice": lambda: 0, "bob": lambda: 0})
    assert not lost and "1 of 4 plays" in lost.reason
    assert "explored" not in vars(game.parts[0])


def test_names_and_values_arrive_as_python_has_them():
    def rules(game):
        pair = game.adversary("pair", [(1, "1"), (None, frozenset({True}))])
        return game.decide("turn-1", [1, None], **{"the pair": pair, "in": ""}) == pair[0]

    assert check_folder(load_game(rules), {"turn_1": lambda the_pair, in_: in_ or the_pair[0]})


@pytest.mark.parametrize(
    ("bob", "said"),
    [
        (
            "def bobb(other_hat):\n    return 0\n",
            "line 3: bobb is no table of this game. Did you mean bob?\n",
        ),
        (
            "def bob(other_hta):\n    return 0\n",
            "line 3: bob sees no column other_hta. Did you mean other_hat?",
        ),
        ("def bob(other_hat):\n    return 1 // other_hat\n", "line 4: ZeroDivisionError"),
        (
            "def bob(other_hat):\n    return 2\n",
            "line 4: bob(other_hat=0) returns 2, but the options are 0, 1",
        ),
        ("def bob():\n    return [0]\n", "line 4: bob() returns no move"),
        ("def bob():\n    raise SystemExit\n", "line 4: SystemExit"),
        ("def bob(:\n", "line 3: this is not valid Python"),
    ],
)
@pytest.mark.parametrize("load", [load_strategy, load_given, load_rows])
def test_a_mistake_is_shown_at_its_line(tmp_path, load, bob, said):
    with pytest.raises(api.InputError, match=re.escape(f"mine.py, {said}")):
        load(load_game(hats), saved(tmp_path, ALICE + bob))


def test_only_given_rows_may_lack_a_function(tmp_path):
    path = saved(tmp_path, "def bobs(x):\n    return x\ndef alice(other_hat):\n    return bobs(other_hat)\n")
    with pytest.raises(api.InputError, match="has no function bob"):
        load_strategy(load_game(hats), path)
    given = load_given(load_game(hats), path)
    assert {name: table.rows for name, table in given.items()} == {"alice": {("0",): "0", ("1",): "1"}}
    assert not written_rows(given)
    with pytest.raises(api.InputError, match="robert is no table"):
        load_given(load_game(hats), {"alice": lambda: 0, "robert": lambda: 0})


def test_a_function_need_not_know_what_the_others_rule_out():
    def rules(game):
        secret = game.adversary("secret", "ab")
        word = game.decide("send", [0, 1, 2], secret=secret)
        return game.decide("guess", "ab", word=word) == secret and game.decide("bow", [True])

    functions = {"send": lambda secret: "ab".index(secret), "guess": lambda word: "ab"[word]}
    assert len(load_given(load_game(rules), functions)["guess"].rows) == 2
    del functions["send"]
    with pytest.raises(api.InputError, match=r"(?s)IndexError.*guess\(word=2\)"):
        load_given(load_game(rules), functions)


def test_the_published_slave_is_completed(tmp_path):
    path = saved(
        tmp_path,
        "def slave_play(told, bob_so_far):\n"
        "    odd = told.startswith('large') and 'KQJA'[len(bob_so_far)] == told[6]\n"
        "    return 'BR'[told.endswith('red') != odd]\n",
    )
    game = load_game("mulligan")
    rows = load_given(game, path)["slave_play"].rows
    assert published_strategy(game)["slave_play"].rows.items() <= rows.items()
    result = api.solve("mulligan", given=path, workers=1)
    assert check_folder(game, result, load_goal(game, path))


def test_a_result_its_tables_and_its_certificate_are_strategies():
    pair = {"players": 2, "colours": 2}
    game, result = load_game("hats", pair), api.solve("hats", parameters=pair, workers=1)
    assert check_folder(game, result) and check_folder(game, result.tables)
    first = result.tables["player0"]
    assert not check_folder(game, {"player0": first, "player1": lambda hat0: first(hat1=hat0)})
    assert check_folder(game, {"player0": first, "player1": lambda hat0: 1 - first(hat1=hat0)})
    harder = {"players": 2, "colours": 3}
    proof = api.prove("hats", parameters=harder, workers=1)
    assert check_folder(load_game("hats", harder), proof).verdict == "impossible"
    with pytest.raises(api.InputError, match="A strategy is a path"):
        check_folder(game, 7)


def test_nothing_in_a_folder_is_run(tmp_path):
    saved(tmp_path, "other_hat,move\n0,0\n1,1\n", "alice.csv")
    saved(tmp_path, f"open({str(tmp_path / 'ran')!r}, 'w')\n{BOB}", "bob.py")
    assert not check_folder(load_game(hats), tmp_path)
    with pytest.raises(api.InputError, match="would not be read"):
        load_given(load_game(hats), tmp_path)
    assert not (tmp_path / "ran").exists()


def test_the_commands_take_a_file_of_functions(tmp_path):
    game = ["hats", "--set", "players=2", "--set", "colours=2"]
    wins = saved(tmp_path, "def player0(hat1): return hat1\ndef player1(hat0): return 1 - hat0\n")
    slip = saved(tmp_path, "def player0(hat1): return hat1\ndef player1(hat0): return 1\n", "slip.py")
    assert "win all 4 plays" in synth("show", *game, wins).stdout
    assert "1 row differs" in synth("diff", *game, wins, slip, code=1).stdout
    assert "1 move changed, proved least" in synth("solve", *game, "--near", slip).stdout


def test_a_graph_is_no_function():
    game = load_game("casino", {"rounds": 18, "mulligans": 5})
    for load in (load_strategy, load_given):
        with pytest.raises(api.InputError, match="graph"):
            load(game, {"graph_v1": lambda: 0})


@pytest.mark.parametrize("load", [load_strategy, load_rows])
def test_a_function_that_never_returns_is_blamed(tmp_path, monkeypatch, load):
    monkeypatch.setattr("synth.frontend.blame.STALL_SECONDS", 0.2)
    with pytest.raises(api.InputError, match=r"mine\.py, line 4: .* never to end"):
        load(load_game(hats), saved(tmp_path, ALICE + "def bob():\n    while True: pass\n"))


def test_functions_may_keep_state_beside_the_rules():
    cell = {}
    exec(
        "calls = []\n"
        "def rules(game):\n    n = game.adversary('n', range(300))\n"
        "    return game.decide('parity', [0, 1], n=n) == n % 2\n"
        "def parity(n):\n    calls.append(n)\n    return n % 2\n",
        cell,
    )
    assert check_folder(load_game(cell["rules"]), {"parity": cell["parity"]})


def test_rules_cannot_swallow_a_functions_error():
    def rules(game):
        try:
            return game.decide("answer", [True])
        except Exception:
            return True

    with pytest.raises(api.InputError, match=r"(?s)ZeroDivisionError.*called as answer"):
        load_strategy(load_game(rules), {"answer": lambda: 1 / 0})


def test_chain_takes_functions():
    game = load_game("hard")
    folder = ROOT / "tests/casino/hard"

    def function(table):
        return lambda **seen: table.move(tuple(seen[column] for column in table.schema.header[:-1]))

    functions = {
        name.replace("/", "_"): function(table) for name, table in load_strategy(game, folder).items()
    }
    assert api.chain("hard", functions, games=2).rows == api.chain("hard", folder, games=2).rows


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-32", "cp1252"])
def test_code_that_python_could_not_read_is_refused(tmp_path, encoding):
    (path := tmp_path / "saved.py").write_text(f"{ALICE}{BOB}# é\n", encoding)
    for call in (lambda: api.check(hats, path), lambda: api.solve(path)):
        with pytest.raises(api.InputError, match=r"saved\.py is not in an encoding .* Save it as UTF-8"):
            call()


def test_code_may_have_a_byte_order_mark_or_declare_its_encoding(tmp_path):
    for top, encoding in (("", "utf-8-sig"), ("# coding: cp1252\n", "cp1252")):
        (path := tmp_path / "saved.py").write_text(f"{top}{ALICE}{BOB}# é\n", encoding, newline="\r\n")
        assert api.check(hats, path)
