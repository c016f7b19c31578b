"""Counted histories, against trying every strategy and against the exact model."""

from collections import Counter
from dataclasses import replace
from itertools import product
from random import Random

import pytest
from rules.kit import PlainPart, satisfiable, winning_tables
from rules.test_brute_force import as_strategy, least_distance, random_game, random_rows, wins
from rules.test_volume import guessing_game
from support import ROOT

from synth.families.loader import load_game
from synth.families.rules import counted_histories
from synth.families.rules.counted_histories import counted_proof, counted_strategy
from synth.families.rules.structure import Structure
from synth.formats.certificates import read_certificate
from synth.kernel.calls import Then
from synth.kernel.certificate import check_certificate
from synth.kernel.errors import Rejected, TooLarge
from synth.kernel.games.rules.histories import RECIPE, Histories
from synth.kernel.goal import Goal
from synth.prose.checks import why_impossible
from synth.solvers.engine import SAT

FIXTURE = ROOT / "tests/fixtures/release-2/histories"


def allows(part, goal):
    return satisfiable(part.encoding.formulate(RECIPE, goal).model)


@pytest.mark.parametrize("make", [guessing_game, random_game])
def test_a_winnable_game_is_never_refuted(make):
    met = Counter()
    for seed in range(50):
        random, tree, widths, part = make(seed)
        winnable = any(wins(tree, moves, set()) for moves in product(*map(range, widths)))
        met["plain", winnable, allows(part, Goal())] += 1
        blind = ([move if move < width else 9 for width in widths] for move in range(max(widths)))
        winnable = any(wins(tree, moves, set()) for moves in blind)
        met["blind", winnable, allows(part, Goal(ignore=frozenset({("team", "spot")})))] += 1
        given, near = random_rows(random, widths, 0.15), random_rows(random, widths, 0.8)
        least = least_distance(tree, widths, given, near)
        goal = Goal(as_strategy(part, given), as_strategy(part, near), least)
        met["rows", least is not None, allows(part, goal)] += 1
    for goal in ("plain", "blind", "rows"):
        assert not met[goal, True, False] and met[goal, True, True] and met[goal, False, False], met


def signalling(game, seed=0):
    """A sender who knows all picks what a receiver hears. The receiver's own moves cost lives."""
    random = Random(seed)
    secrets, lives = random.randint(2, 5), random.randint(0, 2)
    pattern = game.adversary(
        "pattern", random.sample(list(product(range(2), repeat=2)), random.randint(1, 3))
    )
    secret = game.adversary("secret", range(secrets))
    heard = ()
    for turn in range(2):
        call = game.decide("call", range(2), heard=heard)
        sent = game.decide("send", range(2), pattern=pattern, secret=secret, turn=turn)
        if turn and seed % 3 == 0:
            sent = game.adversary("noise", sorted({sent, sent * secret % 2}))
        heard += (sent, pattern[turn])
        if (lives := lives - (not call == sent == pattern[turn])) < 0:
            return False
    return game.decide("name", range(secrets), heard=heard) == secret


def test_a_receiver_who_forgets_nothing_is_modelled_exactly(monkeypatch):
    monkeypatch.setattr(counted_histories, "FEASIBILITY_JUMP", SAT)
    met = Counter()
    for seed in range(40):
        part = PlainPart(Then(signalling, (seed,)))
        winnable = winning_tables(part) is not None
        assert allows(part, Goal()) == winnable, seed
        if counted_histories.counted(part, Goal()):
            met[winnable] += 1
            assert not winnable or not part.verify(counted_strategy(part, Goal(), 0)).lost, seed
    assert met[True] >= 3 and met[False] >= 3, met


def test_too_many_histories_are_refused():
    with pytest.raises(TooLarge, match="too many histories"):
        Histories(PlainPart(Then(signalling, (1,))).encoding.reduced(Goal()), steps=0)


def test_local_search_wins_and_no_proof_is_found():
    [part] = load_game(signalling, {"seed": 4}).parts
    assert not part.verify(counted_strategy(part, Goal(), 0)).lost
    assert counted_proof(part, Goal()) is None


def test_a_proof_holds_for_its_own_game_only():
    game = load_game(signalling, {"seed": 8})
    stored = read_certificate({path.name: path.read_bytes() for path in FIXTURE.iterdir()})
    for certificate in (counted_proof(game.parts[0], Goal()), stored):
        assert "counts the histories" in why_impossible(game, check_certificate(game, certificate, Goal()))
    with pytest.raises(Rejected):
        check_certificate(load_game(signalling, {"seed": 4}), stored, Goal())


@pytest.mark.parametrize("change", [{"version": 2}, {"informed": [0]}, {"name": "rules"}])
def test_a_tampered_recipe_is_rejected(change):
    game = load_game(signalling, {"seed": 8})
    certificate = counted_proof(game.parts[0], Goal())
    with pytest.raises(Rejected):
        check_certificate(game, replace(certificate, recipe=RECIPE | change), Goal())


@pytest.mark.parametrize(
    ("source", "settings", "signals"),
    [
        (signalling, {"seed": 4}, True),
        ("liar", {"items": 4, "questions": 3}, False),
        ("hats", {"players": 3}, False),
        (ROOT / "results/ladder/flip_two.py", {"coins": 2, "messages": 4}, False),
    ],
)
def test_only_games_with_signals_have_their_histories_counted(source, settings, signals):
    [part] = load_game(source, settings).parts
    assert Structure(part, Goal()).signals == signals
