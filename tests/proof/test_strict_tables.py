import pytest

from synth.formats.tables import read_csv
from synth.kernel.errors import Rejected
from synth.kernel.tables import Column, Schema


def test_cells_are_taken_as_they_stand():
    table = read_csv("t", b"seen,move\n\"(1, 2)\",''\n 3,X\n")
    assert (table.schema.header, table.rows) == (("seen", "move"), {("(1, 2)",): "", (" 3",): "X"})


@pytest.mark.parametrize(
    "data", [b"", b"a,move\n1,2\n1,3\n", b"a,move\n1\n", b"a,move\n\n", b"a,move\n\xe9,1\n", b"move,a\n1,2\n"]
)
def test_anything_else_is_rejected(data):
    with pytest.raises(Rejected, match=r"t\.csv"):
        read_csv("t", data, Schema("t", (Column("a"),), Column("move")))
