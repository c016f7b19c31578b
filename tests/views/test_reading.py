"""The report page as a stranger uses it, on a desktop and on a phone."""

import random
import re
from functools import cache

import pytest
from support import ROOT
from views.strategies import damaged, save, solved

import synth
from synth.families.loader import load_game
from synth.prose.story import story_of
from synth.strategies.loading import load_strategy
from synth.strategies.playing import Player
from synth.strategies.published import published_strategy

pytestmark = pytest.mark.browser
PHONE = 390
both_widths = pytest.mark.parametrize("width", [1280, PHONE])
ROUND = re.compile(r"Round \d+.*?: Bob (\w)\w*, Master (\w)\w*, Slave (\w)\w*\.")
CASINOS = {
    "casino/13-4": {"rounds": 13, "mulligans": 4},
    "casino/23-6": {"rounds": 23, "mulligans": 6},
    "casino/47-11": {"rounds": 47, "mulligans": 11},
    "frontier/endless-5-1": {"rounds": 5, "mulligans": 1, "repeat": True},
    "frontier/endless-100-19": {"rounds": 100, "mulligans": 19, "repeat": True},
}


@cache
def html(name, diff=None):
    if name in CASINOS:
        return synth.report("casino", ROOT / "results" / name, parameters=CASINOS[name]).text.encode()
    game, tables = ("mulligan", name) if name == "published" else (name, ROOT / "results/games" / name)
    return synth.report(game, tables, diff=diff and ROOT / "results/games" / diff).text.encode()


def button(page, name):
    return page.locator("#play").get_by_role("button", name=name, exact=True)


def story(page, within="#play"):
    """The sentences, without the rows under them."""
    return [text.partition("\n")[0] for text in page.locator(f"{within} .line").all_inner_texts()]


def column(page, at):
    return page.locator(f"#tables tbody td:nth-child({at})").all_inner_texts()


@both_widths
def test_the_worked_play_is_the_one_that_the_page_plays(view, width):
    page = view(html("published"), width)
    worked = page.locator("#explanation ul").last.locator("li").all_inner_texts()
    for pattern in (r"Bob's card is (\S+)\.", r"Bob will play (\w+)", r"Bob tells .*?(\S+), and"):
        button(page, re.search(pattern, " ".join(worked))[1]).click()
    assert [*story(page), "The team wins."] == [re.sub(", since .*", ".", line) for line in worked]
    assert "other choices" not in page.inner_text("#explanation")
    for choice in ("A-red", "RBBB", "large:K-black"):
        button(page, choice).click()
    assert "The Master will play RBBR." in story(page)


@both_widths
@pytest.mark.parametrize("diff", [None, "mulligan"])
def test_nothing_moves_under_the_pointer(view, width, diff):
    page = view(html("published", diff), width)
    for choice in ("RRBB", "J-red", "BRBR"):
        (target := button(page, choice)).scroll_into_view_if_needed()
        box = target.bounding_box()
        page.mouse.dblclick(box["x"] + 5, box["y"] + 5)
        assert target.bounding_box() == box and target.get_attribute("aria-pressed") == "true"
        assert page.inner_text("#play .changed") == ""
    page.locator("#grid .spot").last.dblclick()
    assert story(page)[0] == "Bob's card is A-red." and "Bob will play RRRR." in story(page)
    (field := page.locator("#tables").get_by_label("Filter bob_card")).click()
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    top = field.bounding_box()["y"]
    page.keyboard.type("joker")
    assert column(page, 1) == [] and field.bounding_box()["y"] == top


@both_widths
def test_the_address_names_what_is_shown(view, width):
    page = view(html("hard"), width)
    button(page, "Q-hearts").click()
    button(page, "RBRB").click()
    main = story(page)
    page.locator(".parts").get_by_role("button", name="epilogue").click()
    page.locator("#grid .spot").last.click()
    page.locator("#tables").get_by_role("button", name="slave_guess", exact=True).click()
    page.get_by_label("Filter bob_plays").fill("RRBB")
    page.locator("nav").get_by_text("Confirm it yourself").click()
    shown = page.inner_text("main")
    page.reload()
    assert page.inner_text("main") == shown and "Play-through: the epilogue" in shown
    page.locator(".parts").get_by_role("button", name="main", exact=True).click()
    assert story(page) == main

    page.evaluate("location.hash = 'play=main&a.main=joker'")
    page.wait_for_url(re.compile("a.main=K-spades"))
    assert story(page)[0] == "Bob's card is K-spades."


@both_widths
def test_the_part_is_named_and_the_others_are_in_reach(view, width):
    page = view(html("hard"), width)
    page.locator("nav").get_by_text("Play-through").click()
    tabs, heading = page.locator(".parts .tabs").bounding_box(), page.locator("#play h2").bounding_box()
    assert 0 <= tabs["y"] < tabs["y"] + tabs["height"] <= heading["y"] < 200
    assert page.inner_text("#play h2") == "Play-through: the main game"


@pytest.mark.parametrize("name", CASINOS)
def test_the_script_makes_the_moves_of_the_python_player(view, name):
    game, chance, setting = load_game("casino", CASINOS[name]), random.Random(name), CASINOS[name]
    player = Player(game.parts[0], load_strategy(game, str(ROOT / "results" / name)))
    rounds, endless = setting["rounds"], "repeat" in setting
    lengths = [
        chance.randint(1, 60 + 3 * rounds) if endless else rounds for _ in range(min(100, 1000 // rounds))
    ]
    words = ["R" * lengths[0], "B" * lengths[1], *("".join(chance.choices("RB", k=k)) for k in lengths)]
    played = view(html(name)).evaluate(
        """words => words.map((word) => {
            const field = document.querySelector("#play input");
            field.value = word;
            field.dispatchEvent(new Event("input"));
            return document.getElementById("play").textContent;
        })""",
        words,
    )
    for word, text in zip(words, played, strict=True):
        position = player.attempt([word] if name == "casino/13-4" else [*word, "end"])
        lines = [line for line in story_of(player.part).narrate(position.play) if line.startswith("Round")]
        assert ROUND.findall(text) == ROUND.findall(" ".join(lines)) and len(lines) == len(word)
        misses = [re.search(r"(\d+) left", line)[1] for line in lines if "A miss" in line]
        assert position.won and re.findall(r"A miss: (\d+) left", text) == misses


@both_widths
def test_any_plays_of_bob_can_be_entered(view, width):
    page, word = view(html("casino/23-6"), width), "RRRBBBRRRBBBRRRBBBRRRBB"
    assert "sample" not in page.inner_text("#play") and "of the 8,388,608 plays" in page.inner_text("#grid")
    (field := page.locator("#play input")).fill("")
    field.press_sequentially(word.lower())
    page.get_by_title("Round 23", exact=True).click()
    page.reload()
    assert "".join(bob for bob, _, _ in ROUND.findall(page.inner_text("#play"))) == word[:-1] + "R"
    field.fill("RX")
    assert "Only R and B" in page.inner_text("#play") and page.inner_text("#play .end") == "The team wins."
    for typed, said in (("R" * 24, "24 letters, which is 1 too many."), ("R", "1 letter so far, of 23.")):
        field.fill(typed)
        assert f"That is {said}" in page.inner_text("#play")


def test_a_long_flat_casino_is_light_and_whole(view):
    page, game = view(html("casino/13-4")), load_game("casino", CASINOS["casino/13-4"])
    assert len(html("casino/13-4")) < 1_000_000 and page.locator("#grid .spot").count() <= 256
    assert len(page.inner_text("#explanation")) < 2_000
    page.get_by_text("Show the whole list").click()
    assert len(page.inner_text("#explanation")) > 20_000
    used = game.parts[0].verify(load_strategy(game, str(ROOT / "results/casino/13-4"))).used
    tables = page.evaluate("content.tables.map(({ name, rows }) => [name, rows.join(';')])")
    for name, rows in tables:
        assert sorted(rows.split(";")) == sorted(
            ",".join([*row, move]) for row, move in used[name].rows.items()
        )


@both_widths
def test_the_endless_casino_works_a_block_and_plays_it(view, width):
    page = view(html("frontier/endless-5-1"), width)
    rows = [
        row.split("\t")
        for row in page.locator("#explanation table").last.locator("tbody tr").all_inner_texts()
    ]
    assert [row[0] for row in rows] == ["21", "22", "23", "24", "25"]
    assert ROUND.findall(page.inner_text("#play"))[20:25] == [tuple(row[1:4]) for row in rows]
    assert any(row[1] != row[2] for row in rows) and "player knows" not in page.inner_text("#tables")
    assert rows[-1][5].startswith("908944, 132959") and "new folder, DIR" in page.inner_text("#confirm")
    text = page.inner_text("#explanation")
    assert "file a history below its true level" in text and "the grants come as usual, 4 in all" in text
    opening = ROUND.findall(page.inner_text("#play"))[:20]
    misses = sum(len(set(plays)) > 1 for plays in opening)
    assert f"leaves 20 + 4 − {misses} = {24 - misses} Mulligans" in text


def test_a_graph_says_what_its_heirs_and_rows_are(view):
    page = view(html("casino/23-6"))
    assert "Its heirs are" in page.inner_text("#explanation")
    assert "A row counts the histories" in page.inner_text("#tables")


def test_the_published_page_says_whose_it_is_and_what_the_master_signals(view):
    page = view(html("published"))
    assert page.inner_text("h1") == "A winning strategy: the published answer"
    text = page.inner_text("#explanation")
    assert re.search(r"the signal for (\S+)\.", text)[1] == re.search(r"guesses (\S+), which", text)[1]


def test_a_chain_lists_its_deck_once_and_opens_on_the_main_game(view):
    page = view(html("hard"))
    assert page.inner_text("main").count("large:K-black = {") == 1
    assert page.inner_text("#tables .tabs [aria-pressed=true]") == "master_card"


def test_two_picks_do_not_read_as_one(view):
    assert "picks each of audit and heavy: False or True" in view(html("coins")).inner_text("#game")


def test_a_phone_shows_both_moves_of_a_difference_whole(view):
    page = view(html("published", "mulligan"), PHONE)
    lines = """cell => {
        const range = new Range();
        range.selectNodeContents(cell);
        return range.getClientRects().length;
    }"""
    for tab in page.locator("#diff .tabs button").all():
        tab.click()
        _, *seen, _, a, b = page.locator("#diff .moves tbody tr").first.locator("td").all()
        left, right = a.bounding_box(), b.bounding_box()
        assert 0 < left["x"] + left["width"] < right["x"] + 1 < PHONE - right["width"]
        assert {cell.evaluate(lines) for cell in (*seen, a, b)} == {1}


@both_widths
def test_whatever_a_cell_shows_can_be_filtered_for(view, width):
    page = view(html("published"), width)
    page.locator("#tables").get_by_role("button", name="slave_play").click()
    everything, field = column(page, 2), page.get_by_label("Filter bob_so_far")
    wanted = {"*": everything, "??": [cell for cell in everything if len(cell) == 2]}
    wanted |= {typed: ["(empty)"] * everything.count("(empty)") for typed in ("(empty)", "''", "empty")}
    for typed, cells in wanted.items():
        field.fill(typed)
        assert cells and column(page, 2)[: len(cells)] == cells and set(column(page, 2)) == set(cells)
    page.get_by_label("Merge rows").check()
    field.fill("")
    for cell in set(column(page, 2)):
        field.fill(cell)
        assert cell in column(page, 2)


def test_a_group_can_be_filtered_for(view):
    page = view(html("coins"))
    cell = column(page, 2)[3]
    for typed in (cell.replace("\n", " "), cell.partition("\n")[2].replace("\n", " ")):
        page.get_by_label("Filter move").fill(typed)
        assert column(page, 2) == [cell]


@both_widths
def test_a_typed_value_is_the_one_picked(visit, tmp_path, width):
    def rules(game):
        number = game.adversary("number", range(120))
        return game.decide("say", (0, 1), number=number) == number % 2

    synth.solve(rules, out=tmp_path / "out")
    page = visit(load_game(rules), tmp_path / "out", width=width)
    for typed in ("11", "111", "1", "42"):
        page.locator("#play input").click()
        page.keyboard.type(typed)
        page.keyboard.press("Tab")
        assert re.findall(r"\d+", story(page)[0]) == [typed] == [page.input_value("#play input")]


@both_widths
def test_a_value_that_is_not_on_offer_is_refused_in_words(view, width):
    page = view(html("standard-52"), width)
    field, status = page.locator("#play input").first, page.locator("#play .offer").first
    card, before = field.input_value(), story(page)
    field.click()
    top = page.locator("#play .end").bounding_box()["y"]
    page.keyboard.type("joker")
    assert status.inner_text() == f"“joker” is not on offer, so {card} stays."
    field.fill(card[:-1])
    assert "Type or pick a whole one." in status.inner_text()
    field.blur()
    assert status.inner_text() == f"“{card[:-1]}” is not on offer, so {card} stays."
    assert story(page) == before and page.locator("#play .end").bounding_box()["y"] == top
    field.fill(card)
    assert status.inner_text() == "one of 52"


def test_a_value_outside_the_sample_is_refused_as_that(visit, tmp_path):
    def rules(game):
        return game.adversary("number", range(12_000)) >= game.decide("floor", (0, 1))

    synth.solve(rules, out=tmp_path / "out")
    page = visit(load_game(rules), tmp_path / "out")
    offered = page.locator("#play option").evaluate_all("all => all.map((each) => each.value)")
    missing = next(str(number) for number in range(10_000, 12_000) if str(number) not in offered)
    page.locator("#play input").fill(missing)
    assert f"“{missing}” is not in the sample" in page.inner_text("#play .offer")


@pytest.fixture(scope="module")
def one_row_apart(tmp_path_factory):
    game = load_game("mulligan")
    changed, row = damaged(game, published_strategy(game), "slave_guess", random.Random(1))
    return synth.report("mulligan", "published", diff=save(changed, tmp_path_factory.mktemp("b"))).text, row


@both_widths
def test_a_row_that_differs_leads_to_its_play(view, one_row_apart, width):
    text, (told, bob, master) = one_row_apart
    page = view(text.encode(), width)
    marked = page.locator("#grid .apart").count()
    assert 0 < marked < 5
    page.locator("#grid .spot").last.click()
    page.locator("#diff .playable td").nth(1).click()
    page.locator("#grid .apart[aria-pressed=true]").wait_for()
    for side in (1, 2):
        row = page.locator(f"#play .sides > :nth-child({side}) small").last.inner_text()
        assert f"told={told}, bob_plays={bob}, master_plays={master}" in row
    assert page.locator("#play .end").all_inner_texts() == ["The team wins.", "The team loses."]
    assert 0 <= page.locator("#play h2").bounding_box()["y"] < 800


def test_a_relabelling_is_summed_up_in_plain_words(view):
    page = view(html("published", "mulligan"))
    notes = " ".join(page.locator("#diff > .note").all_inner_texts())
    assert notes.count("colours swapped") == 1 and "leaves a few details open" in notes and "=" not in notes


def test_every_row_of_a_casino_diff_leads_to_its_play(visit, tmp_path):
    game = load_game("casino", setting := {"rounds": 18, "mulligans": 5})
    other = save(solved("casino", **setting)[1], tmp_path / "b")
    page = visit(game, ROOT / "results/casino/18-5", other)
    assert page.locator("#diff .playable").count() == page.locator("#diff .moves tbody tr").count() > 0
    row = page.locator("#diff .playable").last
    left, histories = row.locator("td").all_inner_texts()[1:3]
    row.click()
    page.get_by_text(f"rounds_left={left}, histories={histories}").first.wait_for()


@both_widths
def test_a_rules_file_is_told_in_sentences(view, width):
    page = view(html("coins"), width)
    assert "`" not in page.inner_text("main") and page.inner_text("#game code >> nth=0") == "place"
    assert not [line for line in story(page) if re.search(r"\w=", line)]
    assert any("coin is" in line and "place chooses" in line for line in story(page))


def test_a_run_of_calls_is_one_sentence_and_each_result_is_stated(view):
    page = view(html("coins"))
    lines = story(page)
    results = "".join(re.findall(r"That adds (\w) to results\.", " ".join(lines)))
    assert len(results) == 3 and lines[-1].startswith(f"Knowing that results is {results}, verdict chooses")
    page.get_by_role("group", name="audit").get_by_role("button", name="True").click()
    button(page, "(empty)").click()
    *_, picked, weighing = story(page)
    assert picked == "The adversary picks results = (empty)." and "''" not in page.inner_text("main")
    assert weighing.startswith("Knowing that results is (empty), place chooses ")
    assert sorted(map(int, re.findall(r"\d+", weighing))) == [*range(12)] and weighing.count("for coin") == 3
    [note] = page.locator("#play small").all_inner_texts()
    assert re.fullmatch(r"place.csv rows (\d+, ){11}\d+", note)


@both_widths
def test_the_mulligan_page_stands_alone(view, width):
    page = view(html("published"), width)
    assert page.get_attribute("#game a", "href") == "https://puzzling.stackexchange.com/questions/73445"
    assert "A Mulligan is" in page.inner_text("#game") and "tells the Slave" not in page.inner_text("main")


def test_a_count_names_its_factors_before_it_multiplies(view):
    question = {"parameters": {"information.large.mulligans": 0}}
    page = view(synth.report("mulligan", synth.prove("mulligan", **question), **question).text.encode())
    before, product, _ = page.inner_text("#explanation").partition("8 × 16")
    assert product and "his cards × his sequences" in before


@pytest.mark.parametrize(
    "page", [("published", "mulligan"), ("hard",), ("coins",), ("standard-52",), ("casino/23-6",)]
)
def test_a_finger_can_tap_every_target(view, page):
    page = view(html(*page), PHONE)
    small = page.locator("a, button, select, summary, label, input:not([type=checkbox])").evaluate_all(
        """all => all.filter((each) => {
            const { width, height } = each.getBoundingClientRect();
            return each.checkVisibility() && Math.min(width, height) < 44;
        }).map((each) => each.outerHTML)"""
    )
    assert small == [] and page.evaluate("document.documentElement.scrollWidth") <= PHONE
