"""A game's tables, and what they and their columns may be called."""

import re
from collections.abc import Collection
from itertools import chain

from synth.formats.spelling import loosen
from synth.formats.tables import DELIMITERS
from synth.kernel.cells import encode
from synth.kernel.errors import Mistake, TooLarge
from synth.kernel.games.rules.explore import Explorer
from synth.kernel.games.rules.graph import Explored, InformationSet
from synth.kernel.tables import MOVE, Schema, open_schema

MAX_TABLES = 1_000
MAX_NAME_BYTES = 120
# What Windows, macOS or Linux would refuse, hide or take for a path.
_UNSAFE_FILE = re.compile(
    r'|.*[<>:"/\\|?*].*|[. ].*|.*[. ]|(con|prn|aux|nul|com\d|lpt\d)(\..*)?', re.IGNORECASE
)


class UsersExplorer(Explorer):
    """It also refuses names that could not be saved."""

    def add_table(self, table: str, names: tuple[str, ...]) -> None:
        # A trace may be of a spec, whose own tables may lie in folders.
        if not self.choose and table not in self.found.columns:
            _check_table_name(table, self.found.columns)
            _check_seen_names(names)
        super().add_table(table, names)


def schemas_of(explored: Explored) -> dict[str, Schema]:
    rows: dict[str, list[InformationSet]] = {table: [] for table in sorted(explored.columns)}
    for decision in explored.decisions:
        rows[decision.table].append(decision)
    return {
        table: open_schema(
            table,
            {name: [each.situation[at] for each in met] for at, name in enumerate(explored.columns[table])},
            chain.from_iterable(options.cells for options in {each.options for each in met}),
        )
        for table, met in rows.items()
    }


def _check_table_name(name: str, others: Collection[str]) -> None:
    if len(others) >= MAX_TABLES:
        raise TooLarge(
            f"The game passes the limit of {MAX_TABLES:,} tables. "
            "Use one table, and pass what tells them apart as a seen value."
        )
    if not name.isprintable() or _UNSAFE_FILE.fullmatch(name) or len(name.encode()) > MAX_NAME_BYTES:
        raise Mistake(
            f"the table name {name!r:.60} is no safe file name. "
            "Use a short name of letters, digits, - and _, and pass the rest as seen values"
        )
    loose = loosen(name)
    for other in others:
        if loosen(other) == loose:
            raise Mistake(f"the tables {other!r} and {name!r} differ only in letter case or spaces")


def _check_seen_names(names: tuple[str, ...]) -> None:
    for name in names:
        if loosen(name) == MOVE:
            raise Mistake(f"a seen value cannot be called {name!r}, as that is the table's last column")
        if not name.isidentifier() and (not name or encode(name) != name or set(name) & set(DELIMITERS)):
            raise Mistake(f"the seen name {name!r:.60} is no safe column header. Use letters, digits and _")
