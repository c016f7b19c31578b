"""The bundled games get their published verdicts, each with the engine that suits it."""

from collections import Counter
from itertools import product

import pytest
from rules.kit import PlainPart, formulated, satisfiable, winning_tables, written

from synth.families.loader import load_game, load_spec
from synth.formats.specs import parse_settings
from synth.kernel.checker import break_symmetries, check_count
from synth.kernel.goal import Goal
from synth.kernel.model import Linear, Model
from synth.kernel.tables import Table
from synth.solvers import cadical, lp, matching
from synth.solvers.automorphisms import generators
from synth.solvers.engine import MATCHING, Query, Refuted, Solved


def bundled(line):
    name, *settings = line.split()
    return load_game(name, parse_settings(settings)).parts[0]


@pytest.mark.parametrize(
    "game",
    [
        "hats players=3",
        "hats",
        "hats players=6",
        "hats players=6 graph=bipartite",
        "hats graph=path colours=2",
        "hats graph=[[0,1],[1,2],[2,0]]",
        "hats-line",
        "fitch-cheney",
        "coin-flip coins=2",
        "coin-flip",
        "coin-flip coins=8",
        "liar",
        "coins",
        "mysterium deck=12",
        "mysterium deck=3 suspects=3",
        "mysterium hand=3 deck=20 suspects=4",
    ],
)
def test_a_strategy_is_found(game):
    assert winning_tables(bundled(game))


@pytest.mark.parametrize(
    "game",
    [
        "hats players=3 colours=4",
        "hats colours=4",
        "hats graph=path",
        "hats players=5",
        "hats-line mistakes=0",
        "coin-flip coins=3",
        "coin-flip coins=5",
        "liar items=5",
        "coins coins=13",
        "mysterium deck=4 suspects=3",
    ],
)
def test_no_strategy_exists(game):
    model = formulated(bundled(game)).model
    assert not satisfiable(break_symmetries(model, generators(model)))


DEALS = {
    "whole": "hand = game.adversary('hand', combinations(range(9), 3))",
    "card by card": """hand = ()
    for i in range(3):
        hand += (game.adversary(f'card{i}', set(range(9)) - set(hand)),)""",
}
SHOWS = {
    "whole": "shown = game.decide('show', permutations(hand, 2), hand=frozenset(hand))",
    "hide, then swap": """hand = tuple(sorted(hand))
    hidden = game.decide('hide', hand, hand=hand)
    shown = tuple(sorted(set(hand) - {hidden}, reverse=game.decide('swap', [False, True], hand=hand)))""",
}
GUESSES = {
    "whole": "guess = game.decide('name', set(range(9)) - set(shown), shown=shown)",
    "suit, then rank": """suit = game.decide('suit', range(3), shown=shown)
    guess = 3 * suit + game.decide('rank', range(3), shown=shown, suit=suit)""",
    "card by card": """yes = (c for c in range(9) if game.decide('is_it', [False, True], shown=shown, card=c))
    guess = next(yes, None)""",
}


@pytest.mark.parametrize(
    ("deal", "show", "guess"),
    [("card by card", "whole", "whole"), *(("whole", show, guess) for show in SHOWS for guess in GUESSES)],
)
def test_nine_cards_are_refuted_by_a_count_however_the_trick_is_written(tmp_path, deal, show, guess):
    lines = [
        "def rules(game):",
        DEALS[deal],
        SHOWS[show],
        GUESSES[guess],
        "return {*hand} - {*shown} == {guess}",
    ]
    game = written(tmp_path, "from itertools import *\n" + "\n    ".join(lines))
    model = formulated(game.parts[0]).model
    assert check_count(model, lp.solve(model).proof) == (84, 72)


def test_a_matching_finds_the_card_trick():
    part = bundled("fitch-cheney hand=4 deck=9")
    formulation = formulated(part)
    played = part.verify(formulation.decode(MATCHING.solve(formulation.model).values))
    assert (played.plays, played.lost) == (126, 0)


@pytest.mark.parametrize("game", ["fitch-cheney deck=9", "hats-line mistakes=0", "coins coins=4 weighings=2"])
def test_a_matching_claims_nothing_where_there_is_no_strategy(game):
    assert not isinstance(MATCHING.solve(formulated(bundled(game)).model), Solved)


def test_a_minimum_cut_counts_the_demands_that_crowd_too_few_suppliers():
    model = Model()
    suppliers = [model.booleans([(name, at) for at in range(3)]) for name in "abcde"]
    for supplier in suppliers:
        model.at_most(Linear(dict.fromkeys(supplier, 1)), 1)
    for demand in [*zip(*suppliers[:2], strict=True), [each[0] for each in suppliers[2:]]]:
        model.clause(demand, demand=True)
    assert check_count(model, matching.assign(model, Query()).proof) == (4, 3)


def test_a_matching_counts_the_hands_of_too_large_a_deck():
    model = formulated(bundled("fitch-cheney deck=9")).model
    assert check_count(model, matching.assign(model, Query()).proof) == (84, 72)


def test_the_mulligan_rules_agree_with_their_fast_model():
    verdicts = Counter()
    two_rounds = product([2], [[2], [1, 1], [1, 2], [2, 2], [1, 3]], [(0, 1), (1, 1), (1, 2)])
    for rounds, sizes, (large, small) in [
        *two_rounds,
        (3, [2], (1, 1)),
        (3, [1, 1], (1, 2)),
        (3, [3], (1, 2)),
    ]:
        tiers = {
            "large": {"by": ["card"], "mulligans": large, "guess_cost": 0},
            "small": {"by": ["class"], "mulligans": small, "guess_cost": 1},
        }
        spec = {"game": "mulligan", "rounds": rounds, "deck": {"classes": sizes}, "information": tiers}
        [fast] = load_spec("small", spec, "small").parts
        winnable = winning_tables(fast) is not None
        assert (winning_tables(PlainPart(fast.start)) is not None) == winnable, spec
        verdicts[rounds, winnable] += 1
    assert len(verdicts) == 4, verdicts


def test_a_group_too_large_to_list_is_still_broken_by_neighbours():
    """The Ramsey number R(3, 3, 3) is at most 17, which takes a short proof only with all 16 exchanges."""
    part = bundled("mysterium hand=3 suspects=4 deck=17")
    alike = Table(part.schemas["medium"], {(f"({card},)",): "0" for card in range(17)})
    model = formulated(part, Goal({"medium": alike})).model
    assert isinstance(cadical.with_lex_leader(model, Query(work=100_000)), Refuted)
