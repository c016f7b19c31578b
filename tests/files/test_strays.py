"""Reading a rules game's tables without exploring it, and naming the rows that fit nothing."""

import shlex

import pytest
from support import ROOT, synth

import synth as api
from synth.families.loader import load_game
from synth.strategies.checking import check_folder
from synth.strategies.loading import load_given, load_rows, load_strategy, stored_certificate


def echo(game, values=(20, 1500)):
    value = game.adversary("value", values)
    return game.decide("my-answer", ["Yes", "No"], value=value, n=3) == ("Yes", "No")[value == values[0]]


def table(folder, rows, header="value,n,move", name="my-answer.csv"):
    (folder / name).write_text(f"{header}\n{rows}\n")
    return folder


@pytest.mark.parametrize(
    ("values", "rows"),
    [
        (("red", "Dark blue"), "RED,3.0,no\ndarkblue,3,YES"),
        (("01", "1"), "01,3,No\n1,3,Yes"),
        ((1, "1"), "1,3,No\n'1',3,Yes"),
        (("ab", "AB"), "ab,3,No\nAB,*,Yes\nAB,3,Yes"),
        ((True, (1, "a")), "TRUE,3,No\n\"(1,'a')\",3,Yes"),
        (("*", "", "RB"), "'*',3,No\n,3,Yes\nR?,*,Yes"),
        ((20, 1500), "20.0,3,No\n*,*,Yes"),
    ],
)
def test_what_reading_forgives_needs_no_exploring(tmp_path, values, rows):
    game = load_game(echo, {"values": values})
    (tmp_path / "result.json").write_text('{"format": 1, "files": {}, "digest": "old"}')
    (tmp_path / "notes.csv").write_text("my notes")
    check = check_folder(game, table(tmp_path, rows, "Value,N,Move", "My Answer.CSV"))
    assert check.reason.startswith("The tables win") and "row" not in check.reason
    assert "explored" not in vars(game.parts[0])


def test_a_game_too_large_to_explore_is_checked(tmp_path):
    def vast(game):
        return sum(game.decide("pick", range(100), turn=turn) for turn in range(10)) == 70

    assert check_folder(load_game(vast), table(tmp_path, "*,7.0", "turn,move", "pick.csv")).plays == 1
    assert check_folder(load_game(vast), table(tmp_path, "*,8", "turn,move", "pick.csv")).losing_play


@pytest.mark.parametrize(
    ("values", "cell"), [((20, 1500), '"1,500"'), ((20, 1500), "1500 kg"), (("red", "green"), "grene")]
)
def test_a_slip_is_named_by_check_and_refused_as_given_or_near(tmp_path, values, cell):
    game = load_game(echo, {"values": values})
    folder = table(tmp_path, f"{values[0]},3,No\n{cell},3,No")
    assert f"row 3 (value={cell.strip(chr(34))})" in check_folder(game, folder).hint
    for load in (load_given, load_rows):
        with pytest.raises(api.InputError, match=f"row 3: the game never shows .* Did you mean {values[1]}"):
            load(game, folder)


def test_a_thousand_is_not_taken_for_one(tmp_path):
    with pytest.raises(api.InputError, match="could be 1 or 1000"):
        load_rows(load_game(echo, {"values": (1, 1000)}), table(tmp_path, '"1,000",3,No'))


@pytest.mark.parametrize(("values", "extra"), [((20, 1500), 7), (("item1", "item2"), "item3"), ("ab", "c?")])
def test_an_extra_row_passes_and_is_named(tmp_path, values, extra):
    game = load_game(echo, {"values": values})
    folder = table(tmp_path, f"{values[0]},3,No\n{values[1]},3,Yes\n{extra},3,No")
    check = api.check(echo, folder, parameters={"values": values}, near=folder)
    assert (check.valid, check.distance) == (True, 0)
    assert f"the game never produces: {folder}/my-answer.csv row 4 (value={extra})" in check.reason
    assert f"row 4 (value={extra})" in check_folder(game, folder).reason


@pytest.mark.parametrize("load", [load_strategy, stored_certificate])
def test_a_certificate_that_cannot_be_shown_or_exported_leads_to_a_check(load):
    folder = ROOT / "tests/fixtures/format-1/casino-bounds"
    with pytest.raises(api.InputError) as error:
        load(load_game("casino"), folder)
    assert "Did you forget" not in str(error.value) and "Leave it out" not in str(error.value)
    flags = shlex.split(str(error.value).partition("run `synth check` on it, adding ")[2].removesuffix("."))
    assert "Valid: impossible" in synth("check", "casino", folder, *flags).stdout


def test_a_nearest_strategy_names_the_rows_that_it_passed_over(tmp_path):
    result = api.solve(echo, near=table(tmp_path, "20,3,No\n15000,3,No"), workers=1)
    assert "my-answer.csv row 3 (value=15000)" in result.reason
