"""Backward induction, for games with payoffs in which every move is seen.

Subgames are numbered by their shape: who moves, the options, the odds and the payoffs. A situation that
stands for two different subgames hides something from its player, and the game is refused.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from synth.formats.spelling import loosen, suggest
from synth.frontend.agreement import require_agreement
from synth.frontend.graphs import explored
from synth.frontend.plays import Runner
from synth.frontend.rules import Rules
from synth.kernel.analyses.payoffs import Payoffs, expected, mover, payoffs_of, replay_payoffs
from synth.kernel.calls import Mistake, Then
from synth.kernel.cells import Cell
from synth.kernel.errors import InputError, abridge
from synth.kernel.games.rules.explore import WHO
from synth.kernel.games.rules.graph import WIN, Explored
from synth.kernel.tables import Table, open_schema

FIRST, LAST = "first", "last"
_UNFIT = "Backward induction does not fit this game"


@dataclass(frozen=True)
class Equilibrium:
    """`telling_ties` counts the situations whose best moves differ in what they bring the other players."""

    values: Payoffs
    tables: dict[str, Table]
    telling_ties: int
    ties: str
    game: Explored


def has_payoffs(start: Then) -> bool:
    """Tells a game with payoffs from a team game, by how its first play ends."""

    def first_play() -> bool:
        if not isinstance(outcome := Runner(start).play(lambda call: 0).outcome, bool | dict):
            raise Mistake(f"the rules must return True, False or {{player: payoff}}, not {outcome!r:.60}")
        return isinstance(outcome, dict)

    return isinstance(start.function, Rules) and start.function.supervised(first_play)


def backward_induction(start: Then, ties: str = FIRST) -> Equilibrium:
    """Of equally good moves a player takes the one that `ties` names, or the first or last, sorted."""
    induction = _Induction(start, game := _graph(start), ties)
    if ties not in (FIRST, LAST) and not any(map(induction.is_preferred, induction.moves)):
        known = [FIRST, LAST, *sorted(induction.moves)]
        raise InputError(f"--ties {ties}: no player has that move. {suggest(ties, known)}")
    rows: dict[str, list[tuple[dict[str, Cell], Cell]]] = defaultdict(list)
    for decision, (_, _, move) in induction.rows.items():
        call = game.call(decision)
        rows[call.name].append((call.seen, move))
    tables = {name: _table(name, each) for name, each in rows.items()}
    return Equilibrium(replay_payoffs(game, tables), tables, induction.telling_ties, ties, game)


def _graph(start: Then) -> Explored:
    paid: list[str] = []

    def payoffs(outcome: object) -> Hashable:
        found = payoffs_of(outcome)
        players = [name for name, _ in found]
        paid[:] = paid or players
        if players != paid:
            raise Mistake(
                f"this play pays {abridge(players)}, but another pays {abridge(paid)}. "
                "Give every player a payoff in every play"
            )
        return found

    rules = start.function
    assert isinstance(rules, Rules)
    game = explored(rules, payoffs=payoffs)
    if game.merged:
        require_agreement(rules, game, payoffs)
    if game.repeats:
        raise InputError(
            f"{_UNFIT}: the turn is hidden from a player, who meets one situation twice. Pass it as seen."
        )
    return game


class _Induction:
    """`rows` has, for each decision, the first node of it, that node's subgame, and the move."""

    def __init__(self, start: Then, game: Explored, rule: str) -> None:
        self.start, self.game, self.rule = start, game, rule
        self.values: list[Payoffs] = []
        self.rows: dict[int, tuple[int, int, Cell]] = {}
        self.moves: set[Cell] = set()
        self.telling_ties = 0
        self._numbers: dict[Hashable, int] = {}
        subgames = [-1, -1]
        for kind, children, label, odds in game.graph.nodes[WIN + 1 :]:
            results = [subgames[child] for child in children]
            if kind == "decide":
                subgames.append(self._decide(len(subgames), label, results))
            elif kind == "chance":
                subgames.append(self._chance(odds, results))
            else:
                subgames.append(self._number(game.ends[label], dict(game.ends[label])))

    def is_preferred(self, move: Cell) -> bool:
        return self.rule not in (FIRST, LAST) and loosen(self.rule) in (loosen(move), loosen(repr(move)))

    def _chance(self, odds: Sequence[Fraction], results: list[int]) -> int:
        pooled: dict[int, Fraction] = defaultdict(Fraction)
        for subgame, probability in zip(results, odds, strict=True):
            pooled[subgame] += probability
        if len(pooled) == 1:
            return results[0]
        return self._number(frozenset(pooled.items()), expected(odds, [self.values[at] for at in results]))

    def _decide(self, node: int, decision: int, results: list[int]) -> int:
        call, outcomes = self.game.call(decision), [self.values[subgame] for subgame in results]
        if (player := mover(call)) not in outcomes[0]:
            raise InputError(f"{player} moves, but has no payoff. {suggest(player, outcomes[0])}")
        cells, most = call.options.cells, max(outcome[player] for outcome in outcomes)
        best = [at for at, outcome in enumerate(outcomes) if outcome[player] == most]
        choice = next((at for at in best if self.is_preferred(cells[at])), best[-(self.rule == LAST)])
        subgame = self._number((player, cells, *results), outcomes[choice])
        first, before, _ = self.rows.setdefault(decision, (node, subgame, cells[choice]))
        if first == node:
            self.moves.update(cells)
            self.telling_ties += any(outcomes[at] != outcomes[choice] for at in best)
        elif before != subgame and len(cells) > 1:
            seen = ", ".join(f"{name}={cell}" for name, cell in call.seen.items() if name != WHO)
            raise InputError(
                f"{_UNFIT}: something is hidden from {player}. In table {call.name} they see "
                f"{seen or 'nothing'}, both after {self._history(first)} and after {self._history(node)}, "
                "and what follows differs. If they do see it, pass it as a seen value. "
                "For two simultaneous zero-sum moves, write the payoff matrix as a CSV file."
            )
        return subgame

    def _number(self, shape: Hashable, value: Payoffs) -> int:
        subgame = self._numbers.setdefault(shape, len(self.values))
        if subgame == len(self.values):
            self.values.append(value)
        return subgame

    def _history(self, node: int) -> str:
        """The last calls of the first play that leads to a node."""
        nodes, choices = self.game.graph.nodes, []
        while node != self.game.graph.root:
            parent = next(at for at in range(node, len(nodes)) if node in nodes[at].children)
            choices.append(nodes[parent].children.index(node))
            node = parent
        play = Runner(self.start).play(lambda call: choices.pop() if choices else None).play
        return ", ".join(f"{step.call.name}={step.cell}" for step in play[-6:]) or "the start"


def _table(name: str, rows: list[tuple[dict[str, Cell], Cell]]) -> Table:
    """Who moves is a column only if several players meet the same situation."""
    columns = [column for column in rows[0][0] if column != WHO]
    if len({tuple(map(seen.get, columns)) for seen, _ in rows}) < len(rows):
        columns.insert(0, WHO)
    moves = {tuple(seen[column] for column in columns): move for seen, move in rows}
    cells = {column: [seen[column] for seen, _ in rows] for column in columns}
    return Table(open_schema(name, cells, moves.values()), moves)
