"""What a game's graph shows of how to search it."""

from collections import Counter
from functools import cached_property

from synth.families.rules.signals import signals_of
from synth.families.rules.stages import Stages
from synth.frontend.part import RulesPart
from synth.kernel.games.rules.free import informed
from synth.kernel.games.rules.graph import WIN, Graph
from synth.kernel.games.rules.restriction import restricted
from synth.kernel.goal import Goal

FEW_NODES, FEW_EDGES, FEW_ROWS, FEW_PAIRS = 2_000, 40_000, 1_500, 100_000
# Factoring pays where few rows serve very many plays.
NODES_PER_ROW = 20


class Structure:
    def __init__(self, part: RulesPart, goal: Goal) -> None:
        self.explored = restricted(part.explored, goal)
        self.graph, self.rows = self.explored.graph, len(self.explored.decisions)
        nodes, free, direct = self.graph.nodes, not goal.binds(part.schemas), goal.within is None
        self.small = len(nodes) < FEW_NODES and sum(len(node.children) for node in nodes) < FEW_EDGES
        self.dense = len(nodes) > NODES_PER_ROW * self.rows
        met = Counter([node.decision for node in nodes if node.kind == "decide"])
        # Everyone sees everything.
        self.perfect = direct and max(met.values(), default=1) == 1
        # No move changes what comes next unless it ends the play, or is made by one who sees all.
        forks = (
            decision
            for _, children, decision, _ in nodes
            if met[decision] > 1 and sum(children) > WIN and len({at for at in children if at > WIN}) > 1
        )
        self.covering = all(decision in self.informed for decision in forks)
        # One player must find a signal of its own for each secret.
        self.senders = signals_of(self.graph) if free and self.covering else None
        # A player who sees all can move between the moves of those who do not.
        self.signals = (
            direct and not self.covering and has_signals(self.graph, self.graph.live(), self.informed)
        )
        staged = direct and not (self.covering or self.signals)
        # One player forgets nothing and learns between moves. Those who move at once make one huge stage.
        self.adaptive = (
            staged and self.stages.observations > 1 and (self.small or 2 * self.stages.widest < self.rows)
        )
        # One player learns nothing at all.
        self.blind = direct and self.dense and not self.stages.observations and self.stages.one_by_one
        # A few rows are fixed in advance, and then one observation must tell all.
        self.design = staged and free and self.stages.observations == 1 and self.stages.early < FEW_ROWS
        self.few_pairs = self.design and len(self.graph.openings()) ** 2 * self.stages.early <= FEW_PAIRS

    @cached_property
    def informed(self) -> set[int]:
        return informed(self.graph, self.graph.live())

    @cached_property
    def stages(self) -> Stages:
        return Stages(self.graph)


def has_signals(graph: Graph, live: list[int], free: set[int]) -> bool:
    """Whether a player who sees all can move between two moves of those who do not."""
    # The nodes from which a play can make the last of those three moves, and the last two.
    heard, sent = set[int](), set[int]()
    for at in live if free else ():
        kind, children, decision, _ = graph.nodes[at]
        shared = kind == "decide" and decision not in free
        if not sent.isdisjoint(children):
            if shared:
                return True
            sent.add(at)
        elif not heard.isdisjoint(children):
            (sent if decision in free else heard).add(at)
        elif shared:
            heard.add(at)
    return False
