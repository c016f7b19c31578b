"""Certificates: what the checker accepts must be true."""

import random
from dataclasses import replace
from functools import cache
from itertools import product

import pytest

from synth.families.casino.needs import Needs, refute
from synth.families.casino.spec import casino
from synth.kernel.certificate import Certificate, check_certificate
from synth.kernel.errors import Rejected
from synth.kernel.games.casino.bounds import KIND, _Claims, check_bounds, reach
from synth.kernel.goal import Goal
from synth.prose.checks import why_impossible

MOST_ROUNDS = {0: 0, 1: 2, 2: 5, 3: 9, 4: 13, 5: 18, 6: 23, 7: 27, 8: 32, 9: 37, 10: 42, 13: 57}


@cache
def fewest_missed(rounds, levels):
    """By the rules alone: `levels` lists each history's Mulligans, and the Slave picks a colour for each."""
    if not levels or not rounds:
        return 0 if levels else 1 << rounds
    if levels[-1] >= rounds:
        return 0
    groups = [
        [(level, red, levels.count(level)) for red in range(levels.count(level) + 1)] for level in set(levels)
    ]
    best = 1 << rounds
    for split in product(*groups):
        plays = [(level, "R" if at < red else "B") for level, red, count in split for at in range(count)]
        missed = 0
        for bob in "RB":
            successors = [level - (not bob == master == slave) for level, slave in plays for master in "RB"]
            alive = sorted(level for level in successors if level >= 0)
            missed += fewest_missed(rounds - 1, tuple(alive[-(1 << rounds - 1) :]))
        if not (best := min(best, missed)):
            break
    return best


def listed(level, counts):
    return tuple(sorted(level - at for at, count in enumerate(counts) for _ in range(count)))


def test_no_history_exceeds_its_reach():
    for rounds, level in product(range(8), range(3)):
        assert 2**rounds - fewest_missed(rounds, (level,)) <= reach(rounds, level)


def test_the_checker_accepts_exactly_the_true_bound_of_small_vectors():
    rng = random.Random(5)
    for _ in range(60):
        rounds, level = rng.randint(3, 6), rng.randint(1, 2)
        counts = (rng.randint(1, 2), *(rng.randint(0, 3) for _ in range(level)))
        truth = fewest_missed(rounds, listed(level, counts))
        needs, claims = Needs(), _Claims()
        assert needs.need(rounds, level, counts) == truth
        for claim in sorted(needs.claims):
            assert claims.follows(*claim)
            claims.add(*claim)
        assert claims.missed(rounds, level, counts) == truth
        assert not claims.follows(rounds, truth + 1, level, counts)


@pytest.mark.parametrize(("mulligans", "rounds"), MOST_ROUNDS.items())
def test_one_round_more_is_refuted_and_the_proof_fits_no_winnable_game(mulligans, rounds):
    proof = refute(rounds + 1, mulligans)
    assert check_bounds(proof, rounds + 1, mulligans) > 0
    for winnable in ((rounds, mulligans), (rounds + 1, mulligans + 1)):
        with pytest.raises(Rejected):
            check_bounds(proof, *winnable)


@pytest.mark.parametrize("mulligans", range(5))
def test_a_winnable_game_is_not_refuted(mulligans):
    assert refute(MOST_ROUNDS[mulligans], mulligans) is None


def test_every_bound_in_a_proof_is_as_high_as_the_lines_above_allow():
    lines = refute(28, 7).splitlines()
    assert lines
    for at, line in enumerate(lines):
        rounds, missed, *rest = line.split()
        raised = " ".join([rounds, str(int(missed) + 1), *rest])
        with pytest.raises(Rejected, match=f"Line {at + 1} .* does not follow"):
            check_bounds("\n".join([*lines[:at], raised, *lines[at + 1 :]]), 28, 7)


def test_no_mutant_proves_a_winnable_game():
    rng, needs = random.Random(1), Needs()
    needs.need(13, 4, (1, 0, 0, 0))
    honest = [[rounds, missed, level, *top] for rounds, missed, level, top in sorted(needs.claims)]
    for _ in range(100):
        claims = [list(claim) for claim in honest] + [[13, 1, 4, 1]] * rng.randint(0, 1)
        for claim in rng.sample(claims, 3):
            claim[rng.randrange(len(claim))] += rng.choice((-1, 1, 50))
        with pytest.raises(Rejected):
            check_bounds("\n".join(" ".join(map(str, claim)) for claim in claims), 13, 4)


@pytest.mark.parametrize(
    "line",
    [
        "1 2 3",
        "a b c d",
        "3 1 1 -1",
        "3 1 1 ١",
        "0 1 0 1",
        "99 1 1 1",
        "3 1 9 1",
        "3 1 0 1 1",
        "3 1 1 0 1",
        "9" * 9000,
    ],
)
def test_a_malformed_line_is_rejected(line):
    with pytest.raises(Rejected, match="Line 2"):
        check_bounds(f"\n{line}\n", 10, 3)


def test_a_proof_that_would_take_too_long_is_rejected(monkeypatch):
    monkeypatch.setattr("synth.kernel.games.casino.bounds.MAX_STEPS", 50)
    with pytest.raises(Rejected, match="limit"):
        check_bounds(refute(28, 7), 28, 7)


@pytest.mark.parametrize(
    "change",
    [
        {"kind": "other"},
        {"recipe": {"name": "casino", "version": 2}},
        {"lowering": {}},
        {"symmetries": [[[0]]]},
    ],
)
def test_only_the_known_recipe_is_accepted(change):
    game = casino(10, 3)
    certificate = Certificate(KIND, "main", {"name": "casino", "version": 1}, "")
    assert "at least 90 of Bob's 1,024" in why_impossible(game, check_certificate(game, certificate, Goal()))
    with pytest.raises(Rejected):
        check_certificate(game, replace(certificate, **change), Goal())
