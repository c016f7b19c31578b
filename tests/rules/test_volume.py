"""Volume bounds, against trying every strategy of small random games."""

from collections import Counter
from dataclasses import replace
from itertools import product
from random import Random

import pytest
from rules.kit import PlainPart, satisfiable, winning_tables
from rules.test_brute_force import as_strategy, least_distance, random_game, random_rows, rules, wins
from support import ROOT

from synth.families.loader import load_game
from synth.families.rules.volume_proofs import refute, volume_recipe
from synth.formats.certificates import read_certificate
from synth.kernel.calls import Then
from synth.kernel.certificate import check_certificate
from synth.kernel.errors import Rejected
from synth.kernel.goal import Goal
from synth.prose.checks import why_impossible

LADDER = ROOT / "results" / "ladder"
HORIZONS = [[0], [1], [2], [1, 2, 3], [0, 2, 9]]


def guessing_game(seed):
    """Secrets are told apart by a few questions, and named. Some answers lie, merge or win early."""
    random = Random(seed)
    widths = [random.choice([2, 2, 3]) for _ in range(6)]
    layers = random.choice([[[0], [1, 2], [3, 4, 5]], [[0, 1, 2], [3, 4, 5]], [[0, 1], [2, 3], [4, 5]]])

    def play(layer, spot):
        if layer == len(layers) - 1:
            right = random.sample(range(widths[spot]), random.choice([1, 1, 1, 2]))
            return "decide", spot, tuple(move in right for move in range(widths[spot]))
        later = layers[layer + 1]
        if seed % 2:
            rests = [play(layer + 1, later[move % len(later)]) for move in range(widths[spot])]
        else:
            rests = [play(layer + 1, random.choice(later)) for _ in range(widths[spot])]
        rests = [
            random.choices(
                [rest, ("adversary", 0, (rest, random.choice(rests))), True, False], [20, 4, 1, 1]
            )[0]
            for rest in rests
        ]
        return "decide", spot, tuple(rests)

    tree = "adversary", 0, tuple(play(0, random.choice(layers[0])) for _ in range(random.randint(2, 5)))
    return random, tree, widths, PlainPart(Then(rules, (tree,)))


def models(part, goal):
    return [part.encoding.formulate(volume_recipe(horizons), goal) for horizons in HORIZONS]


@pytest.mark.parametrize("make", [guessing_game, random_game])
def test_every_winning_strategy_is_a_solution(make):
    met = Counter()
    for seed in range(70):
        random, tree, widths, part = make(seed)
        winners = [moves for moves in product(*map(range, widths)) if wins(tree, moves, set())]
        for formulation in models(part, Goal()):
            met.update(bounded=bool(winners and formulation.bounds))
            met.update(refuted=not winners and not satisfiable(formulation.model))
            for moves in random.sample(winners, min(len(winners), 3)):
                model = formulation.model.copy()
                for variable, (group, *_, spot, move) in enumerate(model.names):
                    if group == "move" and moves[int(spot)] == int(move):
                        model.clause([variable])
                assert satisfiable(model), seed
    assert min(met.values()) >= 10, met


def noisy(game, seed):
    """Several plays of one secret move in step, and may end alike."""
    random = Random(seed)
    secret = game.adversary("secret", range(random.randint(2, 3)))
    noise = game.adversary(
        "noise", random.sample([(0, 0), (0, 1), (1, 0), (2, 1), (1, 2)], random.randint(2, 3))
    )
    heard = tuple(game.decide("send", range(2), secret=secret, turn=turn) + noise[turn] for turn in range(2))
    return game.decide("name", range(3), heard=(heard[0] % 3, heard[1] % (2 + seed % 2))) == secret


def test_plays_in_step_are_counted_as_the_exact_model_allows():
    met = Counter()
    for seed in range(30):
        part = PlainPart(Then(noisy, (seed,)))
        winnable = winning_tables(part) is not None
        plain, *_, whole = models(part, Goal())
        assert not winnable or all(satisfiable(each.model) for each in models(part, Goal())), seed
        assert satisfiable(whole.model) == winnable, seed
        met.update(winnable=winnable, counted=bool(plain.bounds))
    assert min(met.values()) >= 3, met


def test_given_rows_and_a_distance_never_refute_a_winnable_game():
    met = Counter()
    for seed in range(1000, 1080):
        random, tree, widths, part = guessing_game(seed)
        given, near = random_rows(random, widths, 0.15), random_rows(random, widths, 0.8)
        least = least_distance(tree, widths, given, near)
        for formulation in models(part, Goal(as_strategy(part, given), as_strategy(part, near), least)):
            met[least is not None, satisfiable(formulation.model)] += 1
    assert not met[True, False] and met[True, True] > 50 and met[False, False] > 50, met


def test_ignored_columns_never_refute_a_winnable_game():
    met = Counter()
    for seed in range(2000, 2080):
        _, tree, widths, part = guessing_game(seed)
        blind = ([move if move < width else 9 for width in widths] for move in range(3))
        winnable = any(wins(tree, moves, set()) for moves in blind)
        for formulation in models(part, Goal(ignore=frozenset({("team", "spot")}))):
            met[winnable, satisfiable(formulation.model)] += 1
    assert not met[True, False] and met[True, True] and met[False, False] > 50, met


@pytest.mark.parametrize(
    ("source", "settings", "size", "kind"),
    [
        ("liar", {"questions": 5}, ("items", 5, 4), "cases"),
        ("coins", {"weighings": 2}, ("coins", 4, 3), "cases"),
        (LADDER / "radioactive.py", {"tests": 4}, ("balls", 6, 5), "clausal"),
        (LADDER / "poison.py", {"tasters": 4}, ("bottles", 6, 5), "clausal"),
        (LADDER / "mastermind.py", {"pegs": 2, "colours": 3}, ("guesses", 2, 3), "counting"),
    ],
)
def test_a_proof_holds_for_its_own_game_only(source, settings, size, kind):
    name, lost, won = size
    game = load_game(source, settings | {name: lost})
    certificate = refute(game.parts[0], Goal())
    assert certificate.kind == kind
    check_certificate(game, certificate, Goal())
    easier = load_game(source, settings | {name: won})
    assert refute(easier.parts[0], Goal()) is None
    with pytest.raises(Rejected):
        check_certificate(easier, certificate, Goal())


@pytest.mark.parametrize("horizons", [[], [0], [1, 1], [2, 1], [-1], [True], ["1"], 1, None, list(range(13))])
def test_tampered_horizons_are_rejected(horizons):
    game = load_game("liar", {"items": 5, "questions": 5})
    certificate = refute(game.parts[0], Goal())
    with pytest.raises(Rejected):
        check_certificate(game, replace(certificate, recipe=volume_recipe(horizons)), Goal())


@pytest.mark.parametrize(
    ("folder", "game", "settings"),
    [
        ("volume-cases", "coins", {"coins": 13}),
        ("volume-clausal", LADDER / "radioactive.py", {"balls": 6, "tests": 4}),
    ],
)
def test_stored_proofs_still_check(folder, game, settings):
    files = {path.name: path.read_bytes() for path in (ROOT / "tests/fixtures/release-2" / folder).iterdir()}
    game = load_game(game, settings)
    assert "counts the plays" in why_impossible(
        game, check_certificate(game, read_certificate(files), Goal())
    )
