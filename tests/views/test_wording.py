"""Each sentence of a page must be true of the user's own game, and be read in only one way."""

from itertools import product

import pytest
from support import ROOT

import synth
from synth.families.family import family_of
from synth.families.loader import load_game
from synth.families.rules import relabelling
from synth.kernel.cells import encode
from synth.kernel.certificate import check_certificate
from synth.kernel.goal import Goal
from synth.kernel.tables import Column, Schema, Table
from synth.prose.checks import why_impossible
from synth.prose.explanation import argument_of
from synth.prose.forms import shown
from synth.prose.listing import stated
from synth.render.document import as_text

SIGNAL = """
    a = game.decide("say", range(2), x=x)
    return game.decide("guess", range(3), a=a) == x
"""
HATS = """
    a, b = game.adversary("a", range(2)), game.adversary("b", range(2))
    alice, bob = game.decide("alice", range(2), hat=b), game.decide("bob", range(2), hat=a)
    return alice == a or bob == b
"""


def prose(document):
    return " ".join(as_text(document).split())


def written(folder, body):
    (path := folder / "game.py").write_text(f"def rules(game):{body}")
    return str(path)


def argued(folder, body):
    game = load_game(written(folder, body))
    certificate = family_of(game.parts[0]).short_certificate(Goal())
    reason = why_impossible(game, check_certificate(game, certificate, Goal()))
    return reason, prose(argument_of(game, certificate, Goal()))


def table(names, rows):
    schema = Schema("t", tuple(Column(name) for name in names), Column("move"))
    return prose_of(stated(Table(schema, {tuple(map(encode, s)): encode(m) for s, m in rows.items()})))


def prose_of(form):
    return " ".join([prose(form.blocks), *form.notes])


def test_choices_that_leave_equal_games_are_all_counted(tmp_path):
    reason, page = argued(
        tmp_path, '\n    x = game.adversary("x", range(3))\n    game.adversary("junk", range(2))' + SIGNAL
    )
    assert "at least 3 different tasks; any tables meet at most 2 of those 3." in reason
    assert (
        "can choose x and junk in 6 different ways. It is enough to consider 3 of them: "
        "[x=0, junk=0], [x=1, junk=0] and [x=2, junk=0]."
    ) in page
    assert "can win one of these plays only after" in page


def test_picks_are_not_named_if_they_vary_and_won_choices_are_counted(tmp_path):
    opening = """
    x = game.adversary("x", range(4))
    if x == 3:
        return game.adversary("y", range(5)) < 9"""
    _, page = argued(tmp_path, opening + SIGNAL)
    assert "can open in 8 different ways. It is enough to consider 3 of them: x=0, x=1 and x=2." in page


def test_later_choices_that_are_not_counted_are_owned_up_to(tmp_path):
    body = """
    x = game.adversary("x", range(3))
    a = game.decide("say", range(2), x=x)
    noise = game.adversary("noise", range(4)) % 2
    return game.decide("guess", range(3), heard=(a + noise) % 2, noise=noise) == x
"""
    _, page = argued(tmp_path, body)
    assert "of a pick's options that leave the same game, only the first counts" in page
    assert "Plays after each option that counts In all noise 0: 1, 1: 1 2" in page
    assert "only the first counts" not in argued(tmp_path, body.replace("range(4)", "range(2)"))[1]


def test_the_grid_has_the_figure_that_the_last_line_uses(tmp_path):
    body = """
    x = (game.adversary("shift", range(2)) + game.adversary("x", range(2))) % 3
    return game.decide("guess", range(3)) == x
"""
    _, page = argued(tmp_path, body)
    assert "1 × 1 = 1" in page and "But 1 is less than 3" in page


@pytest.mark.parametrize("value", ["b; c", "x y", "a,b", "a|b", "1", "-", "...", "and", "Otherwise", "no."])
def test_text_that_could_be_misread_is_quoted(value):
    assert shown(encode(value)) == repr(value)


def test_empty_text_is_shown_as_in_a_row_and_cannot_be_forged():
    assert (shown(encode("")), shown(encode("(empty)"))) == ("(empty)", "'(empty)'")


def test_plain_values_are_not_quoted():
    values = [1, -1, "left", "large:K-red", ("a b", 2), None]
    assert [shown(encode(v)) for v in values] == ["1", "-1", "left", "large:K-red", "('a b', 2)", "None"]


def test_lists_and_formulas_quote_their_values():
    values = ["a", "b; c", "b", "c", "d", "e", "1", 1]
    assert "yes for 1; 'b; c'" in table("x", {(x,): "yes" if x in ("b; c", 1) else "no" for x in values})
    assert "0 means 1, 1 means (empty) and 2 means '1'" in table("x", {(0,): 1, (1,): "", (2,): "1"})
    assert "[x is 'b c']" in table("x", {("a",): 0, ("b c",): 1})


def test_the_note_on_items_names_the_column():
    rows = {(h,): h[0] + 2 * h[1] for h in product(range(2), repeat=2)}
    assert table("h", rows).endswith("h[0] is the first item of h.")
    assert "An item that is missing counts as 0." in table("h", rows | {((),): 0})


def test_options_that_vary_are_not_stated_as_one_choice():
    def rules(game):
        secret = game.adversary("secret", range(9))
        signal = game.decide("send", [secret // 2, secret // 2 + 1], secret=secret)
        return game.decide("read", range(9), signal=signal) == secret

    page = " ".join(synth.explain(rules, synth.prove(rules)).text.split())
    assert "send sees secret, and chooses from options that depend on that: in one situation, 0 or 1." in page
    assert "read sees signal, and chooses one of 9 options, from 0 to 8." in page


def test_options_that_the_strategy_never_meets_count_too():
    def rules(game):
        first = game.decide("first", [0, 1])
        return game.decide("second", [7, 8, 9] if first else [0, 1], first=first) == 0

    page = " ".join(synth.explain(rules, synth.solve(rules)).text.split())
    assert "second sees first, and chooses from options that depend on that" in page


def test_a_rare_move_is_stated():
    def rules(game, blind=False):
        card = game.adversary("card", range(1, 53))
        shown = game.adversary("bluff", (1, 2)) if card == 1 else card
        game.adversary("bet", ["call", "fold", *["raise"] * (card == 52)])
        return game.decide("guess", range(1, 53), shown=0 if blind else (shown, card)) == card

    for parameters in ({"blind": False}, {"blind": True}):
        result = synth.solve(rules, parameters=parameters)
        page = synth.explain(rules, result, parameters=parameters).text
        assert "The adversary picks bluff: 1 or 2." in page and "partial" not in page
        assert "picks bet: call, fold or raise, though not all are open in every play." in page


def test_a_game_that_cannot_be_explored_is_stated_in_part():
    def rules(game):
        if game.decide("dare", (0, 1)):
            return all(game.adversary(f"die{at}", range(100)) for at in range(9)) and 1 / 0
        return game.adversary("coin", (0, 1)) < 2

    page = " ".join(synth.explain(rules, {"dare": lambda: 0}).text.split())
    assert "This account is partial" in page and "picks coin: 0 or 1." in page


def test_options_with_a_gap_are_no_range():
    def rules(game):
        return game.adversary("x", (0, 1, 2, "joker", 4, 5, 6)) != game.decide("y", (0, 3))

    assert "picks x: 0, 1, 2, 4, 5, 6 or joker." in synth.explain(rules, synth.solve(rules)).text


def test_a_column_of_items_says_which_move_it_is_for():
    ones = {(0, 1), (0, 2), (1, 1), (1, 3)}
    rows = {seen: int(seen in ones) for seen in product(range(2), range(5))}
    assert "i item for move 1 0 1 2 1 1 3" in table(["i", "item"], rows)


def test_the_mulligan_page_settles_ties_and_overlaps():
    page = " ".join(synth.explain("mulligan", "published").text.split())
    assert "whose first candidate is earlier in the list of cards above, then to the cheaper." in page
    page = " ".join(synth.explain("hard", ROOT / "results/games/hard").text.split())
    assert "at the first difference, the earlier card wins. If there is no difference, the cheaper" in page
    page = " ".join(synth.explain("six-cards", ROOT / "results/games/six-cards").text.split())
    assert "fit at least one exception; two that fit do not cancel" in page


def test_the_mulligan_page_leaves_a_programmer_nothing_to_guess():
    page = " ".join(synth.explain("mulligan", "published").text.split())
    assert "look like 'K-black', 'large:K-black', 'RBRB' or 'R', and '' before round 1." in page
    assert "Here K-black means large:K-black." in page and "any way to do so ends in the same pick" in page
    assert "had Bob shown it instead" in page and "Until no candidate is left" in page
    assert "Bob shows A-red and BRRR. The word of A-red is RRRB, and" in page


def test_one_count_for_two_cases_says_why():
    game = load_game("seven-cards")
    page = prose(argument_of(game, family_of(game.parts[0]).short_certificate(Goal()), Goal()))
    assert "These two cases are mirror images, so one count serves for both." in page


def hats(folder, body, *sides):
    for name, side in zip("ab", sides, strict=True):
        (folder / name).mkdir(exist_ok=True)
        for player, moves in zip(("alice", "bob"), side, strict=True):
            rows = "".join(f"{hat},{move}\n" for hat, move in enumerate(moves))
            (folder / name / f"{player}.csv").write_text(f"hat,move\n{rows}")
    return synth.diff(written(folder, body), str(folder / "a"), str(folder / "b"))


def test_diff_knows_that_the_colours_of_a_hat_may_be_swapped(tmp_path):
    diff = hats(tmp_path, HATS, ("01", "10"), ("10", "01"))
    assert diff.same and len(diff.relabelling["main"].details["rows"]) == 4
    assert diff.relabelled["alice"].rows == {("0",): "0", ("1",): "1"}


def test_diff_uses_no_relabelling_that_changes_the_game(tmp_path):
    lopsided = HATS.replace("bob == b", "bob == b or (a, b) == (0, 0)")
    diff = hats(tmp_path, lopsided, ("01", "10"), ("10", "01"))
    assert diff.a.wins and diff.b.wins and not diff.same
    assert diff.relabelling["main"].tried.startswith("every symmetry")


def test_diff_claims_nothing_of_relabellings_that_it_did_not_try(tmp_path, monkeypatch):
    monkeypatch.setattr(relabelling, "MAX_VERTICES", 0)
    diff = hats(tmp_path, HATS, ("01", "10"), ("10", "01"))
    assert not diff.same and diff.relabelling["main"].tried == "none, as the game is too large"


def test_diff_opens_with_the_tables_that_are_alike(tmp_path):
    body = """
    x = game.adversary("x", range(3))
    return game.decide("alice", range(3), hat=x) == x and game.decide("bob", range(3), hat=x) == x
"""
    diff = hats(tmp_path, body, ("012", "012"), ("012", "120"))
    assert not diff.same
    assert diff.summary[0].startswith("alice moves the same way in both.")


def test_a_family_needs_no_words_of_its_own(monkeypatch):
    monkeypatch.setattr("synth.prose.story.find_spec", lambda name: None)
    page = " ".join(synth.explain("mulligan", "published").text.split())
    assert "bob_plays: one of 16 options" in page and page.endswith("The team wins.")
