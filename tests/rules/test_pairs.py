"""The model of pairs of plays, against trying every strategy."""

from collections import Counter
from itertools import product
from pathlib import Path
from random import Random

import pytest
from rules.kit import PlainPart, satisfiable
from rules.test_brute_force import least_distance, random_tree, rules

from synth.families.family import Encoded, family_of
from synth.families.loader import load_game
from synth.kernel.calls import Then
from synth.kernel.certificate import Certificate, check_certificate
from synth.kernel.errors import Rejected, TooLarge
from synth.kernel.goal import Goal
from synth.search.jobs import run_job
from synth.solvers.engine import SAT_REFUTING

LADDER = Path(__file__).parents[2] / "results" / "ladder"
WIDTHS = [2, 3, 2, 2]
RECIPE = {"name": "rules-pairs", "version": 1}


def by_pairs(part, goal):
    return run_job(part, goal, Encoded(SAT_REFUTING, lambda: family_of(part).problem(RECIPE, goal)), seed=0)


def named(game, plays):
    """Each play has its tests, which are trees of moves with a result at each leaf, and its right answers."""
    tests, right = plays[game.adversary("secret", range(len(plays)))]
    results = ()
    for test in tests:
        while type(test) is tuple:
            test = test[1][game.decide("move", range(WIDTHS[test[0]]), spot=test[0])]
        if test is None:
            return False
        results += (test,)
    return game.decide("name", range(6), results=results) in right


def random_test(random, spots):
    if not spots or random.random() < 0.15:
        return None if random.random() < 0.05 else random.randrange(3)
    later = spots[random.randint(1, 2) :]
    return spots[0], tuple(random_test(random, later) for _ in range(WIDTHS[spots[0]]))


def winnable(plays):
    for moves in product(*map(range, WIDTHS)):
        answers = {}
        for tests, right in plays:
            results = []
            for test in tests:
                while type(test) is tuple:
                    test = test[1][moves[test[0]]]
                results.append(test)
            key = tuple(results)
            answers[key] = set() if None in key else answers.get(key, right) & right
        if all(answers.values()):
            return True
    return False


@pytest.mark.parametrize("answers", [1, 2])
def test_the_model_keeps_every_strategy_and_with_one_right_answer_admits_no_other(answers):
    random, outcomes = Random(answers), Counter()
    for _ in range(300):
        plays = tuple(
            (
                (random_test(random, [0, 1]), random_test(random, [2, 3])),
                frozenset(random.sample(range(6), answers)),
            )
            for _ in range(random.randint(2, 10))
        )
        part = PlainPart(Then(named, (plays,)))
        possible, admitted = winnable(plays), satisfiable(part.encoding.formulate(RECIPE, Goal()).model)
        assert admitted == possible if answers == 1 else admitted >= possible
        if possible and answers == 1:
            assert part.verify(by_pairs(part, Goal())).lost == 0
        outcomes[admitted] += 1
    assert min(outcomes[True], outcomes[False]) > 30


def test_the_model_keeps_every_strategy_of_any_game():
    random, outcomes = Random(0), Counter()
    for _ in range(1500):
        tree = random_tree(random, WIDTHS)
        try:
            model = PlainPart(Then(rules, (tree,))).encoding.formulate(RECIPE, Goal()).model
        except TooLarge:
            continue
        outcomes[admitted := satisfiable(model)] += 1
        assert admitted or least_distance(tree, WIDTHS, {}, {}) is None
    assert min(outcomes[True], outcomes[False]) > 100


def test_a_proof_by_pairs_holds_for_its_own_game_alone():
    lost, won = (load_game(LADDER / "poison.py", {"bottles": n, "tasters": 3}) for n in (5, 4))
    proof = by_pairs(lost.parts[0], Goal())
    assert isinstance(proof, Certificate) and check_certificate(lost, proof, Goal())
    with pytest.raises(Rejected):
        check_certificate(won, proof, Goal())
