"""The endless casino: cycles that last, and fractions that rule them out."""

import random
import shutil
from fractions import Fraction

import pytest

import synth
from synth.families.casino.rules import endless_rules
from synth.families.endless.family import EndlessFamily
from synth.kernel.calls import Then
from synth.kernel.certificate import Certificate, check_certificate
from synth.kernel.game import Game
from synth.kernel.games.casino.endless import Cycle, EndlessCasino
from synth.kernel.games.casino.graph import successors
from synth.kernel.goal import Goal
from synth.strategies.playing import Player
from tests.support import ROOT
from tests.support import synth as run

STORED = ROOT / "tests/fixtures/release-2/endless"
# OEIS A320084.
LIMIT = 0.8107103750


def spec(rounds, mulligans):
    return {"game": "casino", "rounds": rounds, "mulligans": mulligans, "repeat": True}


def found(rounds, mulligans):
    part = EndlessCasino(rounds, mulligans, Then(endless_rules, (rounds, mulligans)))
    [job] = EndlessFamily(part).jobs(Goal())
    return part, job.search(0)


@pytest.mark.parametrize(
    ("rounds", "mulligans", "verdict"), [(5, 1, "strategy"), (100, 19, "strategy"), (6, 1, "impossible")]
)
def test_known_answers(rounds, mulligans, verdict):
    result = synth.solve(spec(rounds, mulligans))
    check = synth.check(spec(rounds, mulligans), result)
    assert (result.verdict, check.verdict) == (verdict, verdict)
    assert "0 plays" not in result.reason + check.reason


def test_every_short_block_falls_on_its_side_of_the_published_limit():
    for rounds in range(1, 18):
        for mulligans in range(rounds + 2):
            part, answer = found(rounds, mulligans)
            if 1 - mulligans / rounds > LIMIT:
                assert isinstance(answer, Certificate)
                check_certificate(Game("casino", {}, "", (part,)), answer, Goal())
            else:
                assert part.verify(answer).loss is None


@pytest.mark.parametrize(("rounds", "mulligans", "length"), [(1, 1, 9), (4, 1, 60), (5, 1, 90), (21, 4, 130)])
def test_the_moves_win_by_the_rules_long_after_the_reserve_would_be_spent(rounds, mulligans, length):
    part, tables = found(rounds, mulligans)
    player, chance = Player(part, tables), random.Random(rounds)
    for bob in [[0] * length, *([chance.randrange(2) for _ in range(length)] for _ in range(3))]:
        position = player.follow([*bob, 2])
        assert position.won and len(position.play) == 2 + 3 * length


def test_a_round_changes_the_worth_by_the_stated_factor_whatever_the_split():
    chance, y = random.Random(0), Fraction(1, 8)

    def worth(histories):
        return sum(count / y**level for level, count in enumerate(histories))

    for _ in range(50):
        red, black = ((0, *(chance.randrange(9) for _ in range(4))) for _ in "RB")
        after = worth(successors(red, black)) + worth(successors(black, red))
        assert after == (1 + 3 * y) * (worth(red) + worth(black))


def test_no_cycle_passes_beyond_the_limit():
    chance = random.Random(0)
    for _ in range(500):
        histories = tuple(
            chance.randrange(1, 1 + 10 ** chance.randrange(9)) for _ in range(chance.randrange(1, 7))
        )
        assert Cycle(histories, 6, 1).short_level() is not None


def test_stored_evidence_checks_for_its_own_game_alone():
    assert synth.check(spec(5, 1), STORED / "cycle").verdict == "strategy"
    assert synth.check(spec(6, 1), STORED / "weights").verdict == "impossible"
    assert not synth.check(spec(6, 1), STORED / "cycle")
    assert not synth.check(spec(5, 1), STORED / "weights")
    assert not synth.check(spec(6, 1) | {"repeat": False}, STORED / "weights")


@pytest.mark.parametrize("proof", ["0/1", "1/1", "9/1", "1/0", "-1/8", "0.125", "", "1/8 1/8"])
def test_a_wrong_fraction_is_rejected(tmp_path, proof):
    shutil.copytree(STORED / "weights", tmp_path / "out")
    (tmp_path / "out/proof.txt").write_text(proof)
    assert not synth.check(spec(6, 1), tmp_path / "out")


@pytest.mark.parametrize("rows", ["0,0", "0,1", "*,64", "-1,64", "0,-64", "0,9.0E+20", "5000,4"])
def test_a_wrong_cycle_is_rejected(tmp_path, rows):
    (tmp_path / "cycle_v1.csv").write_text(f"level,histories\n{rows}\n")
    assert not synth.check(spec(2, 1), tmp_path)


def test_a_person_can_play_bob():
    flags = "--set", "repeat=true", "--set", "rounds=5", "--set", "mulligans=1"
    told = run("play", "casino", STORED / "cycle", *flags, stdin="R\nB\n" * 15 + "end\n").stdout
    assert "a reserve of 20" in told and "Round 30: Bob B" in told and told.endswith("The team wins.\n")


def test_a_block_needs_a_round():
    with pytest.raises(synth.InputError, match="1 round or more"):
        synth.solve(spec(0, 1))
