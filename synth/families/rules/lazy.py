"""Searches straight from the rules, for a game that is too large to explore.

Belief-state search suits one player who forgets nothing and makes each move in one decision. Only the plays
that the moves under trial lead to are ever run. As in Knuth's Mastermind, the move with the smallest worst
case comes first. Where all moves but the last are chosen in advance, local search sends the plays apart.
"""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from random import Random
from typing import NamedTuple, TypeAlias

from synth.frontend.plays import Runner
from synth.kernel.calls import Call, Then, team_won
from synth.kernel.cells import Cell
from synth.kernel.certificate import Certificate
from synth.kernel.errors import TooLarge
from synth.kernel.game import MAIN
from synth.kernel.games.rules.counterplay import KIND, MAX_ROWS, RECIPE
from synth.kernel.referee import Play, Step, replay
from synth.kernel.tables import Situation, Strategy

MAX_RUNS, MAX_SECRETS = 200_000, 5_000
# Without a time limit the search is brief, since a refusal waits behind it.
RUNS_PER_SECOND = 20_000
# Local search can prove nothing, so it gets only this share of the runs.
LOCAL_SHARE = 0.25

Row: TypeAlias = tuple[str, Situation]
Rows: TypeAlias = dict[Row, Cell]
# The lines of a proof, which are worked out only if they are read.
Loss: TypeAlias = Iterator[str]


def lazy_finding(start: Then, seconds: float = 0) -> Strategy | Certificate | None:
    """What the kernel has yet to judge. None proves nothing."""
    with suppress(TooLarge):
        found = _Search(start, max(MAX_RUNS, seconds * RUNS_PER_SECOND)).run()
        if not isinstance(found, dict):
            return Certificate(KIND, MAIN, RECIPE, "".join(found))
        return replay(start, {}, lambda table, situation: found.get((table, situation))).used
    return None


class _Waiting(NamedTuple):
    """A play that waits at a decision. `origin` numbers the one before the latest move."""

    origin: int
    play: Play
    call: Call


Groups: TypeAlias = dict[Row, list[_Waiting]]


class _Unsuited(TooLarge):
    """The player forgets, or the search would take too long."""


class _Search:
    def __init__(self, start: Then, budget: float = MAX_RUNS) -> None:
        self.runner, self.budget, self.runs = Runner(start), budget, 0
        self.last_moves: dict[Hashable, set[int] | None] = {}

    def run(self) -> Rows | Loss:
        # Before the first move, all plays must wait at one row.
        if not isinstance(opening := self.advance([(0, [])], MAX_SECRETS), dict):
            return iter([_case(opening)])
        return self.win(*opening.popitem(), above=()) if opening else {}

    def win(self, row: Row, paths: list[_Waiting], above: tuple[Row, ...]) -> Rows | Loss:
        cells = paths[0].call.options.cells
        if row in above or len(above) >= MAX_ROWS:
            raise _Unsuited
        if loss := self.clash(paths):
            return loss
        if self.runs + len(cells) * len(paths) * (1 if above else 5) > self.budget:
            raise _Unsuited
        # Moves that sort the plays alike are tried once, unless a proof needs them all.
        moves: dict[Hashable, tuple[int, Groups]] = {}
        losses: dict[int, Loss] = {}
        for option, cell in enumerate(cells):
            if (groups := self.moved(paths, option)) == {}:
                return {row: cell}
            if isinstance(groups, dict):
                split = frozenset(tuple(each.origin for each in group) for group in groups.values())
                moves.setdefault(split if paths[1:] else frozenset(groups), (option, groups))
        if not above and paths[1:] and all(len(groups) == 1 for _, groups in moves.values()):
            return self.in_advance(paths)
        for option, groups in sorted(moves.values(), key=lambda move: _sizes(move[1])):
            if isinstance(found := self.win_all(groups, (*above, row)), dict):
                return {row: cells[option]} | found
            losses[option] = found
        return self.proof(paths, losses, (*above, row))

    def win_all(self, groups: Groups | Play, above: tuple[Row, ...]) -> Rows | Loss:
        if not isinstance(groups, dict):
            return iter([_case(groups)])
        rows: Rows = {}
        for following, group in sorted(groups.items(), key=lambda item: -len(item[1])):
            if not isinstance(more := self.win(following, group, above), dict):
                return more
            # Lone plays may meet again, as they do where the player sees everything.
            if group[1:] and not rows.keys().isdisjoint(more):
                raise _Unsuited
            rows |= more
        return rows

    def proof(self, paths: list[_Waiting], losses: dict[int, Loss], above: tuple[Row, ...]) -> Loss:
        yield _case(paths[0].play, *(options := range(len(paths[0].call.options.cells))))
        for option in options:
            if isinstance(loss := losses.get(option) or self.win_all(self.moved(paths, option), above), dict):
                raise _Unsuited
            yield from loss

    def clash(self, paths: list[_Waiting]) -> Loss | None:
        """At a last row, two plays that no one move wins."""
        if len(paths) > 1 and (ours := self.winners(paths[0])):
            for other in paths[1:]:
                if (theirs := self.winners(other)) is not None and ours.isdisjoint(theirs):
                    return iter([_case(paths[0].play, *sorted(ours)), *[_case(other.play)] * len(ours)])
        return None

    def winners(self, path: _Waiting) -> set[int] | None:
        """The moves that win, if every move ends the play. They seldom depend on the team's earlier moves."""
        key = _case(path.play), len(path.play), path.call.options
        known = self.last_moves.get(key, set())
        if known is not None and not (known and self.moved([path], min(known)) == {}):
            known = set()
            for option in range(len(path.call.options.cells)):
                if (after := self.moved([path], option)) == {}:
                    known.add(option)
                elif isinstance(after, dict):
                    known = None
                    break
            self.last_moves[key] = known
        return known

    def in_advance(self, paths: list[_Waiting]) -> Rows:
        """Changes one early row at a time, and keeps the change unless more plays then share a last row."""
        random, moves = Random(0), dict[Row, Cell]()
        last = self.runner.play(lambda call: 0, paths[0].play).play[-1].call.name

        def choose(call: Call) -> int | None:
            if call.kind != "decide":
                raise _Unsuited
            if call.name == last:
                return None
            return call.options.find(moves.setdefault(_row(call), random.choice(call.options.cells)))

        fewest, kept = len(paths), moves
        while self.runs < LOCAL_SHARE * self.budget:
            groups: Groups = {}
            self.runs += len(paths)
            clashes = 0
            for path in paths:
                play, outcome, call = self.runner.play(choose, path.play)
                clashes += _row(call) in groups if call else not team_won(outcome)
                if call:
                    groups.setdefault(_row(call), []).append(_Waiting(0, play, call))
            if not moves:
                break
            if not clashes and isinstance(rows := self.win_all(groups, (*moves,)), dict):
                return rows | moves
            if clashes <= fewest or random.random() < 0.02:
                fewest, kept = clashes, moves
            moves = dict(kept)
            del moves[random.choice(list(moves))]
        raise _Unsuited

    def moved(self, paths: list[_Waiting], option: int) -> Groups | Play:
        plays = [(at, [*play, Step(call, option)]) for at, (_, play, call) in enumerate(paths)]
        return self.advance(plays, self.budget)

    def advance(self, plays: list[tuple[int, Play]], budget: float) -> Groups | Play:
        """Where the plays next wait for the team, or one that is lost before."""
        groups: Groups = {}
        plays = plays[::-1]
        while plays:
            origin, opening = plays.pop()
            self.runs += 1
            play, outcome, call = self.runner.play(lambda call: None, opening)
            if call is None:
                if not team_won(outcome):
                    return play
            elif self.runs + len(call.options.cells) > budget:
                raise _Unsuited
            elif call.kind != "decide":
                plays += [
                    (origin, [*play, Step(call, at)]) for at in reversed(range(len(call.options.cells)))
                ]
            else:
                groups.setdefault(_row(call), []).append(_Waiting(origin, play, call))
                if len(groups) > 1 and budget == MAX_SECRETS:
                    raise _Unsuited
        return groups


def _sizes(groups: Groups) -> list[int]:
    return sorted(map(len, groups.values()), reverse=True)


def _row(call: Call) -> Row:
    return call.name, tuple([call.seen[name] for name in sorted(call.seen)])


def _case(play: Play, *options: int) -> str:
    picks = [step.choice for step in play if step.call.kind != "decide"]
    return " ".join(map(str, [*picks, *["/"] * bool(options), *options])) + "\n"
