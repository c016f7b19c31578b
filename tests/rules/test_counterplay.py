"""Proofs that name the adversary's plays, against trying every strategy."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from rules.kit import written
from rules.test_brute_force import least_distance, random_tree, rules

import synth
from synth.families.loader import load_game
from synth.families.rules.lazy import lazy_finding
from synth.kernel.calls import Then
from synth.kernel.certificate import Certificate, check_certificate
from synth.kernel.errors import InputError, Rejected
from synth.kernel.games.rules.counterplay import KIND, RECIPE, check_counterplay
from synth.kernel.goal import Goal

LADDER = Path(__file__).parents[2] / "results" / "ladder"
WIDTHS = [2, 3, 2]


def guess(game, numbers=2, tries=1):
    secret = game.adversary("secret", range(numbers))
    return any(game.decide("guess", range(numbers), turn=turn) == secret for turn in range(tries))


def random_proof(random, depth=0):
    options = [at for at in range(3) if depth < 2 and random.random() < 0.3]
    picks = " ".join(str(random.randrange(2)) for _ in range(5))
    line = f"{picks} / {' '.join(map(str, options))}\n" if options else f"{picks}\n"
    return line + "".join(random_proof(random, depth + 1) for _ in options)


def accepted(tree, proof, backwards=False):
    try:
        return check_counterplay(Then(rules, (tree,)), proof, backwards)
    except Rejected:
        return 0


def test_no_proof_is_accepted_for_a_game_that_can_be_won():
    random, outcomes = Random(0), Counter()
    for _ in range(400):
        tree = random_tree(random, WIDTHS)
        winnable = least_distance(tree, WIDTHS, {}, {}) is not None
        proofs = [random_proof(random) for _ in range(10)]
        if isinstance(found := lazy_finding(Then(rules, (tree,))), Certificate):
            proofs.append(found.proof)
        plays = [accepted(tree, proof) for proof in proofs]
        assert plays == [accepted(tree, proof, backwards=True) for proof in proofs]
        outcomes[winnable, max(plays) > 1] += 1
        assert not (winnable and any(plays))
    assert outcomes[True, False] > 100 and outcomes[False, True] > 10


def test_every_move_of_a_row_must_be_beaten():
    assert check_counterplay(Then(guess), "0 / 0\n1\n") == 2
    with pytest.raises(Rejected, match="wins a play"):
        check_counterplay(Then(guess, (2, 2)), "0 / 0\n1\n")


@pytest.mark.parametrize(
    "proof",
    [
        "",
        "0",
        "0 / 0",
        "0 / 0\n2",
        "0 / 0\n\n",
        "0 / 0\n1\n1",
        "0 / 0\n-1",
        "0 /\n1",
        "0 / 0\n" * 999,
        "1" * 99,
    ],
)
def test_a_faulty_proof_is_rejected(proof):
    with pytest.raises(Rejected):
        check_counterplay(Then(guess), proof)


def test_a_proof_fails_for_another_game_or_recipe():
    lost, won = (load_game(LADDER / "mastermind.py", {"pegs": 2, "guesses": n}) for n in (2, 3))
    proof = lazy_finding(lost.parts[0].start)
    assert check_certificate(lost, proof, Goal()).size == 9 * 9
    for game, claim in ((won, proof), (lost, replace(proof, recipe={**RECIPE, "version": 2}))):
        with pytest.raises(Rejected):
            check_certificate(game, claim, Goal())


def test_rules_that_keep_state_get_no_verdict_by_it(tmp_path):
    source = """
        import random

        def rules(game):
            return game.decide("guess", range(2)) == random.random()
    """
    with pytest.raises(InputError, match="random"):
        check_certificate(written(tmp_path, source), Certificate(KIND, "main", RECIPE, "\n"), Goal())


def test_a_vast_game_is_refuted_checked_and_explained_without_its_graph(tmp_path):
    source = """
        def rules(game):
            secret, heard = game.adversary("secret", range(40)), ()
            if secret < 2:
                return game.decide("guess", range(40), heard=heard) == secret
            for _ in range(9):
                heard += (game.decide("guess", range(40), heard=heard),)
            return True
    """
    written(tmp_path, source)
    path, out = tmp_path / "game.py", tmp_path / "out"
    assert synth.solve(path, out=out).verdict == "impossible"
    assert "40 plays" in synth.check(path, out).reason
    assert "40 plays" in str(synth.explain(path, out))


@pytest.mark.parametrize(
    ("name", "settings"), [("distances", {"bits": 5, "words": 4}), ("cops", {"cops": 3, "turns": 2})]
)
def test_wide_moves_are_found_without_exploring(name, settings):
    [part] = load_game(LADDER / f"{name}.py", settings).parts
    assert part.verify(lazy_finding(part.start)).lost == 0
