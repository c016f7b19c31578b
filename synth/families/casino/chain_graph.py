"""A chain that is too long for flat tables, as a graph of count vectors. Untrusted.

It follows the histories that the chain's Slave has a row for, and counts them. Within a game these depend
only on what he may have been told, and of the positions that have equal counts, one will do for all.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from synth.families.casino.chain import Cells, Link, rows_of
from synth.kernel.errors import TooLarge
from synth.kernel.games.casino.graph import MAX_WIDTH, CasinoGraph, CasinoRow, Counts
from synth.kernel.games.mulligan.setting import COLOURS
from synth.kernel.tables import Strategy


class _ToldHistory(NamedTuple):
    told: Cells
    master: str
    level: int


class _Position(NamedTuple):
    """Bob's plays so far in the current game, and the histories that are still of use."""

    bob: str
    histories: list[_ToldHistory]


def chain_graph(links: list[Link], strategy: Strategy) -> CasinoGraph:
    """`strategy` wins, and has a plain row for all that arises."""
    rounds, mulligans = links[-1].stop, links[0].level(())
    splits: dict[CasinoRow, Counts] = {}
    positions = [_Position("", [_ToldHistory((), "", mulligans)])]
    for link, following in zip(links, [*links[1:], None], strict=True):
        slave = rows_of(link, strategy, "slave_play")
        for left in range(rounds - link.start, rounds - link.stop, -1):
            later: list[_Position] = []
            for bob, histories in positions:
                moves = {one: move for one in histories if (move := slave.get((*one.told, bob, one.master)))}
                node = CasinoRow(left, _counts(moves, left))
                if node not in splits:
                    reds = _counts((one for one, move in moves.items() if move == "R"), left)
                    splits[node] = reds + (0,) * (len(node.histories) - len(reds))
                    later += [_Position(bob + colour, list(_heirs(moves, colour))) for colour in COLOURS]
            if len(later) > 2 * MAX_WIDTH:
                raise TooLarge(f"The chain's graph needs over {MAX_WIDTH:,} rows a round. Use fewer --games.")
            positions = later
        if following:
            positions = [_after_guess(position, link, following, strategy) for position in positions]
    return CasinoGraph(splits, rounds, mulligans)


def _counts(histories: Iterable[_ToldHistory], rounds_left: int) -> Counts:
    levels = Counter(min(history.level, rounds_left) for history in histories)
    return tuple(levels[level] for level in range(max(levels, default=-1) + 1))


def _heirs(moves: dict[_ToldHistory, str], bob: str) -> Iterator[_ToldHistory]:
    for history, slave in moves.items():
        for master in COLOURS:
            if (level := history.level - (not bob == master == slave)) >= 0:
                yield _ToldHistory(history.told, history.master + master, level)


def _after_guess(position: _Position, link: Link, following: Link, strategy: Strategy) -> _Position:
    """One history for each case that is guessed, with just the Mulligans that the next game counts on."""
    rows = rows_of(link, strategy, "slave_guess")
    guesses = {
        (guess,) for one in position.histories if (guess := rows.get((*one.told, position.bob, one.master)))
    }
    histories = [_ToldHistory(told, "", following.level(told)) for told in sorted(guesses)]
    return _Position("", [history for history in histories if history.level >= 0])
