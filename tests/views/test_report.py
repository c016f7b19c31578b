import json
import random
import shutil
from pathlib import Path

import pytest
from views.strategies import damaged, relabelled, save, shuffled_suits, solved

from synth import api
from synth.families.loader import load_game
from synth.render.report import report
from synth.strategies.loading import load_given
from synth.strategies.published import published_strategy

MULLIGAN = load_game("mulligan")
NAME = "</script><img src=x onerror=alert(1)>$style"


def broken_folder(tmp_path):
    broken, _ = damaged(MULLIGAN, published_strategy(MULLIGAN), "slave_guess", random.Random(1))
    return save(broken, tmp_path / "broken")


def test_it_takes_no_verdict_on_trust(tmp_path):
    folder = broken_folder(tmp_path)
    (folder / "result.json").write_text(json.dumps({"format": 1, "verdict": "strategy", "files": {}}))
    assert b"<h1>Invalid</h1>" in report(MULLIGAN, str(folder), {})[1]

    settings, proof = {"information.large.mulligans": 0}, tmp_path / "proof"
    reason = api.prove("mulligan", parameters=settings, out=proof).reason
    page = report(load_game("mulligan", settings), str(proof), {})[1].decode()
    assert "<h1>Impossible</h1>" in page and reason.split(".")[0] in page
    assert b"<h1>Invalid</h1>" in report(MULLIGAN, str(proof), {})[1]


@pytest.mark.browser
def test_clicking_and_filtering(visit):
    page = visit(MULLIGAN, "published")
    assert page.locator("#grid .spot").count() == 256
    page.get_by_title("K-black, RRBB, small:black: 0 mulligans left").click()
    assert "The Slave guesses large:K-black, which is right." in page.inner_text("#play")
    page.locator("#play").get_by_role("button", name="Q-red", exact=True).click()
    assert "The Master picks K-black." in page.inner_text("#play")

    page.get_by_label("Filter bob_plays").fill("brbb")
    assert page.locator("#tables tbody td:last-child").all_inner_texts() == ["Q-black"] * 8
    page.get_by_role("button", name="slave_play").click()
    page.get_by_label("Merge rows").check()
    page.get_by_label("Filter told").fill("small:red")
    assert page.locator("#tables tbody td").all_inner_texts() == ["small:red", "*", "*", "R"]


@pytest.mark.browser
def test_a_losing_strategy_and_its_diff(visit, tmp_path):
    page = visit(MULLIGAN, broken_folder(tmp_path), "published")
    assert page.inner_text("h1") == "Invalid"
    assert page.locator("#grid .lost").count() > 0 and "The team loses." in page.inner_text("#play")
    assert page.inner_text("#diff h2").startswith("Different: 1 row differs")


@pytest.mark.browser
@pytest.mark.parametrize(
    ("name", "settings", "heading"),
    [
        ("standard-52", {}, "Mulligans left"),
        ("hard", {}, "Mulligans left: the main game"),
        ("casino", {"rounds": 18, "mulligans": 5}, "Mulligans left"),
        ("liar", {}, "Plays"),
    ],
)
def test_every_kind_of_game(visit, tmp_path, name, settings, heading):
    game, strategy = solved(name, **settings)
    page = visit(game, save(strategy, tmp_path / "tables"))
    assert page.inner_text("#grid h2") == heading
    first = page.inner_text("#play")
    page.locator("#grid .spot").last.click()
    assert page.inner_text("#play") != first and page.inner_text("#play .end") == "The team wins."


@pytest.mark.browser
def test_names_stay_text(visit, tmp_path):
    rules = tmp_path / "<i>.py"
    rules.write_text(
        f"def rules(game, name={NAME!r}):\n"
        "    word = game.adversary(name, [name, 'b'])\n"
        "    return game.decide('echo', [name, 'b'], word=word) == word\n"
    )
    api.solve(rules, out=tmp_path / "out")
    page = visit(load_game(rules), tmp_path / "out")
    page.get_by_text("Its parameters").click()
    assert all(NAME in page.inner_text(section) for section in ("#play", "#tables", "#game"))
    assert page.locator("img, i").count() == 0


def test_the_page_holds_no_local_path(tmp_path):
    broken, given = broken_folder(tmp_path), tmp_path / "given"
    shutil.copytree(Path(__file__).with_name("one-wrong-rule"), given)
    spec = shutil.copy(Path(__file__).parents[2] / "encodings/mulligan.toml", tmp_path / "my deck.toml")
    good = save(published_strategy(MULLIGAN), tmp_path / "good")
    for folder, options in ((broken, {"diff": given}), (good, {"given": given})):
        page = api.report(spec, folder, **options).text
        assert tmp_path.name not in page and "synth check &#x27;my deck.toml&#x27; DIR" in page


def test_an_impossibility_states_its_conditions_and_its_check(tmp_path):
    question = {"parameters": {"players": 2, "colours": 2}, "ignore": ["player0.hat1"]}
    page = api.report("hats", api.prove("hats", **question), **question).text
    assert "<h1>Impossible with columns ignored</h1>" in page and "Why the team cannot" in page
    assert "synth check hats --set players=2 --set colours=2 DIR --ignore player0.hat1" in page
    assert "Hats on a graph" in page and "Source: FindStat" in page


@pytest.mark.browser
def test_an_impossibility_shows_its_given_rows(visit, tmp_path):
    given = Path(__file__).with_name("one-wrong-rule")
    api.prove("mulligan", given=given, out=tmp_path / "proof")
    page = visit(MULLIGAN, tmp_path / "proof", given=load_given(MULLIGAN, given))
    assert page.locator("section").evaluate_all("all => all.map(each => each.id)") == [
        *("game", "explanation", "given", "confirm")
    ]
    assert page.locator("#given tbody tr").count() == 18 and "--given GIVEN" in page.inner_text("#confirm")
    assert "one-wrong-rule" not in page.content()


@pytest.mark.browser
def test_filters_take_whole_values_and_count_what_they_show(visit, tmp_path):
    game, strategy = solved("casino", rounds=9, mulligans=3)
    page = visit(game, save(strategy, tmp_path / "tables"))
    assert page.inner_text("#tables .count") == "Showing 300 of 512 rows."
    page.get_by_role("button", name="Show more").click()
    assert page.locator("#tables tbody tr").count() == 512
    page.get_by_role("button", name="slave_play").click()
    pasts = page.locator("#tables tbody td:first-child")
    for typed in ("(empty)", "R"):
        page.get_by_label("Filter bob_so_far").fill(typed)
        assert set(pasts.all_inner_texts()) == {typed}
    page.get_by_label("Filter bob_so_far").fill("RB*")
    assert {past[:2] for past in pasts.all_inner_texts()} == {"RB"} and pasts.count() > 20


@pytest.mark.browser
@pytest.mark.parametrize("width", [1280, 360])
def test_keyboard_links_and_width(visit, width):
    page = visit(MULLIGAN, "published", width=width)
    assert page.locator("#grid .spot[tabindex='0']").count() == 1
    page.locator("#grid .spot[tabindex='0']").focus()
    for key in ("ArrowDown", "ArrowRight", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    play = page.inner_text("#play")
    assert "Bob's card is K-red." in play and "Bob will play BBBR." in play and "small:black, and" in play
    assert "costs 1 Mulligan: 0 left" in play
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.closest('section').id") == "play"
    page.reload()
    assert page.inner_text("#play") == play

    for table in MULLIGAN.schemas:
        page.locator("#tables").get_by_role("button", name=table).click()
        move = page.locator("#tables tbody td:last-child").first.bounding_box()
        assert move["x"] + move["width"] <= width
    assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.browser
def test_a_diff_plays_both_sides(visit, tmp_path):
    chance, strategy = random.Random(2), published_strategy(MULLIGAN)
    cards = shuffled_suits(MULLIGAN, chance)
    other = save(relabelled(MULLIGAN, strategy, cards, chance), tmp_path / "other")
    page = visit(MULLIGAN, "published", other)
    page.locator("#grid .spot").nth(77).click()
    a, b = (page.locator(f"#play .sides > :nth-child({side}) :is(.line, .end)") for side in (1, 2))
    told = [[text.partition("\n")[0] for text in side.all_inner_texts()] for side in (a, b)]
    assert told[0] == told[1] and told[1][-1] == "The team wins."
    details = api.diff("mulligan", "published", other).relabelling["main"].details
    changes = sum(len(details[key]) for key in ("cards", "cases", "free_bits_flipped"))
    assert page.locator("#relabelling tbody tr").count() == changes + details["colours_swapped"]


@pytest.mark.browser
def test_a_sample_says_which_choices_it_changed(visit, tmp_path):
    def rules(game):
        bits = [game.adversary(f"bit_{now}", (0, 1)) for now in range(1, 15)]
        return game.decide("say", (0, 1), first=bits[0]) == bits[0]

    api.solve(rules, out=tmp_path / "tables")
    page = visit(load_game(rules), tmp_path / "tables")
    assert "of the 16,384 plays" in page.inner_text("#grid")
    chosen = page.locator("#play [aria-pressed=true]")
    before = chosen.all_inner_texts()
    page.locator("#play [aria-pressed=false]").first.click()
    changed = [now for now, cell in enumerate(chosen.all_inner_texts(), 1) if cell != before[now - 1]]
    notice = page.inner_text("#play .changed")
    assert changed[1:] and all(f"bit_{now} is" in notice for now in changed[1:])


@pytest.mark.browser
def test_a_weighing_is_shown_whole(visit, tmp_path):
    game, strategy = solved("coins")
    page = visit(game, save(strategy, tmp_path / "tables"))
    left = [coin for coin in map(str, range(12)) if strategy["place"].move((coin, "")) == "left"]
    weighing = f"left for coin {', '.join(left)}"
    assert len(left) == 4 and weighing in page.locator("#tables tbody tr").first.inner_text()
    assert weighing in page.inner_text("#play")
