"""Reading moves off a solution of the counting model."""

from collections.abc import Sequence
from typing import Any

from synth.kernel.cells import encode
from synth.kernel.games.mulligan.histories import CountingModel
from synth.kernel.games.mulligan.moves import COLUMNS, Moves, silent_columns
from synth.kernel.games.mulligan.setting import Setting
from synth.kernel.referee import Policy


def chosen(counts: CountingModel, solution: Sequence[int], table: str, situation: tuple[Any, ...]) -> Any:
    """The move that a solution fixes there, or None where it leaves only counts."""
    if table == "slave_play":
        told, bob, _ = situation
        for listener, words in counts.words.items():
            if told in (names := [case.name for case in listener.cases]):
                dealt = [word for word, count in words.items() for _ in range(count.value(solution))]
                return dealt[names.index(told)][len(bob)]
    made = counts.choices.get(counts.seen(table, situation), {}) if counts.choices else {}
    return next((move for move, choice in made.items() if choice.value(solution)), None)


def policy(moves: Moves, setting: Setting) -> Policy:
    silent, rows = silent_columns(setting), {}
    for kind, table in moves.tables().items():
        kept = [at for at, column in enumerate(COLUMNS[kind]) if column not in silent]
        rows[setting.table(kind)] = {
            tuple([encode(key[at]) for at in kept]): encode(move) for key, move in table.items()
        }
    return lambda table, situation: rows[table].get(situation)
