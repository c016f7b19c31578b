"""What a search hands back: a checked verdict, with its evidence."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from synth.formats.records import Displayed, Verdict
from synth.formats.spelling import suggest
from synth.formats.tables import read_csv
from synth.kernel.cells import encode
from synth.kernel.errors import InputError
from synth.kernel.literals import decode
from synth.kernel.verdicts import Departure

if TYPE_CHECKING:
    from synth.search.conflicts import Conflict


class DecisionTable(Displayed):
    """One table, with the Python values that the rules use. Call it with its columns to get the move."""

    def __init__(self, name: str, data: bytes) -> None:
        self.table = read_csv(name, data)
        self.name, self.columns = name, self.table.schema.header

    def __call__(self, /, **seen: object) -> Any:
        wanted = self.columns[:-1]
        if seen.keys() != set(wanted):
            takes, got = (", ".join(names) or "none" for names in (wanted, seen))
            raise InputError(f"{self.name} takes its columns by name: {takes}. It got {got}.")
        try:
            situation = tuple(encode(_hashable(seen[column])) for column in wanted)
        except TypeError as error:
            raise InputError(f"No cell of {self.name} can hold that value: {error}.") from None
        if (move := self.table.move(situation)) is None:
            raise InputError(f"{self.name} has no row for {self.table.schema.describe(situation)}.")
        return decode(move)

    def records(self) -> list[dict[str, Any]]:
        """One dictionary for each row. The move comes last."""
        rows = ((*situation, move) for situation, move in self.table.rows.items())
        return [dict(zip(self.columns, map(decode, row), strict=True)) for row in rows]

    def __len__(self) -> int:
        return len(self.table.rows)

    def __repr__(self) -> str:
        return f"<table {self.name}({', '.join(self.columns[:-1])}), rows: {len(self):,}>"


class Tables(dict[str, DecisionTable]):
    """The named tables among files that synth wrote."""

    def __init__(self, names: Iterable[str], files: Mapping[str, bytes]) -> None:
        super().__init__((name, DecisionTable(name, files[f"{name}.csv"])) for name in names)

    def __missing__(self, name: str) -> DecisionTable:
        raise KeyError(f"There is no table {name}. {suggest(str(name), self)}")


@dataclass(frozen=True, kw_only=True)
class Result(Displayed):
    """A checked verdict. `files` are the tables or the certificate, by their paths in a result folder."""

    verdict: Verdict
    reason: str
    summary: str = ""
    solver: str | None = None
    plays: int | None = None
    rows: Mapping[str, int] = field(default_factory=dict)
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    conditional: bool = False
    merged: bool = False
    unused: tuple[str, ...] = ()
    distance: int | None = None
    least: bool | None = None
    changes: tuple[Departure, ...] = ()
    conflict: "Conflict | None" = field(default=None, metadata={"if asked": True})
    out: Path | None = field(default=None, compare=False)
    seed: int = field(default=0, compare=False)
    seconds: float = field(default=0.0, compare=False)

    @cached_property
    def tables(self) -> Mapping[str, DecisionTable]:
        """The strategy's tables by name. Any other verdict has none."""
        return Tables(self.rows, self.files)

    def __bool__(self) -> bool:
        raise TypeError("A result has three possible verdicts. Compare result.verdict instead.")


def _hashable(value: object) -> object:
    """Lists, sets and NumPy's values, as a cell holds them."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return tuple(map(_hashable, value))
    return frozenset(map(_hashable, value)) if isinstance(value, set | frozenset) else value
