"""Table rows in the formulations' own terms: values, not cells, and with the silent columns filled in."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from itertools import product
from typing import Any

from synth.kernel.cells import encode
from synth.kernel.errors import TooLarge
from synth.kernel.games.mulligan.setting import COLOURS, Card, Setting, sequences
from synth.kernel.literals import decode
from synth.kernel.tables import Situation, Strategy, Table

MAX_NAMED = 200_000
COLUMNS = {
    "master_card": ("bob_card", "bob_plays"),
    "master_plays": ("bob_card", "bob_plays", "told"),
    "slave_play": ("told", "bob_so_far", "master_so_far"),
    "slave_guess": ("told", "bob_plays", "master_plays"),
}


@dataclass
class Moves:
    """Each field is keyed by the columns of the table of that name."""

    master_card: dict[tuple[Card, str], Card] = field(default_factory=dict)
    master_plays: dict[tuple[Card, str, str], str] = field(default_factory=dict)
    slave_play: dict[tuple[str, str, str], str] = field(default_factory=dict)
    slave_guess: dict[tuple[str, str, str], str] = field(default_factory=dict)

    def tables(self) -> dict[str, dict[Any, Any]]:
        return {table.name: getattr(self, table.name) for table in fields(self)}


def moves_of(setting: Setting, strategy: Strategy) -> Moves:
    """The move for each situation that some row fits, in a fixed order."""
    silent = silent_columns(setting)
    moves = Moves()
    for kind, found in moves.tables().items():
        if (table := strategy.get(setting.table(kind))) is None:
            continue
        for situation in sorted(_situations(setting, kind, table)):
            if (move := table.move(situation)) is not None:
                values = map(decode, situation)
                key = tuple(silent[column] if column in silent else next(values) for column in COLUMNS[kind])
                found[key] = decode(move)
    return moves


def histories(setting: Setting) -> Iterator[tuple[str, str, str]]:
    """Each (told, Bob's plays, the Master's plays) that the team might live to see, finished or not."""
    count = 0
    for case in setting.told:
        pasts = [("", "", case.mulligans)]
        while pasts:
            bob, master, left = pasts.pop()
            yield case.name, bob, master
            if (count := count + 1) > MAX_NAMED:
                raise TooLarge(f"This would name over {MAX_NAMED:,} histories. Give rows without wildcards.")
            if len(bob) < setting.rounds:
                for one, other in product(COLOURS, COLOURS):
                    if one == other or left > 0:
                        pasts.append((bob + one, master + other, left - (one != other)))


def _situations(setting: Setting, kind: str, table: Table) -> Iterator[Situation]:
    if not table.has_wildcards:
        yield from table.rows
    elif kind.startswith("master"):
        yield from product(*(column.cells or sequences(setting.rounds) for column in table.schema.seen))
    else:
        for told, bob, master in histories(setting):
            if (len(bob) == setting.rounds) == (kind == "slave_guess"):
                yield (encode(told), bob, master) if setting.has_pick else (bob, master)


def silent_columns(setting: Setting) -> dict[str, Card]:
    silent: dict[str, Card] = {} if setting.has_guess else {"bob_card": None}
    return silent if setting.has_pick else {**silent, "told": ""}
