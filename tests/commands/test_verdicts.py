import json
import re
import shlex
import shutil

import dratify
import pytest
from support import synth, synth_json

import synth as api


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("solved")
    synth("prove", "six-cards", "--out", folder, code=1)
    return folder


def test_prove_on_a_winnable_deck_writes_the_strategy(solved):
    assert synth_json("check", "six-cards", solved)["valid"] is True
    record = json.loads((solved / "result.json").read_text())
    assert record["verdict"] == "strategy"
    assert {"format", "parameters", "digest", "solver", "seed"} <= record.keys()


def test_the_suggested_check_runs_and_a_forgotten_set_is_pointed_out(tmp_path):
    out = tmp_path / "my result"
    said = synth("solve", "six-cards", "--set", "deck.classes=[3, 3]", "--out", out, code=1).stdout
    assert "Valid: impossible" in synth(*shlex.split(said.splitlines()[-1])[1:]).stdout
    assert "--set 'deck.classes=[3,3]'" in synth("check", "six-cards", out, code=1).stdout


def test_a_broken_row_is_told_and_mended_with_one_change(solved, tmp_path):
    broken = shutil.copytree(solved, tmp_path / "broken")
    header, first, *rest = (broken / "slave_guess.csv").read_text().splitlines()
    wrong = "small:B" if first.rpartition(":")[2].startswith("A") else "small:A"
    (broken / "slave_guess.csv").write_text("\n".join([header, f"{first.rpartition(',')[0]},{wrong}", *rest]))
    check = synth_json("check", "six-cards", broken, code=1)
    assert (check["valid"], check["verdict"]) == (False, "unknown")
    assert any("the team dies" in line for line in check["losing_play"])

    mended = synth_json("solve", "six-cards", "--near", broken, "--out", tmp_path / "mended")
    assert mended["least"] is True
    assert len(mended["changes"]) == mended["distance"] == 1
    assert (
        "1 move changed, proved least"
        in synth("check", "six-cards", tmp_path / "mended", "--near", broken).stdout
    )
    (tmp_path / "mended/least/main/proof.lrat").write_text("")
    (tmp_path / "mended/least/main/proof.txt").write_text("")
    synth("check", "six-cards", tmp_path / "mended", "--near", broken, code=1)
    synth("check", "six-cards", tmp_path / "mended/least/main", code=1)


def test_an_impossibility_under_given_rows_holds_only_under_them(solved, tmp_path):
    given, other, out = tmp_path / "given", tmp_path / "other", tmp_path / "out"
    for folder, card in ((given, "A1"), (other, "B1")):
        folder.mkdir()
        (folder / "master_card.csv").write_text(f"bob_card,bob_plays,card\n*,*,{card}\n")
    result = api.solve("six-cards", given=given, out=out)
    assert result.conditional and "only under the given rows" in result.reason
    assert api.check("six-cards", out, given=given).conditional
    assert not api.check("six-cards", out)
    assert not api.check("six-cards", out, given=other)
    assert not api.check("six-cards", solved, given=given)


def test_unused_given_rows_are_listed_and_misnamed_tables_refused(tmp_path):
    (tmp_path / "slave_play.csv").write_text("told,bob_so_far,master_so_far,play\nlarge:A1,RRR,BBB,R\n")
    assert api.solve("six-cards", given=tmp_path).unused == (f"{tmp_path}/slave_play.csv row 2",)
    (tmp_path / "slave_play.csv").rename(tmp_path / "slave_plays.csv")
    with pytest.raises(api.InputError, match=r"Did you mean slave_play\.csv"):
        api.solve("six-cards", given=tmp_path)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["solve", "muligan"], "Did you mean mulligan?"),
        (["solve", "mulligan", "--set", "rounds"], "KEY=VALUE"),
        (["solve", "mulligan", "--workers", "0"], "--workers"),
        (["solve", "mulligan", "--time-limit", "nan"], "--time-limit"),
        (["check", "mulligan", "nowhere"], "does not exist"),
    ],
)
def test_bad_input_exits_2_with_one_json_object(arguments, said):
    done = synth(*arguments, "--json", code=2)
    assert said in done.stderr
    assert json.loads(done.stdout)["verdict"] == "unknown"


def test_list_names_the_bundled_games():
    assert {"mulligan", "standard-52", "six-cards", "seven-cards", "easy", "hard"} <= set(
        synth_json("list")["games"]
    )


def test_a_result_is_not_a_boolean():
    with pytest.raises(TypeError, match="verdict"):
        bool(api.Result(verdict=api.Verdict.UNKNOWN, reason=""))


def test_exported_files_let_outside_tools_confirm_a_result(tmp_path):
    from pysat.formula import CNF
    from pysat.solvers import Glucose4

    synth("prove", "seven-cards", "--out", tmp_path)
    formula = synth("export", "seven-cards", tmp_path, "--format", "dimacs").stdout
    proof = synth("export", "seven-cards", tmp_path, "--format", "drat").stdout
    assert "send[" in formula
    assert dratify.check_proof(dratify.parse_dimacs(formula), proof).ok
    for mulligans, winnable in ((2, False), (3, True)):
        settings = ["--set", "rounds=2", "--set", "information.large.mulligans=2", "--set", "deck.rank=[1]"]
        settings += ["--set", f"epilogue={{rounds=6,mulligans={{large={mulligans - 1},small=3}}}}"]
        whole = CNF(from_string=synth("export", "easy", *settings).stdout)
        assert Glucose4(bootstrap_with=whole).solve() == winnable


@pytest.mark.parametrize(("mulligans", "winnable"), [(0, False), (1, True)])
def test_exported_opb_has_the_games_verdict(mulligans, winnable):
    from ortools.sat.python import cp_model

    settings = ["--set", "rounds=2", "--set", f"mulligans={mulligans}"]
    header, *lines = synth("export", "casino", "--format", "opb", *settings).stdout.splitlines()
    model = cp_model.CpModel()
    bits = {f"x{at + 1}": model.new_bool_var("") for at in range(int(header.split()[2]))}
    constraints = [line.split() for line in lines if not line.startswith("*")]
    for *terms, _, bound, _ in constraints:
        model.add(sum(int(w) * bits[x] for w, x in zip(terms[::2], terms[1::2], strict=True)) >= int(bound))
    assert len(constraints) == int(header.split()[4])
    assert (cp_model.CpSolver().solve(model) == cp_model.OPTIMAL) == winnable


@pytest.mark.parametrize(
    ("game", "name", "text", "words"),
    [
        ("hard", "prolog/slave_play.csv", "", "prologue/slave_play.csv"),
        ("mulligan", "Slave Play.csv.txt", "", "slave_play.csv, or move it"),
        ("mulligan", "notes.txt", "", "holds no table"),
        ("hats-line", "player1.csv", "ahead,heard,move\n*,*,7\n", "row 2: 7 is never an option"),
    ],
)
def test_given_rows_that_would_change_the_question_are_refused(tmp_path, game, name, text, words):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(text)
    assert words in synth("solve", game, "--given", tmp_path, code=2).stderr


@pytest.mark.parametrize(
    "arguments", [("check",), ("check", "mulligan", "nowhere"), ("solve", "easy", "--bogus")]
)
def test_every_failure_is_one_json_object(arguments):
    failure = synth_json(*arguments, code=2)
    assert failure["verdict"] == "unknown" and failure["error"]
    assert failure.get("valid") is (False if arguments[0] == "check" else None)


def test_a_certificate_is_not_exported_for_another_game(tmp_path):
    synth("prove", "six-cards", "--set", "deck.classes=[3,3]", "--out", tmp_path)
    assert "Did you forget --set" in synth("export", "six-cards", tmp_path, code=1).stderr


def test_the_opb_header_counts_equalities_and_bits():
    header, *lines = synth(
        "export", "casino", "--set", "rounds=3", "--set", "mulligans=1", "--format", "opb"
    ).stdout.splitlines()
    numbers = [re.findall(r"(?<![x\d])\d+", line) for line in lines if not line.startswith("*")]
    bits = max(sum(map(int, each)) for each in numbers).bit_length()
    assert re.fullmatch(rf"\* #variable= \d+ #constraint= {len(numbers)} #equal= 0 intsize= {bits}", header)
