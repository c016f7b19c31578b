import pytest

from synth.kernel.errors import InputError
from synth.studies.axes import cell_name, combinations, label, parse_axes


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("4", [4]),
        ("-1 .. 1", [-1, 0, 1]),
        ("1..2, 8, 2", [1, 2, 8]),
        ("cycle,path", ["cycle", "path"]),
        ("[2, 4]", [[2, 4]]),
        ("[[0,1],[1,2]], path", [[[0, 1], [1, 2]], "path"]),
        ('"a,b","1..2"', ["a,b", "1..2"]),
        ("bob's,ann's", ["bob's", "ann's"]),
        ("{a=1,b=2}", [{"a": 1, "b": 2}]),
        ("1,true,'1'", [1, True, "1"]),
        ("2x1..2,[5]", [[1, 1], [1, 2], [2, 2], [5]]),
    ],
)
def test_values(text, values):
    assert repr(parse_axes([f"key={text}"])["key"]) == repr(values)


def test_class_sizes_come_once_up_to_order():
    cells = combinations(parse_axes(["deck.classes=2x1..10,3x1..6,4x1..4"]))
    assert len({tuple(sorted(cell["deck.classes"])) for cell in cells}) == len(cells) == 146


@pytest.mark.parametrize(
    ("assignments", "message"),
    [
        ([], "nothing to sweep"),
        (["rounds"], "KEY=VALUES"),
        (["a=5..3"], "smaller number first"),
        (["a=1.."], "no range"),
        (["a=1...4"], "no range"),
        (["a=1,,2"], "missing"),
        (["a=0x1..2"], "before x"),
        (["a=1", "a=2"], "twice"),
        (["a=1..999999999999"], "limit"),
        (["a=50x1..999999999999"], "limit"),
        (["a=1..200", "b=1..200"], "limit"),
    ],
)
def test_mistakes(assignments, message):
    with pytest.raises(InputError, match=message):
        parse_axes(assignments)


def test_folder_names_stay_apart_and_inside_on_any_file_system():
    values = [1, "1", True, "true", [1], [1, 2], "1+2", "a", "A", "../a", "a/b", "a_b", "x" * 300, "x" * 301]
    names = [cell_name({"key": value}) for value in values]
    assert len({name.casefold() for name in names}) == len(values)
    assert all("/" not in name and len(name) < 120 for name in names)
    assert cell_name({"b": [2, 4], "a": 1}) == "a=1,b=2+4"


@pytest.mark.parametrize("value", ["=1+1", "@a", "+a", "-a", "\x1b[2J", ["\x1b"], [-1, 2]])
def test_labels_are_inert(value):
    assert label(value).isprintable() and label(value)[0] not in "=@+-"
