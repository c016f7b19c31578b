import pytest

from synth import InputError
from synth.families.loader import load_game
from synth.formats.tables import read_table, strategy_files
from synth.kernel.tables import Column, Schema

SCHEMA = load_game("mulligan", {"deck.colour": ["black", "réd"]}).schemas["slave_play"]
HEADER = "told,bob_so_far,master_so_far,play\n"
CLEAN = HEADER + "large:K-black,,,R\nsmall:réd,RB,BB,B\n"


def read(text, encoding="utf-8", schema=SCHEMA):
    return read_table(text.encode(encoding), schema, "mine.csv")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((CLEAN.replace("\n", "\r\n"), name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        (CLEAN.replace(",", ";"), "utf-8"),
        (CLEAN.replace(",", "\t"), "utf-8"),
        (CLEAN.replace(",", " , ").upper(), "utf-8"),
        (CLEAN.replace("é", "e\u0301"), "utf-8"),
        (CLEAN.replace("\n", ",,\n,,,\n\n"), "utf-8"),
        ("sep=,\nMy play, second try\n\n" + CLEAN, "utf-8"),
        ("Play,Told,Master so far,Bob so far\nr,large:K-black\nb,small:réd,bb,rb", "utf-8"),
        (CLEAN + CLEAN, "utf-8"),
    ],
)
def test_tables_as_people_save_them(text, encoding):
    assert strategy_files({"t": read(text, encoding)}) == {"t.csv": CLEAN.encode()}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (CLEAN + "large:K-black,,,B\n", "rows 2 and 4 give different moves"),
        ("bob_card," + HEADER, "cannot see a column 'bob_card'"),
        ("told,play\n", "no column bob_so_far"),
        ("play," + HEADER, "appears twice"),
        ("", "no header"),
        (
            CLEAN + "large:K-blakc,,,R\n",
            "row 4: 'large:K-blakc' is no value of told. Did you mean large:K-black?",
        ),
        (CLEAN + "*,RRRR,,R\n", "row 4: bob_so_far should be up to 3 plays"),
        (CLEAN + "*,R,R,*\n", "cannot be a wildcard"),
        (CLEAN + "*,R,R,\n", "play is empty"),
        (CLEAN + "*,R,R,R,K-black\n", "under no column's name"),
        ("*,R,R,R\n" + CLEAN, "above the header"),
    ],
)
def test_faults_name_the_file_and_rows(text, said):
    with pytest.raises(InputError) as error:
        read(text)
    assert str(error.value).startswith("mine.csv")
    assert said in str(error.value)


def test_the_most_specific_row_wins_and_a_tie_is_an_error():
    table = read(HEADER + "*,*,*,R\n*,R?,*,B\n*,RB,*,R\n*,*,?B,R\nsmall:black,??,??,B\n")
    assert table.move(("large:K-black", "", "")) == "R"
    assert table.move(("large:K-black", "RR", "RR")) == "B"
    assert table.move(("large:K-black", "RB", "RR")) == "R"
    assert table.move(("large:K-black", "RRR", "RRR")) == "R"
    assert table.move(("small:black", "RB", "RR")) == "B"
    with pytest.raises(InputError, match=r"row 3 and mine\.csv row 5 both fit"):
        table.move(("large:K-black", "RR", "RB"))


def test_case_is_forgiven_only_where_one_value_fits():
    schema = Schema(
        "t", (Column("seen", ("ab", "AB", "'1'", "True"), closed=False),), Column("move", ("0", "(1, 2)"))
    )
    table = read('seen,move\nab,0\nAB,"(1,2)"\nTRUE,0.0\n1,0\n', schema=schema)
    assert table.rows == {("ab",): "0", ("AB",): "(1, 2)", ("True",): "0", ("'1'",): "0"}
    with pytest.raises(InputError, match="could be ab, AB"):
        read("seen,move\nAb,0\n", schema=schema)


def test_a_name_that_looks_like_a_saved_integer_is_itself():
    schema = Schema("t", (Column("n", ("1", "2")),), Column("card", ("1", "'1.0'")))
    assert read("n,card\n1.0,1.0\n2,1\n", schema=schema).rows == {("1",): "'1.0'", ("2",): "1"}


NUMBERS = Schema(
    "t", (Column("n", ("-2", "2", "1500", "1e3", "1000"), closed=False),), Column("move", ("a",))
)


@pytest.mark.parametrize(
    ("typed", "cell"),
    [("−2", "-2"), ("2-", "-2"), ("-2E+00", "-2"), ("1.500E+03", "1500"), ("－２", "-2"), ("1E3", "1e3")],
)
def test_numbers_as_spreadsheets_show_them(typed, cell):
    assert read(f"n,move\n{typed},a\n", schema=NUMBERS).rows == {(cell,): "a"}


def test_a_number_in_brackets_may_be_negative():
    with pytest.raises(InputError, match=r"row 2: n \(2\) could be 2, -2 or \(2,\)"):
        read("n,move\n(2),a\n", schema=NUMBERS)


def test_a_table_may_begin_as_a_binary_file_does():
    schema = Schema("t", (Column("GIF89a", ("é",)),), Column("move", ("a",)))
    assert read("GIF89a,move\né,a\n\x1a", schema=schema).rows == {("é",): "a"}
