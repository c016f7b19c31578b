"""Verdicts on tiny random games, against trying every strategy without any of the product's code."""

from collections import Counter
from itertools import product
from random import Random

import pytest
from rules.kit import PlainPart, formulated, satisfiable, winning_tables

from synth.kernel.calls import Then
from synth.kernel.checker import break_symmetries
from synth.kernel.games.rules.reduce import Reduced
from synth.kernel.goal import Goal
from synth.kernel.tables import Table
from synth.solvers import lp
from synth.solvers.automorphisms import generators
from synth.solvers.engine import Refuted

ILLEGAL = 9


def rules(game, tree):
    while not isinstance(tree, bool):
        kind, spot, children = tree
        if kind == "then":
            return game.then(rules, children[0])
        if kind == "decide":
            tree = children[game.decide("team", range(len(children)), spot=spot)]
        elif kind == "chance":
            tree = children[game.chance("luck", dict.fromkeys(range(len(children)), 1 / len(children)))]
        else:
            tree = children[game.adversary("foe", range(len(children)))]
    return tree


def random_tree(random, widths):
    """Subtrees are reused, and a situation may come twice in a play, on either side of a `then`."""
    made = []

    def grow(depth):
        if depth == 0 or random.random() < 0.1:
            return random.random() < 0.62
        if made and random.random() < 0.15:
            return random.choice(made)
        kind = random.choice(["decide"] * 5 + ["adversary", "chance", "then"])
        spot = random.randrange(len(widths))
        width = {"decide": widths[spot], "then": 1}.get(kind, 2)
        made.append(tree := (kind, spot, tuple(grow(depth - 1) for _ in range(width))))
        return tree

    return "adversary", 0, tuple(grow(random.randint(1, 3)) for _ in range(random.randint(1, 4)))


def audited_tree(random, widths):
    """A count of moves, perhaps with a flaw that makes it no count, and perhaps only on one branch."""
    weights = [random.choice([-1, 0, 1]) for _ in range(widths[0])]
    allowed = random.choice([{0}, {1}, {0, 1}, {-1, 1}, {2, 3, 4}, {-2, -1, 0}])
    flaw = random.choice([None, None, (2, 0), (3, 1)])

    def count(spots, total):
        if not spots or (len(spots), total) == flaw:
            return total in allowed
        return "decide", spots[0], tuple(count(spots[1:], total + weight) for weight in weights)

    audit = count(random.sample(range(len(widths)), 4), 0)
    audit = "adversary", 0, (audit, random_tree(random, widths)[2][0])
    if random.random() < 0.5:
        others = [random_tree(random, widths) for _ in range(widths[0] - 1)]
        return "decide", random.randrange(len(widths)), (audit, *others)
    return audit


def quota_tree(random, widths):
    """Several plays, each wanting so many right moves. A flaw may make one of them no quota."""

    def quota(spots, rights, need, flaw):
        if not spots:
            return need <= 0
        right = {0} if (len(spots), need) == flaw else rights[spots[0]]
        rests = [quota(spots[1:], rights, need - gain, flaw) for gain in (0, 1)]
        return "decide", spots[0], tuple(rests[option in right] for option in range(widths[spots[0]]))

    def play():
        rights = [set(random.sample(range(width), random.randint(1, width - 1))) for width in widths]
        flaw = random.choice([None, None, (2, 1), (1, 1), (2, 2)])
        return quota(random.sample(range(len(widths)), 4), rights, random.choice([2, 3, 3]), flaw)

    return "adversary", 0, tuple(play() for _ in range(random.randint(2, 5)))


def wins(tree, moves, arisen):
    if isinstance(tree, bool):
        return tree
    kind, spot, children = tree
    if kind != "decide":
        return all(wins(child, moves, arisen) for child in children)
    arisen.add(spot)
    return moves[spot] != ILLEGAL and wins(children[moves[spot]], moves, arisen)


def least_distance(tree, widths, given, near):
    distances = []
    for moves in product(*([given[spot]] if spot in given else range(n) for spot, n in enumerate(widths))):
        arisen = set()
        if wins(tree, moves, arisen):
            distances.append(sum(near.get(spot, moves[spot]) != moves[spot] for spot in arisen))
    return min(distances, default=None)


def random_game(seed):
    random = Random(seed)
    if seed % 4 == 1:
        widths = [random.choice([2, 3]) for _ in range(5)]
        tree = quota_tree(random, widths)
    elif seed % 3:
        widths = [random.choice([1, 2, 2, 3]) for _ in range(random.randint(2, 6))]
        tree = random_tree(random, widths)
    else:
        widths = [random.choice([2, 3])] * 5
        tree = audited_tree(random, widths)
    return random, tree, widths, PlainPart(Then(rules, (tree,)))


def random_rows(random, widths, share):
    return {
        spot: ILLEGAL if random.random() < 0.15 else random.randrange(width)
        for spot, width in enumerate(widths)
        if random.random() < share
    }


def as_strategy(part, rows):
    cells = {(str(spot),): str(move) for spot, move in rows.items()}
    return {name: Table(schema, cells) for name, schema in part.schemas.items()}


def departures(tables, rows):
    played = {int(spot): int(move) for table in tables.values() for (spot,), move in table.rows.items()}
    return sum(rows.get(spot, move) != move for spot, move in played.items())


@pytest.mark.parametrize("batch", range(3))
def test_verdicts_agree(batch):
    met = Counter()
    for seed in range(batch * 150, batch * 150 + 150):
        _, tree, widths, part = random_game(seed)
        winnable = least_distance(tree, widths, {}, {}) is not None
        assert (winning_tables(part) is not None) == winnable, seed
        model = formulated(part).model
        assert satisfiable(break_symmetries(model, generators(model))) == winnable, seed
        assert not (winnable and isinstance(lp.solve(model), Refuted)), seed
        reduced = Reduced(part.explored, Goal())
        met.update(
            winnable=winnable,
            lost=not winnable,
            tally=bool(reduced.pseudo_booleans),
            private=bool(reduced.private),
        )
        met.update(quota=any(len(set(tally.weights)) > 1 for tally in reduced.pseudo_booleans.values()))
    assert min(met.values()) >= 5, met


@pytest.mark.parametrize("batch", range(3))
def test_given_rows_bind_and_the_least_distance_is_exact(batch):
    met = Counter()
    for seed in range(1000 + batch * 150, 1150 + batch * 150):
        random, tree, widths, part = random_game(seed)
        given, near = random_rows(random, widths, 0.2), random_rows(random, widths, 0.8)
        least = least_distance(tree, widths, given, near)
        met[least] += 1
        for within in [None, len(widths)] if least is None else [None, least, *[least - 1] * (least > 0)]:
            tables = winning_tables(part, Goal(as_strategy(part, given), as_strategy(part, near), within))
            assert (tables is not None) == (least is not None and (within is None or within >= least)), seed
            if tables is not None:
                assert departures(tables, given) == 0, seed
                assert within is None or departures(tables, near) == least, seed
    assert {None, 0, 1, 2} <= met.keys()
