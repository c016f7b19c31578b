import dataclasses
import inspect
import json
import pickle
import pkgutil
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from html.parser import HTMLParser
from importlib import import_module

import numpy as np
import pytest
from support import synth_json

import synth
from synth.api.boundary import keywords_of
from synth.cli.commands import COMMANDS
from synth.render.facts import facts

HOSTILE = "<script>alert(1)</script>"


def hats(game, colours=2):
    first, second = game.adversary("first", range(colours)), game.adversary("second", range(colours))
    alice = game.decide("alice", range(colours), other_hat=second)
    bob = game.decide("bob", range(colours), other_hat=first)
    return alice == first or bob == second


def echo(game, name="plain"):
    told = game.adversary("told", [(1, "a"), frozenset({2}), None, True, "1", "", name])
    return game.decide("echo", [(1, "a"), frozenset({2}), None, True, "1", "", name], self=told) == told


@pytest.fixture(scope="module")
def solved():
    return synth.solve(hats, parameters={"colours": 2})


def test_a_function_is_a_game_and_its_tables_are_callable(solved):
    alice, bob = solved.tables["alice"], solved.tables["bob"]
    assert all(alice(other_hat=b) == a or bob(other_hat=a) == b for a in (0, 1) for b in (0, 1))
    assert alice.records() == [{"other_hat": hat, "move": alice(other_hat=np.int64(hat))} for hat in (0, 1)]
    assert pickle.loads(pickle.dumps(solved)).tables["bob"].records() == bob.records()


def test_moves_are_the_values_that_the_rules_use():
    table = synth.solve(echo).tables["echo"]
    for value in (1, "a"), frozenset({2}), None, True, "1", "":
        assert table(self=value) == value and type(table(self=value)) is type(value)
    assert table(self=[1, "a"]) == (1, "a") and table(self={2}) == {2}
    assert all(row["self"] == row["move"] for row in table.records())
    with pytest.raises(synth.InputError, match="no row for self=1"):
        table(self=1)
    with pytest.raises(synth.InputError, match=r"by name: self\. It got told"):
        table(told=1)


def test_a_result_stands_wherever_a_path_does(solved):
    functions = {"alice": lambda other_hat: other_hat, "bob": lambda other_hat: 1 - other_hat}
    assert synth.check(hats, solved) and synth.check(hats, functions) and synth.check(hats, solved.tables)
    assert not synth.check(hats, functions | {"bob": functions["alice"]})
    assert synth.diff(hats, solved, solved.tables).same
    assert synth.solve(hats, near=solved).distance == 0
    assert synth.solve(hats, given=solved).files == solved.files
    assert "win all 4 plays" in synth.show(hats, solved).text
    assert synth.report(hats, solved, diff=functions).check.valid
    proof = synth.prove(hats, parameters={"colours": 3})
    assert proof.tables == {}
    assert synth.check(hats, proof, parameters={"colours": 3}).verdict == "impossible"
    assert "#variable=" in synth.export(hats, proof, parameters={"colours": 3}, format="opb").text


def test_a_dict_is_a_spec():
    spec = {"game": "casino", "rounds": 5, "mulligans": 2}
    assert synth.check(spec, synth.solve(spec)).valid
    swept = synth.sweep(spec, parameters={"mulligans": range(1, 3), "rounds": 5})
    assert [cell.verdict for cell in swept.cells] == ["impossible", "strategy"]


def test_a_function_is_swept_and_valued(tmp_path):
    swept = synth.sweep(hats, parameters={"colours": "2..3"}, out=tmp_path)
    assert swept.counts == {"strategy": 1, "impossible": 1, "unknown": 0, "error": 0}
    assert synth.check(hats, swept.cells[1].folder, parameters=swept.cells[1].parameters).valid
    odds = synth.value(hats, parameters={"colours": 3})
    assert (odds.kind, odds.odds, odds.best) == ("odds", Fraction(2, 3), "proved")
    assert odds.tables["alice"](other_hat=0) in range(3)


def test_a_record_is_frozen_and_is_the_commands_json(tmp_path):
    (matrix := tmp_path / "m.csv").write_text("3,-1\n-2,1\n")
    answer = synth.value(matrix, row_mix=[Fraction(1, 2), 0.5])
    assert answer.value == Fraction(1, 7) and answer.best_column.payoff == 0
    assert json.loads(json.dumps(facts(answer))) == synth_json("value", matrix, "--row-mix", "1/2,1/2")
    assert "expected" not in facts(answer)
    with pytest.raises(dataclasses.FrozenInstanceError):
        answer.value = 1


def test_each_command_that_answers_is_a_function_with_its_flags():
    for module in pkgutil.iter_modules(synth.__path__):
        if module.name not in ("__main__", "bundled"):
            import_module(f"synth.{module.name}")
    assert all(getattr(synth, name).__name__ == name for name in synth.__all__)
    for name in COMMANDS.keys() - {"init", "list", "play"}:
        assert inspect.isfunction(function := getattr(synth, name))
        assert {*COMMANDS[name].signature().parameters} - {"json"} <= set(keywords_of(function))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: synth.solve(3), "game: it should be text or a path or a dict or a function, not 3"),
        (lambda: synth.solve(None), "game: it should be"),
        (lambda: synth.solve("liar", time_limit="9"), "time_limit: it should be a number, not '9'"),
        (lambda: synth.solve("liar", parameters=["items=3"]), "parameters: it should be a dict"),
        (lambda: synth.solve("liar", parameters={3: 4}), "parameters: its keys should be text"),
        (lambda: synth.prove("liar", workers=1.5), "workers: it should be a whole number"),
        (lambda: synth.check("liar", hats), "A strategy is a path"),
        (lambda: synth.export("liar", format="cnf"), "format: it should be 'dimacs' or .*, not 'cnf'"),
        (lambda: synth.sweep("liar", parameters={"items": []}), "no values"),
        (lambda: synth.sweep("liar", parameters={"items": range(10**9)}), "over 10,000 cells"),
        (lambda: synth.solve("liar", time_limit=-1), "In Python, --time-limit is time_limit="),
    ],
)
def test_a_wrong_argument_is_named(call, cause):
    with pytest.raises(synth.InputError, match=cause):
        call()


def test_a_flag_in_a_message_is_explained_and_users_text_is_kept():
    with pytest.raises(synth.InputError, match="In Python, --out is out=") as caught:
        synth.check("liar", "my --out folder")
    assert str(caught.value) == "my --out folder does not exist."


def test_a_misspelt_keyword_is_named():
    with pytest.raises(TypeError, match=r"solve\(\) has no keyword timelimit. Did you mean time_limit"):
        synth.solve("liar", timelimit=3)


def test_displays_keep_users_text_as_text(tmp_path):
    (matrix := tmp_path / "m.csv").write_text(f",{HOSTILE},b\nc,3,-1\nd,-2,1\n")
    hostile = {"name": HOSTILE}
    result = synth.solve(echo, parameters=hostile)
    wrong = {"echo": lambda self: "" if self == HOSTILE else self}
    for record in (
        result,
        result.tables["echo"],
        synth.check(echo, wrong, parameters=hostile),
        synth.diff(echo, result, wrong, parameters=hostile),
        synth.show(echo, result, parameters=hostile),
        synth.sweep(echo, parameters={"name": [HOSTILE, "b"]}),
        synth.value(matrix),
    ):
        texts, parser = [], HTMLParser()
        parser.handle_data = texts.append
        parser.feed(page := record._repr_html_())
        assert "<script" not in page and HOSTILE in "".join(texts)
    assert "<script" not in synth.report(echo, result, parameters=hostile)._repr_html_()


def test_each_analysis_reaches_a_worker_that_cannot_be_forked():
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(synth.value, hats).result().odds == 1
        assert thread.submit(synth.value, "rock-paper-scissors").result().value == 0
        assert thread.submit(synth.capacity, deck=5).result().deck == 5
        assert thread.submit(synth.deduce, "group-theory").result().consistent


@pytest.mark.parametrize(
    ("game", "flag"),
    [("hats", {"ties": "last"}), ("hats", {"labels": "none"}), ("rock-paper-scissors", {"ties": "last"})],
)
def test_a_flag_of_another_analysis_is_refused(game, flag):
    with pytest.raises(synth.InputError, match=f"--{next(iter(flag))} does not apply"):
        synth.value(game, **flag)
