"""Zero-sum matrices: known values, an independent library, and files as people save them."""

import random
from fractions import Fraction as F

import pytest
from support import synth, synth_json

from synth.analyses.matrices.mixes import read_mix
from synth.analyses.matrices.numbers import readings
from synth.analyses.matrices.reading import read_matrix
from synth.analyses.matrices.simplex import saddle_points, solve_file, solve_matrix
from synth.kernel.analyses.matrix import confirm
from synth.kernel.errors import InputError


@pytest.fixture
def read(tmp_path):
    """The matrix, if `value` answers for it."""

    def read(text, **options):
        (tmp_path / "game.csv").write_text(text, encoding="utf-8")
        solve_file(tmp_path / "game.csv", options)
        return read_matrix(tmp_path / "game.csv", **options)

    return read


def test_rock_paper_scissors(tmp_path):
    answer = synth_json(
        "value", "rock-paper-scissors", "--column-mix", "40%,25%,35%", "--out", tmp_path / "o"
    )
    assert answer["value"] == "0" and answer["saddle_points"] == []
    assert answer["row_mix"] == answer["column_mix"] == {"rock": "1/3", "paper": "1/3", "scissors": "1/3"}
    payoffs = {"rock": "1/10", "paper": "1/20", "scissors": "-3/20"}
    assert answer["best_row"] == {"moves": ["rock"], "payoff": "1/10", "payoffs": payoffs}
    assert (tmp_path / "o" / "row_mix.csv").read_text().splitlines()[1].startswith("rock,1/3")


def test_the_expected_payoff_of_two_mixes(tmp_path):
    (tmp_path / "p.csv").write_text("2,-2\n0,-1\n")
    answer = synth_json("value", tmp_path / "p.csv", "--row-mix", "1/2,1/2", "--column-mix", "0,2; 0,8")
    assert answer["expected"] == answer["value"] == "-1"
    assert answer["saddle_points"] == [["row 2", "column 2"]]
    assert answer["best_column"]["moves"] == ["column 2"]
    assert "saddle" in synth("value", tmp_path / "p.csv").stdout.lower()


def test_values_agree_with_nashpy():
    import nashpy
    import numpy as np

    rng = random.Random(7)
    for _ in range(80):
        height, width, spread = rng.randint(1, 7), rng.randint(1, 7), rng.choice([1, 3, 100])
        payoffs = [
            [F(rng.randint(-spread, spread), rng.choice([1, 1, 3])) for _ in range(width)]
            for _ in range(height)
        ]
        floats = np.array(payoffs, float)
        rows, columns = nashpy.Game(floats).linear_program()
        value = solve_matrix(payoffs).value
        assert float(value) == pytest.approx(rows @ floats @ columns, abs=1e-6)
        assert all(payoffs[r][c] == value for r, c in saddle_points(payoffs))


def test_payoffs_that_floating_point_cannot_tell_apart():
    tiny = F(1, 10**40)
    payoffs = [[tiny, F(0), F(1)], [F(0), 2 * tiny, F(1)], [F(-1), F(-1), F(-1)]]
    assert solve_matrix(payoffs).value == 2 * tiny / 3


def test_the_check_rejects_mixes_that_are_not_optimal():
    pennies, even = [[F(1), F(-1)], [F(-1), F(1)]], (F(1, 2), F(1, 2))
    assert confirm(pennies, even, even).value == 0
    assert confirm(pennies, (F(49, 100), F(51, 100)), even) is None
    assert confirm(pennies, (F(0), F(0)), even) is None


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *[
            (text, F(-3, 2))
            for text in ("-1.5", "−1,5", "- 3/2", "-1 1/2", "-1½", "-150 %", "(1.5)", "-15e-1")
        ],
        *[(text, F(2469, 2)) for text in ("1,234.5", "1.234,5", "1 234,5", "1'234.5", "$1,234.50")],
        *[(text, F(1, 8)) for text in ("0,125", ".125", "12,5%", "⅛")],
    ],
)
def test_numbers_as_typed(text, number):
    assert set(readings(text).values()) == {number}


@pytest.mark.parametrize(
    "text", ["", "1/0", "nan", "1e99999", "2²", "1/2/2024", "(1,2)", "1,23,4", "--1", "1 2"]
)
def test_what_is_no_number(text):
    assert readings(text) == {}


@pytest.mark.parametrize(
    "text",
    [
        "0.5,-2\n3,0.25",
        "0,5;−2\r\n3;25%\r\n",
        '"0,5",-2\n3,1/4',
        "1/2 -2\n3 1/4",
        "up,0.5,-2\ndown,3,0.25",
        "left,right\n0.5,-2\n3,0.25",
        "left,right\nup,0.5,-2\ndown,3,0.25",
        "\ufeffsep=;\nMy game, round 2;;\n\nme;left;right\nup;0,5;-2\n;;\ndown;3;0,25;\n\nSource: me",
        ",,,\n,,left,right\n,up,0.5,-2\n,down,3,0.25",
        "\tleft\tright\n1\t0,5\t-2\n2\t3\t0,25",
        "me\\you,10,20\nup,0.5,-2\ndown,3,0.25",
        ",0,1\n0,0.5,-2\n1,3,0.25",
        "| | left | right |\n| up | 0.5 | -2 |\n| down | 3 | 0.25 |",
    ],
)
def test_layouts(read, text):
    assert read(text).payoffs == ((F(1, 2), -2), (3, F(1, 4)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,2\n3", "row 2: the matrix is ragged"),
        ("a,b\nx,1,2\ny,3,4,5", "row 3: the matrix is ragged"),
        (",L,R,Row min\nU,3,-1,-1\nD,-2,4,-2\nCol max,3,4,", "margins: 'Row min'(,| and) 'Col max'"),
        (",,Player B,\n,,L,R\nPlayer A,U,3,-1\n,D,-2,4", "at most one row and one column of labels"),
        ("1,,2\n3,4,5", "a payoff is missing"),
        (",5\n3,4\n2,1", "--labels"),
        (",-2,7\n3,0.25,-1", "a payoff is missing"),
        (",a,b\nx,1,2\ny,3,0\nTotal,4,2", "looks like a summary"),
        ("1,2\n3,x", "'x' is no number"),
        ("1,2\nx,3", "--labels"),
        (",a,b\nx,1,2\ny,,", "row 3: there are no payoffs"),
        (",a,b\nx,?,?\ny,1,2", r"row 2: '\?' is no number"),
        (",a,b,c\nx,1,2\ny,3,4", "do not fit"),
        (",a,a\nx,1,2", "2 columns have the label"),
        ('"1,234",2\n3,4', "1.234 or 1234"),
        ("1.234;2\n3;4", "--decimal"),
        ("words\nonly", "no payoffs"),
        ("", "no payoffs"),
    ],
)
def test_what_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize("name", ["u.tsv", "u.txt"])
def test_another_suffix_is_told_to_be_csv(tmp_path, name):
    (path := tmp_path / name).write_text("3\t-1\n-2\t4\n")
    assert "name it u.csv" in synth("value", path, code=2).stderr
    assert synth_json("value", path.rename(tmp_path / "u.csv"))["value"] == "1"


def test_ambiguity_is_settled_by_the_file_or_by_an_option(read):
    assert read("1,234;0,5").payoffs[0][0] == read("1,234;2", decimal="comma").payoffs[0][0] == F(617, 500)
    assert read("1,234;0.5").payoffs[0][0] == read("1,234;2", decimal="point").payoffs[0][0] == 1234
    assert read("0,1\n5,6\n7,8", labels="columns").payoffs == ((5, 6), (7, 8))
    assert read("0,1\n5,6\n7,8", labels="rows").rows == ("0", "5", "7")


@pytest.mark.parametrize(
    "text",
    ["40%,60%,0", "0,4; 0,6; 0", "0,4 0,6 0", "[2/5, 3/5, 0]", "40 % 60 % 0", "b=0,6,A=0,4", "a=40% b=3/5"],
)
def test_mixes_as_typed(text):
    assert read_mix(text, "abc", "mix") == (F(2, 5), F(3, 5), 0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0.33,0.33,0.33", "sum to 99/100"),
        ("1,0", "3 numbers"),
        ("2,-1,0", "no probability"),
        ("d=1", "no move"),
    ],
)
def test_bad_mixes(text, cause):
    with pytest.raises(InputError, match=cause):
        read_mix(text, "abc", "mix")


@pytest.mark.parametrize(
    ("text", "flags", "code", "said"),
    [
        (",L,R,Maximin\nU,3,-1,-1\nD,-2,4,-2\n", [], 2, "'Maximin' looks like a summary"),
        (",L,R\nU,3,-1\nD,-2,4\n# old,9,9\n", [], 2, "commented out"),
        ("0,1\n-3,-1\n-2,-4\n", [], 2, "--labels"),
        ("0,1\n-3,-1\n-2,-4\n", ["--labels", "columns"], 0, "Value: -5/2"),
        ("3,3;1,4\n4,1;2,2\n", [], 2, "pair of payoffs"),
        ("Payoffs for 2 players, 3 x 3:\n 2 -1  0\n-1  3 -2\n 0 -2  4\n", [], 0, "Value: 12/41"),
    ],
)
def test_the_command_answers_rightly_or_refuses(tmp_path, text, flags, code, said):
    (path := tmp_path / "m.csv").write_text(text)
    run = synth("value", path, *flags, code=code)
    assert said in run.stdout + run.stderr


@pytest.mark.parametrize(
    "text",
    [
        '"3,3","0,5"\n"5,0","1,1"',
        "3 3,0 5\n5 0,1 1",
        "3,3;0,5\n5,0;1,1",
        "3,3 1,4\n4,1 2,2",
        ";L;R\nU;3,3;1,4\nD;4,1;2,2",
        "3,-3;-1,1\n-2,2;4,-4",
        "3,-3,-1,1\n-2,2,4,-4",
        "(3,3),(1,4)\n(4,1),(2,2)",
        "3, 3 | 1, 4\n4, 1 | 2, 2",
        "[3,3] [1,4]\n[4,1] [2,2]",
        "[(3,3),(1,4)]\n[(4,1),(2,2)]",
        "3/3,1/4\n4/1,2/2",
    ],
)
def test_pairs_of_payoffs_are_not_taken_for_numbers(read, text):
    with pytest.raises(InputError, match=r"pairs? of payoffs"):
        read(text)


@pytest.mark.parametrize("labels", [None, ("up", "down", "Zeile"), ("1st", "2nd", "p")])
@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize(
    ("rows", "kind"),
    [
        ([[3, -1], [-2, 4], [3, 4]], "maxima"),
        ([[3, -1], [-1, 4], [2, 3]], "totals"),
        ([[-3, -1], [-2, -4], ["3/5", "2/5"]], "probabilities"),
    ],
)
def test_a_margin_that_changes_the_value_is_refused(read, rows, kind, turned, labels):
    if turned and kind != "probabilities":
        rows, kind = [[-cell for cell in row] for row in rows], kind.replace("maxima", "minima")
    elif turned:
        rows = [[3, 1], [2, 4], rows[2]]
    rows = [[label, *row] for label, row in zip(labels, rows, strict=True)] if labels else rows
    text = "\n".join(",".join(map(str, row)) for row in (zip(*rows, strict=True) if turned else rows))
    with pytest.raises(InputError, match=f"margin of {kind}.*--labels"):
        read(text)
    matrix = read(text, labels=("columns" if turned else "rows") if labels else "none")
    assert len(matrix.columns if turned else matrix.rows) == 3


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("3,-1,-1\n-2,4,-2\n3,4,9", "minima"),
        ("3,-1,-1,3\n-2,4,-2,4", "minima"),
        ("0,3,-1,-1\n1,-2,4,-2", "(?s)labels or payoffs.*minima"),
        ("0.5,0.5\n-3,-1\n-2,-4", "probabilities"),
        (",Total,L,R\nU,-4,-3,-1\nD,-6,-2,-4", "'Total'"),
        ("0,3,1\n1,2,4", "first column"),
        ("a,b,c\n1,3,5\n2,6,4", "first column"),
        ("0,0,1\n0,3,-1\n1,-2,4", "first row"),
        ("2023,2024\n3,-1\n-2,4", "first row"),
        ("move,10,20\nU,3,-1\nD,-2,4", "first row"),
        ("move,a,b\n-5,3,-1\n-9,-2,4", "first column"),
        ("U,3,-1\n% old,9,9\nD,-2,4", "commented out"),
        ("1,5\n7,4\n\n5,9\n3,8", "Row 4 follows a gap"),
        ("#1,3,-1\n#2,-2,4\n# old,9,9", "commented out"),
        ("My game\n0 1\n-3 -1\n-2 -4", "start it with #"),
        (",Player B\n3,-1\n-2,4", "payoffs under a title"),
        (",-1,0\n-1,3,-2\n0,-2,4", "lack a payoff"),
        ("NaN,1,5\n1,3,-2\n5,-2,4", "lack a payoff"),
        ("#DIV/0!,-1,7\n-1,3,-2\n0,-2,4", "is no number"),
        ("Price,Low,High\n5,13,9\n7,8,14", "first column"),
        ("Price,Low,High\n7,13,9\n5,8,14", "first column"),
        ("Price,5,7\nLow,-13,-9\nHigh,-8,-14", "first row"),
        ("2 2\n1 -1\n-1 1", "first row"),
        ("0,10,20\n10,3,-1\n20,-2,4", "first row"),
        ("0,10,20\n5,3,-1\n7,-2,4", "first row"),
        ("row,col,payoff\n1,1,3\n1,2,-1\n2,1,-2\n2,2,4", "a row, a column and a payoff"),
        ("Exercise 5 7\nU 3 -1\nD -2 4", "first row"),
        ("U 3 -1\nD -2 4\nPage 9 10", "'Page'"),
        ("sqrt(2),sqrt(3)\n0,-1\n-2,0", "no plain number"),
        ("=A1*2,=B1*2\n0,-1\n-2,0", "no plain number"),
        ("1,000,-2,000\n-3,000,4,000", "inside a number"),
        ("1,500,-2,250\n-3,100,4,750", "inside a number"),
        ("U,3\nM,1,2\nD,4,5", "ragged"),
        ("U,3,oops\nM,1,2\nD,4,5", "'oops' is no number"),
        ("abc,2\n3,4\n5,7", "'abc' is no number"),
        ("3,4\n5,7\n2,abc", "'abc' is no number"),
        ("3 4\n5 7\n2 abc", "'abc' is no number"),
    ],
)
def test_a_doubt_that_bears_on_the_value_is_named(read, text, doubt):
    with pytest.raises(InputError, match=doubt):
        read(text)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0,1\n1,0", F(1, 2)),
        ("1,2\n3,0", F(3, 2)),
        ("1,2,3\n4,5,6\n7,8,9", 7),
        ("3,-1,3\n-2,4,4", 1),
        (",A,B,C\nU,3,-1,-1\nD,-2,4,-2", -1),
        ("0,25;0,75\n0,5;0,125", F(11, 28)),
        ("#1,3,-1\n#2,-2,4", 1),
        ("bid,10,20\n10,3,-1\n20,-2,4", 1),
        ("2,-1,0\n-1,3,-2\n\n0,-2,4", F(12, 41)),
        ("```\n| | L | R |\n|---|---|---|\n| U | 3 | -1 |\n| D | -2 | 4 |\n```", 1),
        ("Left,Middle,Right\n1,5,3\n4,2,6", 3),
        (",Move,Stay\nMove,3,-1\nStay,-2,4", 1),
        ("100,200\n300,150", 180),
        ("1 finger,3,-1\n2 fingers,-2,4", 1),
    ],
)
def test_where_no_other_reading_changes_the_value_it_is_given(read, text, value):
    assert solve_matrix(read(text).payoffs).value == value


@pytest.mark.parametrize("gap", [",", ";", "\t", " "])
@pytest.mark.parametrize("rows", ["3,-1\n-2,4", ",L,R\nU,3,-1\nD,-2,4", "U,3,-1\nD,-2,4"])
@pytest.mark.parametrize(
    "page",
    [
        "Payoffs for 2 players, 3 x 3:\n{}",
        "Exercise 4.2 from the book of 1999\n{}",
        "Game 1, 2024\n\n{}",
        "{}\nSource: page 12, 2024",
        "{}\n\nValue: 1",
        "Table 3: the game\n{}\n\nSee chapter 2 of the notes",
        "# 2 x 2\n{}\n# 9",
    ],
)
def test_a_title_or_a_footer_may_hold_numbers(read, page, rows, gap):
    assert read(page.format(rows.replace(",", gap))).payoffs == ((3, -1), (-2, 4))


@pytest.mark.parametrize("text", ["1O;2O;\n\n\n5\n6", "3x\n1,2\n3,4"])
def test_a_title_that_can_be_no_row_is_noted(read, text):
    assert read(text).skipped == (1,)


def test_labels_in_a_comment_do_not_cost_a_row(read):
    with pytest.raises(InputError, match="remove the #"):
        read("# L,R\n3,-1\n-2,4\n0,0", labels="columns")


def test_a_comment_that_can_be_no_row_is_skipped(read):
    assert read("3,-1\n#9,9\n-2,4\n1,0").payoffs == ((3, -1), (-2, 4), (1, 0))


@pytest.mark.parametrize(
    "text",
    [
        "3. -1.\n-2. 1.",
        "3.000000000000000000e+00 -1.000000000000000000e+00\n-2.e+00 1.0e+00",
        "[[ 3. -1.]\n [-2.  1.]]\n",
        "[[ 3.\n  -1.]\n [-2.\n   1.]]",
        "[[3, -1], [-2, 1]]",
        "[[3,-1],\r\n [-2,1]]",
        "# mine\nA = np.array([\n  [3, -1],  # up\n  [-2, 1],\n])",
        "array([[ 3., -1.],\n       [-2.,  1.]], dtype=float32)",
        "[[np.int64(3), np.float64(-1.0)], [Fraction(-4, 2), 1]]",
        "((3, -1), (-2, 1))",
        "{{3, -1}, {-2, 1}}",
        "A = [3 -1; -2 1];",
        "[3, -1\n -2, 1]",
        "[ 3 -1]\n[-2  1]",
        "3,(1)\n(2),1",
    ],
)
def test_a_matrix_as_programs_print_it(read, text):
    matrix = read(text)
    assert (matrix.payoffs, matrix.skipped, matrix.doubts) == (((3, -1), (-2, 1)), (), ())
    assert solve_matrix(matrix.payoffs).value == F(1, 7)


def test_a_bare_point_is_no_label(read):
    assert solve_matrix(read(" 0.    0.75  0.25\n-1.    0.25  0.5\n").payoffs).value == 0


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[[3, -1], [-2, 1]", "brackets do not match"),
        ("[[(3, 3), (0, 5)], [(5, 0), (1, 1)]]", "row player's payoff alone"),
        ("[[3 ... 1]\n [2 ... 1]]", "'...' is no number"),
        ("[[nan, 1], [inf, 2]]", "'nan' is no number"),
        ("[[3, -1], [-2]]", "ragged"),
        ("[[]]", "missing"),
    ],
)
def test_a_faulty_array_is_refused(read, text, said):
    with pytest.raises(InputError, match=said):
        read(text)


@pytest.mark.parametrize(
    "text",
    ["1O,2\n-3x,4", "[[3,2\n[-1,4", "nan,1\n-inf,2", "1O,2O\n1,2\n3,4"],
)
def test_a_cell_that_starts_like_a_number_is_never_passed_over(read, text):
    with pytest.raises(InputError):
        read(text)


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        ("   0  1\n0  3 -1\n1 -2  4\n", "01", "01"),
        ("   a  b\n0  3 -1\n1 -2  4\n", "01", "ab"),
        ("   5  7\nx  3 -1\ny -2  4\n", "xy", "57"),
        ("      a  b\nmove      \nx     3 -1\ny    -2  4\n", "xy", "ab"),
    ],
)
def test_a_printed_data_frame_is_a_matrix(tmp_path, text, rows, columns):
    (path := tmp_path / "m.csv").write_text(text)
    matrix = read_matrix(path)
    assert (matrix.rows, matrix.columns, matrix.payoffs) == (tuple(rows), tuple(columns), ((3, -1), (-2, 4)))
