"""Short proofs, and the arguments that they make."""

import random
import re

import pytest
from decks import classes, plain_verdict, random_game
from support import ROOT

import synth
from synth.families.family import family_of
from synth.families.loader import load_game
from synth.families.rules.volume_proofs import refute
from synth.formats.certificates import read_certificate
from synth.kernel.certificate import check_certificate
from synth.kernel.checker import CASES, CLAUSAL, check_cases
from synth.kernel.goal import Goal
from synth.kernel.model import Model, total
from synth.prose.explanation import NO_SHORT_ARGUMENT, argument_of
from synth.render.document import as_text
from synth.solvers.engine import BRANCH_AND_BOUND, Query


def words(game, certificate=None):
    certificate = certificate or family_of(game.parts[0]).short_certificate(Goal())
    check_certificate(game, certificate, Goal())
    return " ".join(as_text(argument_of(game, certificate, Goal())).split())


def test_seven_cards_are_proved_by_one_split_on_a_page_of_forty_lines():
    result = synth.prove("seven-cards")
    page = synth.explain("seven-cards", result).text
    assert read_certificate(result.files).kind == CASES
    assert len(page.splitlines()) <= 40
    for step in ("at most 3 of the 7", "4 7 10 13", "3 × 13 + 11 × 1 = 50", "7 × 8 = 56"):
        assert step in " ".join(page.split())


def test_a_clausal_proof_is_explained_by_a_shorter_one_that_is_named_as_such():
    result = synth.prove("seven-cards", solver="sat")
    certificate = read_certificate(result.files)
    assert certificate.kind == CLAUSAL
    text = words(load_game("seven-cards"), certificate)
    assert "not the stored proof" in text and "= 50" in text


def test_mirror_images_are_said_once():
    text = words(classes(9, 9))
    assert text.count("see round") == 2 and "2 × 12 + 11 × 1 = 35 < 18 × 2 = 36" in text


def test_short_proofs_check_and_agree_with_a_plain_encoding():
    chance, kinds = random.Random(13), []
    for _ in range(150):
        game = random_game(chance, most_cards=6, rounds=(0, 1, 2, 2, 3))
        for part in game.parts:
            if certificate := family_of(part).short_certificate(Goal()):
                kinds.append(certificate.kind)
                assert part.setting.rounds > 2 or plain_verdict(part.setting) is not True
                sides = re.findall(
                    r"(\d+) (?:<|choices, but Bob has) (?:\d+ × \d+ = )?(\d+)", words(game, certificate)
                )
                assert sides and all(int(won) < int(needed) for won, needed in sides)
    assert kinds.count(CASES) >= 5 and len(kinds) >= 40


@pytest.mark.parametrize("sizes", [(4, 4), (2, 4), (1, 1, 4), (3, 5)])
def test_a_deck_that_can_be_won_has_no_short_proof(sizes):
    assert family_of(classes(*sizes).parts[0]).short_certificate(Goal()) is None


@pytest.mark.parametrize(
    ("game", "parameters", "steps"),
    [
        ("fitch-cheney", {"deck": 9}, ["hand in 84 different ways", "magician shown 72 × 1 = 72"]),
        (ROOT / "results/ladder/cups.py", {"cups": 8, "picks": 3}, ["balls in 28", "8 × 3 = 24"]),
        ("hats", {"players": 3, "colours": 4, "graph": "complete"}, ["In all 48", "less than 64"]),
        ("liar", {"items": 4, "questions": 4}, ["4 × 5 = 20", "lie False: 4, True: 1 5", "16 × 1 = 16"]),
        ("casino", {"rounds": 6, "mulligans": 2}, ["j = 2 1 2 4 8 16 32 56", "56 of Bob's 64"]),
    ],
)
def test_a_count_is_told_in_the_games_own_words(game, parameters, steps):
    text = words(load_game(game, parameters))
    assert [step for step in steps if step not in text] == []


def test_like_terms_are_added_up_in_a_tree_of_counts():
    game = load_game("liar", {"items": 5, "questions": 5})
    text = words(game, refute(game.parts[0], Goal()))
    assert "5a + b ≤ 16" in text and "a + 5b ≤ 16" in text


def test_the_casinos_claims_are_listed():
    page = synth.explain("casino", ROOT / "results/casino/28-7", parameters={"rounds": 28, "mulligans": 7})
    assert "work for a computer" in " ".join(page.text.split()) and "79,540" in page.text


def test_a_proof_with_no_short_form_says_so():
    game, parameters = ROOT / "results/ladder/nim.py", {"heaps": (1, 2, 3)}
    result = synth.prove(game, parameters=parameters, solver="sat")
    assert NO_SHORT_ARGUMENT in synth.explain(game, result, parameters=parameters).text


def test_a_split_on_a_sum_does_what_takes_many_splits_on_variables():
    model = Model()
    chosen = total(model.integer(("x", at), 1) for at in range(15))
    model.at_most(2 * chosen, 15)
    model.at_most(15, 2 * chosen)
    assert check_cases(model, BRANCH_AND_BOUND.solve(model, Query(work=3, sums=[chosen])).proof) == 2
