"""The check of a recognised count, against brute force."""

from itertools import product
from random import Random

from synth.kernel.games.rules.graph import LOSS, WIN, Graph, Node
from synth.kernel.games.rules.pseudo_boolean import PseudoBoolean


def wins(graph, at, moves):
    while at > WIN:
        at = graph.nodes[at].children[moves[graph.nodes[at].decision]]
    return at == WIN


def test_a_count_follows_just_if_every_win_keeps_it():
    outcomes = set()
    for seed in range(400):
        chance, graph, below = Random(seed), Graph(), [LOSS, WIN]
        for decision in range(3):
            below += [graph.add(Node("decide", tuple(chance.choices(below, k=3)), decision)) for _ in "ab"]
        weights = tuple(tuple(chance.choices((-1, 0, 1), k=3)) for _ in range(3))
        low, high = chance.randint(-3, 0), chance.randint(0, 3)
        won = [moves for moves in product(range(3), repeat=3) if wins(graph, below[-1], moves)]
        kept = all(low <= sum(map(tuple.__getitem__, weights, moves)) <= high for moves in won)
        assert PseudoBoolean((0, 1, 2), weights, low, high).follows(graph, below[-1]) == kept, seed
        outcomes.add(kept)
    assert outcomes == {True, False}


def test_a_decision_that_is_met_twice_is_not_counted_twice():
    graph = Graph()
    entry = graph.add(Node("decide", (LOSS, graph.add(Node("decide", (LOSS, WIN), 0))), 0))
    assert not PseudoBoolean((0,), ((0, 1),), 2, 2).follows(graph, entry)
