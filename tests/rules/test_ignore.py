"""Ignored columns in tiny random games, against trying every strategy without any of the product's code."""

from collections import Counter
from itertools import product
from random import Random

from rules.kit import PlainPart, winning_tables

from synth.families.rules.formula_search import formula_strategy
from synth.kernel.calls import Then
from synth.kernel.goal import Goal
from synth.kernel.tables import Table
from synth.kernel.verdicts import departures, require_ignored

SPOTS = list(product(range(2), range(3)))


def rules(game, tree):
    while not isinstance(tree, bool):
        kind, spot, children = tree
        if kind == "then":
            return game.then(rules, children[0][1])
        options = [option for option, _ in children]
        if kind == "decide":
            tree = dict(children)[game.decide("team", options, a=spot[0], b=spot[1])]
        else:
            tree = dict(children)[game.adversary("foe", options)]
    return tree


def random_tree(random):
    """Situations differ in their options, and a play may meet one, or two that merge, twice."""
    legal = {spot: sorted(random.sample(range(3), random.choice([1, 2, 2, 3, 3]))) for spot in SPOTS}

    def grow(depth):
        if depth == 0:
            return random.random() < 0.75
        kind, spot = random.choice(["decide"] * 4 + ["adversary", "then"]), random.choice(SPOTS)
        options = {"decide": legal[spot], "then": [0], "adversary": [0, 1]}[kind]
        return kind, spot, tuple((option, grow(depth - 1)) for option in options)

    first = "decide", SPOTS[0], tuple((option, True) for option in legal[SPOTS[0]])
    return "adversary", None, tuple(enumerate([first, *(grow(random.randint(1, 3)) for _ in range(2))]))


def wins(tree, moves, met):
    if isinstance(tree, bool):
        return tree
    kind, spot, children = tree
    if kind != "decide":
        return all(wins(child, moves, met) for _, child in children)
    met.add(spot)
    return wins(dict(children).get(moves[spot], False), moves, met)


def least_distance(tree, kept, given, near):
    seen = {spot: tuple(spot[at] for at in kept) for spot in SPOTS}
    keys, distances = sorted(set(seen.values())), []
    for choice in product(range(3), repeat=len(keys)):
        moves, met = {spot: choice[keys.index(seen[spot])] for spot in SPOTS}, set()
        if wins(tree, moves, met) and all(given.get(spot, moves[spot]) == moves[spot] for spot in met):
            distances.append(sum(near.get(spot, moves[spot]) != moves[spot] for spot in met))
    return min(distances, default=None)


def test_verdicts_and_distances_agree_with_brute_force():
    random, seen = Random(13), Counter()
    for _ in range(200):
        tree, kept = random_tree(random), random.choice([(0,), (1,), (1,), ()])
        part = PlainPart(Then(rules, (tree,)))
        ignore = frozenset(("team", "ab"[at]) for at in range(2) if at not in kept)
        given, near = ({s: random.randrange(3) for s in SPOTS if random.random() < p} for p in (0.1, 0.6))
        bound, wished = (
            {"team": Table(part.schemas["team"], {tuple(map(str, s)): str(m) for s, m in rows.items()})}
            for rows in (given, near)
        )
        least = least_distance(tree, kept, given, near)
        seen[least] += 1
        found = winning_tables(part, Goal(bound, ignore=ignore))
        assert (found is None) == (least is None)
        if formulas := formula_strategy(part, Goal(bound, ignore=ignore), 0):
            seen["formulas"] += 1
            assert part.verify(formulas).lost == 0
        if least is not None:
            nearest = winning_tables(part, Goal(bound, wished, least, ignore))
            assert len(departures(nearest, wished)) == least
            assert not least or winning_tables(part, Goal(bound, wished, least - 1, ignore)) is None
        for tables in filter(None, (found, formulas, least is not None and nearest)):
            require_ignored(part, tables, tables, ignore)
            assert not departures(tables, bound)
    assert min(seen[key] for key in (None, 0, 1, 2, "formulas")) >= 5
