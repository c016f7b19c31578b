import random
from itertools import combinations, product

import pytest
from decks import classes, plain_verdict, random_game

from synth.families.family import family_of
from synth.families.loader import load_game
from synth.families.mulligan.copies import likely_copies
from synth.families.mulligan.family import streamlined
from synth.kernel.errors import Rejected
from synth.kernel.games.mulligan.encoding import REDUCTIONS
from synth.kernel.games.mulligan.moves import Moves, moves_of
from synth.kernel.games.mulligan.setting import sequences
from synth.kernel.goal import Goal
from synth.kernel.tables import Table
from synth.kernel.verdicts import departures
from synth.solvers import cadical, cpsat
from synth.solvers.engine import Solved

EVERY_SUBSET = [list(subset) for size in range(4) for subset in combinations(REDUCTIONS, size)]
SOUND_SUBSETS = [subset for subset in EVERY_SUBSET if "counting" in subset or "pooling" not in subset]


def winning_tables(part, formulation, solve=cadical.solve):
    answer = solve(formulation.model)
    if not isinstance(answer, Solved):
        return None
    replayed = part.verify(formulation.decode(answer.values))
    assert replayed.lost == 0
    return replayed.used


def random_rows(chance, part, most):
    def cell(column, length):
        return chance.choice(
            column.cells or sequences(length if length in column.lengths else column.lengths[0])
        )

    tables = {name: Table(schema) for name, schema in part.schemas.items() if name}
    for _ in range(chance.randint(1, most)):
        table, length = chance.choice(list(tables.values())), chance.randrange(max(1, part.setting.rounds))
        if all(column.cells or column.lengths for column in table.schema.seen):
            table.rows[tuple(cell(column, length) for column in table.schema.seen)] = cell(
                table.schema.move, length
            )
    return tables


def test_every_reduction_agrees_with_the_plain_encoding():
    verdicts = []
    for seed in range(35):
        for part in random_game(random.Random(seed)).parts:
            expected = plain_verdict(part.setting)
            verdicts.append(expected)
            for reductions in SOUND_SUBSETS if expected is not None else ():
                formulation = family_of(part).problem(
                    {**part.encoding.exact_recipe(Goal()), "reductions": reductions}, Goal()
                )
                assert (winning_tables(part, formulation) is not None) == expected, (
                    seed,
                    part.name,
                    reductions,
                )
    assert min(verdicts.count(True), verdicts.count(False)) >= 20


def test_both_solvers_agree_and_a_relaxation_never_refutes_a_winnable_game():
    for seed in range(100, 140):
        part = random_game(random.Random(seed), most_cards=5).part("main")
        recipe = part.encoding.exact_recipe(Goal())
        winnable = winning_tables(part, family_of(part).problem(recipe, Goal())) is not None
        assert (
            winning_tables(part, family_of(part).problem(recipe, Goal()), cpsat.solve) is not None
        ) == winnable
        for tier in part.setting.tiers if winnable else ():
            assert isinstance(
                cadical.solve(family_of(part).problem({**recipe, "tiers": [tier]}, Goal()).model), Solved
            )


def test_shortcuts_find_only_winning_strategies():
    found = set()
    for seed, copies, symmetry in product(range(60), (1, 2), (None, 0, 1)):
        part = random_game(random.Random(seed)).part("main")
        offered = copies == 1 or copies in likely_copies(part.setting)[:3]
        problem = streamlined(part.setting, copies, symmetry) if offered else None
        if problem and winning_tables(part, problem):
            assert plain_verdict(part.setting) is not False
            found.add((copies, symmetry))
    assert {(1, 0), (2, None)} <= found


def test_one_copy_wins_a_deck_of_many():
    part = classes(2, 4, 4, 2, 2, 4).part("main")
    assert winning_tables(part, streamlined(part.setting, 3, None))


def test_given_rows_agree_with_the_plain_encoding():
    changed = kept = 0
    for seed in range(200, 300):
        chance = random.Random(seed)
        part = chance.choice(random_game(chance, most_cards=3).parts)
        goal = Goal(random_rows(chance, part, 20))
        expected = plain_verdict(part.setting, moves_of(part.setting, goal.given))
        if expected is not None:
            tables = winning_tables(part, family_of(part).problem(part.encoding.exact_recipe(goal), goal))
            assert (tables is not None) == expected, seed
            assert not departures(tables or {}, goal.given)
            changed += not expected and bool(plain_verdict(part.setting))
            kept += expected
    assert min(changed, kept) >= 10


def test_the_least_distance_is_the_fewest_rows_to_drop():
    distances = []
    for seed in range(400, 470):
        chance = random.Random(seed)
        part = random_game(chance, most_cards=3, rounds=(1, 2)).part("main")
        near = random_rows(chance, part, 30)
        rows = [
            (kind, *row)
            for kind, moves in moves_of(part.setting, near).tables().items()
            for row in moves.items()
        ]
        for within in range(3) if plain_verdict(part.setting) else ():
            expected = False
            for staying in combinations(rows, max(0, len(rows) - within)):
                moves = Moves()
                for kind, situation, move in staying:
                    moves.tables()[kind][situation] = move
                expected = expected or plain_verdict(part.setting, moves)
            goal = Goal(near=near, within=within)
            tables = winning_tables(part, family_of(part).problem(part.encoding.exact_recipe(goal), goal))
            assert (tables is not None) == expected, seed
            if expected:
                distances.append(len(departures(tables, near)))
                assert distances[-1] == within
                break
    assert {0, 1, 2} <= set(distances)


def test_wildcard_rows_bind_everywhere():
    part = classes(2, 4).part("main")
    always_red = Table(part.schemas["slave_play"], {("*", "*", "*"): "R"})
    goal = Goal({"slave_play": always_red})
    assert winning_tables(part, family_of(part).problem(part.encoding.exact_recipe(goal), goal)) is None


def test_rows_rule_out_the_reductions_that_erase_them():
    part = classes(2, 4).part("main")
    goal = Goal({"master_card": Table(part.schemas["master_card"], {("A1", "RRRR"): "B2"})})
    with pytest.raises(Rejected, match="do not hold under given rows"):
        family_of(part).problem(part.encoding.exact_recipe(Goal()), goal)


def test_pooling_needs_counting():
    part = classes(2, 4).part("main")
    with pytest.raises(Rejected, match="without counting"):
        family_of(part).problem({**part.encoding.exact_recipe(Goal()), "reductions": ["pooling"]}, Goal())


def test_dominance_leaves_twelve_of_the_hard_deck():
    part = load_game("hard").part("main")
    model = family_of(part).problem(part.encoding.exact_recipe(Goal()), Goal()).model
    assert sum(-model.constraints[index].bound for index in model.demands) == 12 * 16
