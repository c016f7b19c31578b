"""Games in which one player must find, for each secret, a signal of its own for another to read."""

from itertools import chain

from synth.families.rules.decoder import tables_of
from synth.frontend.part import RulesPart
from synth.kernel.games.rules.graph import LOSS, WIN, Graph
from synth.kernel.goal import Goal
from synth.kernel.tables import Strategy
from synth.solvers.matching import match


def signals_of(graph: Graph) -> dict[int, list[int]] | None:
    """The reader's nodes under each of the sender's, or None unless the game is a plain matching of them."""
    nodes = graph.nodes
    signals = {}
    for at in graph.openings():
        signals[at] = readers = sorted(set(nodes[at].children) - {LOSS})
        # Each has one winning move.
        if at == LOSS or not all(
            nodes[each].kind == "decide" and sum(nodes[each].children) == WIN for each in readers
        ):
            return None
    signals.pop(WIN, None)
    heard = set(chain.from_iterable(signals.values()))
    senders = {nodes[at].decision for at in signals}
    plain = len(heard) == sum(map(len, signals.values())) and len(senders) == len(signals)
    return signals if plain else None


def matched_strategy(part: RulesPart, signals: dict[int, list[int]] | None) -> Strategy | None:
    """It needs no model, which would take longer to build than to solve."""
    if not signals:
        return None
    nodes, decisions = part.explored.graph.nodes, part.explored.decisions
    found = match([[nodes[at].decision for at in readers] for readers in signals.values()])
    if found.crowded:
        return None
    moves = {}
    for (sender, readers), place in zip(signals.items(), found.places, strict=True):
        for at, child in ((sender, readers[place]), (readers[place], WIN)):
            moves[nodes[at].decision] = nodes[at].children.index(child)
    return tables_of(part, Goal(), decisions, moves)
