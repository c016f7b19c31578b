"""Traces: the graph of the plays that a policy allows."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from operator import mul

from synth.frontend.budget import Budget
from synth.frontend.graphs import explored
from synth.frontend.rules import Rules
from synth.frontend.size import MAX_RUNS, Branches, plays_below
from synth.frontend.supervision import supervised
from synth.kernel.calls import Call, Then
from synth.kernel.games.rules.explore import Explorer
from synth.kernel.games.rules.graph import LOSS, WIN, Explored
from synth.kernel.referee import Gap, Loss, Play, Policy, Replay, Step, situation_in
from synth.kernel.tables import Schema, Situation, Table, open_schema


class Moves:
    """A policy as the options to follow: its move, or none. A new table takes the call's columns."""

    def __init__(self, schemas: Mapping[str, Schema], policy: Policy) -> None:
        self.policy = policy
        self.used = {name: Table(schema) for name, schema in schemas.items()}

    def situation(self, call: Call) -> Situation:
        if call.name not in self.used:
            self.used[call.name] = Table(open_schema(call.name, dict.fromkeys(sorted(call.seen), ())))
        return situation_in(self.used[call.name].schema, call.seen)

    def __call__(self, call: Call) -> Sequence[int]:
        move = self.policy(call.name, situation := self.situation(call))
        if move is None or (option := call.options.find(move)) is None:
            return ()
        self.used[call.name].rows[situation] = move
        return (option,)

    def gap(self, call: Call) -> Gap:
        situation = self.situation(call)
        return Gap(self.used[call.name].schema, situation, self.policy(call.name, situation), call.options)


def trace(start: Then, choose: Branches, most: float = MAX_RUNS) -> Explored:
    """`choose` may be asked about one situation again. Past `most` runs as written, it raises TooLarge."""
    if not isinstance(rules := start.function, Rules):
        return Explorer(choose, tick=Budget(most)).explore(start)
    if most < MAX_RUNS:
        return supervised(rules, lambda: Explorer(choose, tick=Budget(most)).explore(start))
    return explored(rules, choose)


def is_won(traced: Explored) -> bool:
    nodes = traced.graph.nodes[WIN + 1 :]
    return traced.graph.root != LOSS and all(node.children and LOSS not in node.children for node in nodes)


def replay_of(traced: Explored, moves: Moves, weigh: bool) -> Replay:
    """What the referee would find, counted on a merged trace."""
    nodes, followed = traced.graph.nodes, traced.followed or []
    plays, lost, odds = plays_below(traced), plays_below(traced, (1, 0)), [Fraction(0), Fraction(1)]
    for node in nodes[WIN + 1 :] if weigh else ():
        odds.append(sum(map(mul, node.chances, map(odds.__getitem__, node.children)), Fraction()))
    for label in range(len(traced.decisions)):
        moves(traced.call(label))
    at = root = traced.graph.root
    play: Play = []
    while lost[root] and (children := nodes[at].children):
        label, branch = nodes[at].decision, next(n for n, child in enumerate(children) if lost[child])
        play.append(Step(traced.call(label), branch if label < 0 else followed[label][0]))
        at = children[branch]
    gap = moves.gap(traced.call(nodes[at].decision)) if lost[root] and at != LOSS else None
    loss = Loss(play, gap) if lost[root] else None
    return Replay(plays[root], lost[root], loss, moves.used, odds[root if weigh else LOSS], merged=True)
