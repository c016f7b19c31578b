"""The caps of the odds model, which bound a run of decisions by the move of each."""

from fractions import Fraction
from itertools import product
from random import Random

from rules.kit import PlainPart
from support import ROOT, synth

from synth.analyses.odds.optimiser import solution_for
from synth.analyses.refutation import settle_by_cases
from synth.families.loader import load_game
from synth.kernel.analyses.odds import OddsModel, OddsTree
from synth.kernel.calls import Then
from synth.kernel.certificate import Certificate

EBERT = ROOT / "results" / "ladder" / "ebert.py"


def votes(game, seed):
    world = game.adversary("world", range(3))
    random = Random(seed * 3 + world)
    tally = 0
    for voter in range(3):
        tally += game.decide("vote", range(2), voter=voter, sees=random.randrange(2)) * random.choice(
            [-1, 1, 2]
        )
    return Random(seed + tally).random() < 0.7 and game.adversary("luck", range(2 + tally % 2)) >= tally % 3


def test_any_tables_keep_their_odds_under_the_caps():
    capped = 0
    for seed in range(30):
        tree = OddsTree(PlainPart(Then(votes, (seed,))).explored)
        model = OddsModel(tree)
        capped += len(model.model.constraints) > len(OddsModel(tree, capped=False).model.constraints)
        for moves in map(list, product(range(2), repeat=len(tree.decisions))):
            values = solution_for(model, moves)
            assert all(
                sum(w * values[v] for v, w in terms) <= most for terms, most in model.model.constraints
            )
            assert Fraction(model.objective.value(values), model.units) >= tree.values(moves)[tree.root]
    assert capped >= 10


def test_one_count_bounds_hats_that_may_pass():
    tree = OddsTree(load_game(EBERT, {"players": 4}).parts[0].explored)
    for capped in (True, False):
        answer = settle_by_cases(OddsModel(tree, capped).better_than(Fraction(3, 4)), (), 1)
        assert isinstance(answer, Certificate) == capped


def test_a_stored_proof_with_caps_still_checks():
    assert (
        "none do better"
        in synth("check", EBERT, ROOT / "tests/fixtures/release-2/odds-capped/evidence.json").stdout
    )
