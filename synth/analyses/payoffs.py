"""Backward induction, for games with payoffs in which every move is seen."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from synth.analyses.evidence import Stored, evidence_file
from synth.analyses.records import PayoffsAnswer, asked
from synth.formats.folders import RECORD
from synth.formats.spelling import loosen, suggest
from synth.formats.tables import strategy_files
from synth.frontend.agreement import require_agreement
from synth.frontend.graphs import explored
from synth.frontend.plays import Runner
from synth.frontend.rules import Rules
from synth.frontend.supervision import supervised
from synth.kernel.analyses.payoffs import Payoffs, expected, mover, payoffs_of, replay_payoffs
from synth.kernel.calls import Then
from synth.kernel.cells import Cell
from synth.kernel.errors import InputError, Mistake, Rejected, Undecided, abridge
from synth.kernel.game import Game
from synth.kernel.games.rules.explore import WHO
from synth.kernel.games.rules.graph import WIN, Explored
from synth.kernel.tables import Table, open_schema

FIRST, LAST = "first", "last"
_UNFIT = "Backward induction does not fit this game"


class Equilibrium(NamedTuple):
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

    return isinstance(start.function, Rules) and supervised(start.function, first_play)


def backward_induction(start: Then, ties: str = FIRST) -> Equilibrium:
    """Of equally good moves a player takes the one that `ties` names, or the first or last, sorted."""
    _refuse_hidden(start, game := _graph(start))
    named = set() if ties in (FIRST, LAST) else _moves_named(game, ties)
    values: list[Payoffs] = [{}, {}]
    rows: dict[str, list[tuple[dict[str, Cell], Cell]]] = defaultdict(list)
    choices, telling_ties = dict[int, int](), 0
    for kind, children, label, odds in game.graph.nodes[WIN + 1 :]:
        results = [values[child] for child in children]
        if kind != "decide":
            values.append(dict(game.ends[label]) if kind == "end" else expected(odds, results))
            continue
        if label not in choices:
            if (player := mover(call := game.call(label))) not in results[0]:
                raise InputError(f"{player} moves, but has no payoff. {suggest(player, results[0])}")
            cells, most = call.options.cells, max(result[player] for result in results)
            best = [at for at, result in enumerate(results) if result[player] == most]
            choices[label] = choice = next((at for at in best if cells[at] in named), best[-(ties == LAST)])
            telling_ties += any(results[at] != results[choice] for at in best)
            rows[call.name].append((call.seen, cells[choice]))
        values.append(results[choices[label]])
    tables = {name: _table(name, each) for name, each in rows.items()}
    return Equilibrium(replay_payoffs(game, tables), tables, telling_ties, ties, game)


def _moves_named(game: Explored, ties: str) -> set[Cell]:
    moves = sorted({move for decision in game.decisions for move in decision.options.cells})
    if named := {move for move in moves if loosen(ties) in (loosen(move), loosen(repr(move)))}:
        return named
    raise InputError(f"--ties {ties}: no player has that move. {suggest(ties, [FIRST, LAST, *moves])}")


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


def _refuse_hidden(start: Then, game: Explored) -> None:
    """A situation that stands for two different subgames hides something from its player.

    A subgame is known by the first node of its shape: who moves, the options, the odds and the payoffs.
    """
    subgames, shapes, firsts = [-1, -1], dict[Hashable, int](), dict[int, int]()
    for node, (kind, children, label, odds) in enumerate(game.graph.nodes[WIN + 1 :], WIN + 1):
        below = [subgames[child] for child in children]
        if kind == "end":
            subgames.append(shapes.setdefault(game.ends[label], node))
        elif kind == "chance":
            pooled: dict[int, Fraction] = defaultdict(Fraction)
            for subgame, probability in zip(below, odds, strict=True):
                pooled[subgame] += probability
            # A draw that changes nothing is no part of the shape.
            known = node if len(pooled) > 1 else below[0]
            subgames.append(shapes.setdefault(frozenset(pooled.items()), known))
        else:
            player = mover(call := game.call(label))
            subgames.append(shapes.setdefault((player, call.options.cells, *below), node))
            if subgames[first := firsts.setdefault(label, node)] != subgames[node] and len(children) > 1:
                seen = ", ".join(f"{name}={cell}" for name, cell in call.seen.items() if name != WHO)
                one, other = (_history(start, game, at) for at in (first, node))
                raise InputError(
                    f"{_UNFIT}: something is hidden from {player}. In table {call.name} they see "
                    f"{seen or 'nothing'}, both after {one} and after {other}, "
                    "and what follows differs. If they do see it, pass it as a seen value. "
                    "For two simultaneous zero-sum moves, write the payoff matrix as a CSV file."
                )


def _history(start: Then, game: Explored, node: int) -> str:
    """The last calls of the first play that leads to a node."""
    nodes, choices = game.graph.nodes, []
    while node != game.graph.root:
        parent = next(at for at in range(node, len(nodes)) if node in nodes[at].children)
        choices.append(nodes[parent].children.index(node))
        node = parent
    play = Runner(start).play(lambda call: choices.pop() if choices else None).play
    return ", ".join(f"{step.call.name}={step.cell}" for step in play[-6:]) or "the start"


def _table(name: str, rows: list[tuple[dict[str, Cell], Cell]]) -> Table:
    """Who moves is a column only if several players meet the same situation."""
    columns = [column for column in rows[0][0] if column != WHO]
    if len({tuple(map(seen.get, columns)) for seen, _ in rows}) < len(rows):
        columns.insert(0, WHO)
    moves = {tuple(seen[column] for column in columns): move for seen, move in rows}
    cells = {column: [seen[column] for seen, _ in rows] for column in columns}
    return Table(open_schema(name, cells, moves.values()), moves)


def payoffs_answer(game: Game, found: Equilibrium) -> PayoffsAnswer:
    return PayoffsAnswer(
        values=found.values,
        ties=found.ties,
        ties_matter=bool(found.telling_ties),
        telling_ties=found.telling_ties,
        merged=found.game.merged,
        files=strategy_files(found.tables) | evidence_file("payoffs"),
        **asked(game),
    )


def confirm(game: Game, stored: Stored) -> PayoffsAnswer:
    # The induction names the tables' columns, and refuses a game in which something is hidden.
    found = backward_induction(start := game.parts[0].start)
    if (ties := stored.record.get("ties", FIRST)) != FIRST:
        try:
            found = backward_induction(start, str(ties))
        except InputError:
            raise Rejected(f"{RECORD} gives ties as {ties!r:.80}, which is no rule for this game.") from None
    tables = stored.tables({name: table.schema for name, table in found.tables.items()})
    try:
        values = dict(sorted(replay_payoffs(found.game, tables).items()))
    except Undecided as fault:
        raise Rejected(str(fault)) from None
    for name, table in found.tables.items() if "ties" in stored.record else ():
        if any(tables[name].move(seen) != move for seen, move in table.rows.items()):
            raise Rejected(f"{RECORD} gives ties as {ties!r:.80}, but {name}.csv breaks ties otherwise.")
    return replace(payoffs_answer(game, found), values=values, files={})
