"""The answer format of IBM's Ponder This for September 2013.

It has one line of bits for each sequence of Bob's, in ascending binary order with round 1 leftmost, and the
line holds the Master's plays alone. Here 0 is Black and 1 is Red.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from synth.formats.text import read_text
from synth.kernel.errors import InputError, Rejected, TooLarge, abridge, counted
from synth.kernel.game import Game
from synth.kernel.games.casino.part import Casino, FlatCasino, Rows
from synth.kernel.games.casino.rules import MAX_FLAT_ROUNDS
from synth.kernel.games.mulligan.setting import COLOURS, sequences
from synth.kernel.tables import Strategy

_TO_BITS, _TO_COLOURS = str.maketrans("BR", "01"), str.maketrans("01", "BR")
_SEPARATORS = re.compile(r"""[\s,;:|"']+|->""")


def write_answer(game: Game, strategy: Strategy) -> bytes:
    """For a strategy that has been replayed, and so has a row for each sequence."""
    part, master = _flat_part(game), strategy["master_plays"]
    lines = (master.move((bob,)) or "" for bob in sorted(sequences(part.rounds)))
    return "".join(f"{line}\n" for line in lines).translate(_TO_BITS).encode()


def read_answer(game: Game, path: Path) -> Strategy:
    """The file's plays with a table for the Slave that fits them. Raises Rejected if none does."""
    part = _flat_part(game)
    lines = dict(zip(sorted(sequences(part.rounds)), _bit_lines(path, part.rounds), strict=True))
    master = {bob: bits.translate(_TO_COLOURS) for bob, (_, bits) in lines.items()}
    slave, worst = best_partner(master)
    if worst.misses > part.mulligans:
        places = [f"{lines[bob][0]} (for {bob.translate(_TO_BITS)})" for bob in sorted(worst.sequences)]
        raise Rejected(
            f"No table for the Slave fits {path}. Whatever he plays, the team misses "
            f"{counted(worst.misses, 'round')} on {'line' if len(places) == 1 else 'one of the lines'} "
            f"{abridge(places)}, and it has {counted(part.mulligans, 'Mulligan')}."
        )
    return part.strategy({(bob,): plays for bob, plays in master.items()}, slave)


def _flat_part(game: Game) -> FlatCasino:
    part = game.parts[0]
    if not isinstance(part, Casino):
        raise InputError(
            f"IBM's format is for the casino game, and {game.name} needs a folder of tables, "
            "or a .py file of functions."
        )
    if not isinstance(part, FlatCasino) or not part.rounds:
        raise TooLarge(f"IBM's format lists every sequence, and is for 1 to {MAX_FLAT_ROUNDS} rounds.")
    return part


def _bit_lines(path: Path, rounds: int) -> list[tuple[int, str]]:
    """The Master's bits, with their line numbers. Text may stand above and below them."""
    numbered = enumerate(read_text(path).split("\n"), 1)
    lines = [(number, bits) for number, line in numbered if (bits := _SEPARATORS.sub("", line))]
    holding_bits = [at for at, (_, bits) in enumerate(lines) if not bits.strip("01")]
    if not holding_bits:
        raise InputError(f"{path} has no line of 0s and 1s. Give an IBM answer file, or a folder of tables.")
    start, stop = holding_bits[0], holding_bits[-1] + 1
    # A mistyped line at either end is no title.
    start -= start > 0 and stop - start < 1 << rounds and len(lines[start - 1][1]) == rounds
    stop += stop < len(lines) and stop - start < 1 << rounds and len(lines[stop][1]) == rounds
    lines = lines[start:stop]
    for number, bits in lines:
        if bits.strip("01"):
            raise InputError(f"{path} line {number} should hold only 0s and 1s, not {bits!r:.40}.")
    if len(lines) != 1 << rounds:
        other = len(lines).bit_length() - 1
        hint = f" Did you forget --set rounds={other}?" if other and len(lines) == 1 << other else ""
        raise InputError(
            f"{path} has {counted(len(lines), 'line')} of bits, and a game of "
            f"{counted(rounds, 'round')} needs {1 << rounds:,}.{hint}"
        )
    lines = _mended(lines, rounds)
    for number, bits in lines:
        if len(bits) != rounds:
            raise InputError(f"{path} line {number} has {counted(len(bits), 'bit')}, and needs {rounds}.")
    return lines


def _mended(lines: list[tuple[int, str]], rounds: int) -> list[tuple[int, str]]:
    """Drops Bob's sequence where every line starts with it, and restores zeros that a spreadsheet dropped."""
    if all(len(bits) == 2 * rounds and int(bits[:rounds], 2) == at for at, (_, bits) in enumerate(lines)):
        return [(number, bits[rounds:]) for number, bits in lines]
    if all(bits == "0" or bits.startswith("1") for _, bits in lines):
        return [(number, bits.zfill(rounds)) for number, bits in lines]
    return lines


class Worst(NamedTuple):
    """Whatever the Slave does from here on, one of Bob's `sequences` brings this many more misses."""

    misses: int
    sequences: tuple[str, ...]


def best_partner(master: Mapping[str, str]) -> tuple[Rows, Worst]:
    """The Slave's table whose worst play has the fewest misses, given the Master's plays for each of Bob's.

    His situations form a tree, and a move in one affects no other, so it works back from the last round.
    """
    rows: Rows = {}
    layer = {(bob, plays): Worst(0, (bob,)) for bob, plays in master.items()}
    while ("", "") not in layer:
        worst: dict[tuple[str, str], dict[str, Worst]] = {}
        for (bob, plays), after in layer.items():
            by_colour = worst.setdefault((bob[:-1], plays[:-1]), {})
            for colour in COLOURS:
                misses = after.misses + (not bob[-1] == plays[-1] == colour)
                if colour not in by_colour or misses > by_colour[colour].misses:
                    by_colour[colour] = Worst(misses, after.sequences)
        layer = {}
        for situation, by_colour in worst.items():
            red, black = (by_colour[colour] for colour in COLOURS)
            rows[situation] = "R" if red.misses <= black.misses else "B"
            sequences = tuple(dict.fromkeys(red.sequences + black.sequences))
            layer[situation] = Worst(min(red.misses, black.misses), sequences)
    return rows, layer["", ""]
