"""Belief-state search straight from the rules, for a game that is too large to explore.

It suits one player who forgets nothing and makes each move in one decision. Only the plays that the moves
under trial lead to are ever run. As in Knuth's Mastermind, the move with the smallest worst case comes first.
"""

from contextlib import suppress
from typing import NamedTuple, TypeAlias

from synth.frontend.plays import Runner
from synth.kernel.calls import Call, Options, Play, Step, Then, team_won
from synth.kernel.cells import Cell
from synth.kernel.errors import TooLarge
from synth.kernel.referee import replay
from synth.kernel.tables import Situation, Strategy

MAX_RUNS, MAX_SECRETS = 200_000, 5_000
# Without a time limit the search is brief, since a refusal waits behind it.
RUNS_PER_SECOND = 20_000

Row: TypeAlias = tuple[str, Situation]


def lazy_strategy(start: Then, seconds: float = 0) -> Strategy | None:
    """Tables that the referee has yet to judge. None proves nothing."""
    search = _Search(start, max(MAX_RUNS, seconds * RUNS_PER_SECOND))
    with suppress(TooLarge):
        search.run()
    rows = search.rows
    return replay(start, {}, lambda table, situation: rows.get((table, situation))).used if rows else None


class _Waiting(NamedTuple):
    """A play that waits at a decision. `origin` numbers the one before the latest move."""

    origin: int
    play: Play
    call: Call


class _Unsuited(TooLarge):
    """The player forgets, or the search would take too long."""


class _Search:
    def __init__(self, start: Then, budget: float = MAX_RUNS) -> None:
        self.runner, self.budget, self.runs = Runner(start), budget, 0
        self.options: dict[Row, Options] = {}
        self.rows: dict[Row, Cell] | None = None

    def run(self) -> None:
        # Before the first move, all plays must wait at one row.
        if opening := self.advance([(0, [])], MAX_SECRETS):
            self.rows = self.win(*opening.popitem(), above=())

    def win(self, row: Row, paths: list[_Waiting], above: tuple[Row, ...]) -> dict[Row, Cell] | None:
        cells = self.options[row].cells
        if row in above or self.runs + len(cells) * len(paths) * (1 if above else 5) > self.budget:
            raise _Unsuited
        # Moves that sort the plays alike are tried once.
        moves: dict[frozenset[tuple[int, ...]], tuple[Cell, list[tuple[Row, list[_Waiting]]]]] = {}
        for option, cell in enumerate(cells):
            moved = [(at, [*play, Step(call, option)]) for at, (_, play, call) in enumerate(paths)]
            if (groups := self.advance(moved, self.budget)) == {}:
                return {row: cell}
            if groups:
                split = frozenset(tuple(each.origin for each in group) for group in groups.values())
                moves.setdefault(split, (cell, sorted(groups.items(), key=lambda item: -len(item[1]))))
        if not above and all(len(groups) == 1 for _, groups in moves.values()):
            raise _Unsuited
        for cell, ranked in sorted(moves.values(), key=lambda move: [len(group) for _, group in move[1]]):
            rows = {row: cell}
            for following, group in ranked:
                if (more := self.win(following, group, (*above, row))) is None:
                    break
                if not rows.keys().isdisjoint(more):
                    raise _Unsuited
                rows |= more
            else:
                return rows
        return None

    def advance(self, plays: list[tuple[int, Play]], budget: float) -> dict[Row, list[_Waiting]] | None:
        """Where the plays next wait for the team, or None if one is lost before."""
        groups: dict[Row, list[_Waiting]] = {}
        plays = plays[::-1]
        while plays:
            origin, opening = plays.pop()
            self.runs += 1
            play, outcome, call = self.runner.play(lambda call: None, opening)
            if call is None:
                if not team_won(outcome):
                    return None
            elif self.runs + len(call.options.cells) > budget:
                raise _Unsuited
            elif call.kind != "decide":
                plays += [
                    (origin, [*play, Step(call, at)]) for at in reversed(range(len(call.options.cells)))
                ]
            else:
                row = call.name, tuple([call.seen[name] for name in sorted(call.seen)])
                self.options[row] = call.options
                if len(self.options) > 1 and budget == MAX_SECRETS:
                    raise _Unsuited
                groups.setdefault(row, []).append(_Waiting(origin, play, call))
        return groups
