import json
import random
import re
from itertools import permutations, product
from pathlib import Path

import pytest
from support import synth as run

import synth
from synth.families.formulas import fit
from synth.formats.document import Arithmetic, Grid, Heading, Items, Paragraph, Verbatim
from synth.kernel.tables import Column, Schema, Table
from synth.prose.listing import stated
from synth.render.document import as_html, as_latex, as_markdown, as_text

RESULTS = Path(__file__).parents[2] / "results"
GAMES = RESULTS / "games"


class Reader:
    """Plays the Mulligan game from the text of a page, and from nothing else."""

    def __init__(self, page):
        prose = " ".join(page.split())
        self.cards = re.split(", | and ", re.search(r"The cards are (.*?)\. ", prose)[1])
        self.cases = {f"large:{card}": {card} for card in self.cards}
        self.cases |= {name: set(held.split(", ")) for name, held in re.findall(r"(\S+) = \{(.*?)\}", prose)}
        self.grants = {tier: int(n) for tier, n in re.findall(r"a (\w+) one, granting (\d)", prose)}
        costs = re.findall(r"a (\w+) one, paying (\w+)", prose)
        self.costs = {tier: int(cost.replace("nothing", "0")) for tier, cost in costs}
        if "The Master treats all rounds and both colours alike" in prose:
            self.read_symmetric(page)
            return
        rules = prose[: prose.index("The Master picks the card")]
        found = re.findall(r"(\w+:[\w-]+):? ([RB]{4})(?:, except after ((?:[RB?]+/[RB?]+,? )+))?", rules)
        self.words = {told: (word, re.findall(r"[RB?/]+", rest)) for told, word, rest in found}
        rows = re.findall(r"(?m)^  ([RB]{4})  (.*)", page)
        self.picks = {bob: dict(zip(self.cards, row.split(), strict=True)) for bob, row in rows}

    def read_symmetric(self, page):
        def row(title):
            return " ".join(re.findall(rf"(?m)^  {title}  (.*)", page)).split()

        words = dict(zip(row("Case"), row("Word"), strict=True))
        self.words = {name if ":" in name else f"large:{name}": (word, []) for name, word in words.items()}
        cards = {words[card]: card for card in self.cards}
        self.picks = {}
        for rule in zip(row("Bob's plays"), row("Card's word"), row("Pick"), strict=True):
            for order, colours in product(permutations(range(4)), ("RB", "BR")):
                bob, card, pick = ("".join(colours[word[at] == "B"] for at in order) for word in rule)
                assert self.picks.setdefault(bob, {}).setdefault(cards[card], cards[pick]) == cards[pick]

    def slave(self, told, bob, master):
        word, exceptions = self.words[told]
        flips = any(re.fullmatch(each.replace("?", "."), f"{bob}/{master}") for each in exceptions)
        return "R" if (word[len(bob)] == "R") != flips else "B"

    def left(self, told, bob, master):
        misses = [{bob[n], master[n]} != {self.slave(told, bob[:n], master[:n])} for n in range(4)]
        return self.grants[told.partition(":")[0]] - sum(misses)

    def cost(self, case):
        return self.costs[case.partition(":")[0]]

    def code(self, told, bob):
        waiting = [card for card in self.cards if self.picks[bob][card] in self.cases[told]]
        for master in sorted(map("".join, product("BR", repeat=4)), key=lambda m: -self.left(told, bob, m)):
            offers = [
                (-len(new), self.cards.index(new[0]), self.cost(case), case)
                for case, held in self.cases.items()
                if (new := [card for card in waiting if card in held])
                and self.cost(case) <= self.left(told, bob, master)
            ]
            if offers:
                yield master, (case := min(offers)[-1])
                waiting = [card for card in waiting if card not in self.cases[case]]


@pytest.mark.parametrize(
    ("game", "path", "plays", "most_lines"),
    [
        ("mulligan", "published", 256, 50),
        ("mulligan", GAMES / "mulligan", 256, 120),
        ("six-cards", GAMES / "six-cards", 192, 120),
    ],
)
def test_a_reader_with_only_the_page_wins_every_play(game, path, plays, most_lines):
    page = synth.explain(game, path).text
    assert len(page.split("\n")) <= most_lines and max(map(len, page.split("\n"))) <= 100
    reader, won = Reader(page), 0
    for (bob, picks), told in product(reader.picks.items(), reader.words):
        code = dict(reader.code(told, bob))
        for card in (card for card, pick in picks.items() if pick in reader.cases[told]):
            master = next(master for master, case in code.items() if card in reader.cases[case])
            won += reader.left(told, bob, master) >= reader.cost(code[master])
    assert won == plays


def test_the_command_gives_the_page_and_its_rules_as_json():
    done = run("explain", "mulligan", "published", "--json")
    facts = json.loads(done.stdout)
    assert done.returncode == 0 and facts["text"] == synth.explain("mulligan", "published").text
    assert facts["rules"] == {"slave_play": 10, "master_card": 8, "master_plays": 0, "slave_guess": 0}
    assert "The tables make other choices in master_plays and slave_guess" in facts["text"]


def test_the_published_page_says_whose_it_is_and_which_card_is_told():
    page = synth.explain("mulligan", "published").text
    assert "256 plays: the published answer\n" in page and "holds the pick" in page
    assert "the Master's plays show him the case" in page


def test_invalid_evidence_is_not_explained():
    done = run("explain", "mulligan", "published", "--set", "information.small.mulligans=1", code=1)
    assert done.returncode == 1 and "nothing to explain" in done.stdout and "wins" not in done.stdout


def test_given_rows_are_not_replaced_by_the_code():
    page = synth.explain("mulligan", "published", given="published")
    assert page.valid and page.rules["master_plays"] > 0 and "other choices" not in page.text


def test_an_impossibility_names_its_check_and_no_local_path():
    page = synth.explain("casino", RESULTS / "casino/10-3", parameters={"rounds": 10, "mulligans": 3})
    assert page.verdict == "impossible" and page.rules == {}
    assert page.text.endswith("synth check casino 10-3 --set rounds=10 --set mulligans=3")


@pytest.mark.parametrize(("game", "phrase"), [("hard", "The epilogue of hard"), ("casino", "any word")])
def test_other_parts_and_games_have_pages(game, phrase):
    assert phrase in synth.explain(game, GAMES / game).text


def test_a_graph_is_listed_with_how_to_read_it():
    page = synth.explain("casino", RESULTS / "casino/18-5", parameters={"rounds": 18, "mulligans": 5})
    assert page.rules["graph_v1"] == len(re.findall(r"(?m)^  \d+ +\(", page.text)) > 18


def test_weighings_are_whole_and_the_verdict_follows():
    page = synth.explain("coins", GAMES / "coins")
    first = re.search(r"(?m)^  (?:''|\(empty\)) (.*)", page.text)[1]
    assert sorted(map(int, first.split())) == list(range(12))
    assert page.rules["verdict"] == 0 and "Name the one answer still possible" in page.text


def test_hats_on_a_clique_take_a_formula_each():
    def player(me):
        return lambda **hats: (me - sum(hats.values())) % 4

    settings = {"players": 4, "colours": 4, "graph": "complete"}
    page = synth.explain("hats", {f"player{me}": player(me) for me in range(4)}, parameters=settings)
    assert set(page.rules.values()) == {1} and "player1: (1 - hat0 - hat2 - hat3) mod 4." in page.text


def relay(game, name="speaker"):
    """A speaker who sees only half of the secret."""
    secret, noise = game.adversary("secret", range(12)), game.adversary("noise", range(2))
    word = game.decide(name, range(24), secret=secret)
    return game.decide("listener", range(12), heard=word ^ noise * (word % 5 == 0)) == secret


def test_any_winning_move_is_offered_only_to_a_player_who_can_tell():
    words = random.Random(0).sample(range(12), 12)
    tables = {"speaker": lambda secret: 2 * words[secret], "listener": lambda heard: words.index(heard // 2)}
    page = synth.explain(relay, tables)
    assert page.valid and sorted(page.rules.values())[0] == 0
    assert "only half of the secret" in page.text and "<h3>" in page._repr_html_()


def test_a_table_consulted_twice_is_never_left_out():
    assert synth.explain("liar", GAMES / "liar").rules["ask"] > 0


SCHEMA = Schema("t", (Column("a"), Column("b"), Column("c")), Column("move"))


@pytest.mark.parametrize("modulus", [2, 4, 6, 7, 12])
def test_any_sum_is_fitted_from_any_of_its_rows(modulus):
    chance = random.Random(modulus)
    for _ in range(20):
        k, *weights = (chance.randrange(modulus) for _ in range(5))
        points = [[chance.randrange(modulus) for _ in range(4)] for _ in range(chance.randrange(1, 30))]
        rows = {
            (str(a), str(b), str((c, d))): str((k + sum(map(int.__mul__, weights, (a, b, c, d)))) % modulus)
            for a, b, c, d in points
        }
        schema = Schema("t", SCHEMA.seen, Column("move", tuple(map(str, range(modulus)))))
        formula = fit(schema, rows)
        assert {situation: formula.move(situation) for situation in rows} == rows


def test_a_stated_table_keeps_every_row():
    chance = random.Random(0)
    for _ in range(60):
        moves = chance.choice(["xy", "xyz", "xxxxxxxy", "012345"])
        situations = product("0123", ["", "p", "q"], ["(0, 1)", "(1, 1)", "(2, 0)"])
        rows = {situation: chance.choice(moves) for situation in situations if chance.random() < 0.7}
        form = stated(Table(SCHEMA, rows))
        assert {situation: form.move(situation) for situation in rows} == rows


HOSTILE = "1. <b>\x1b[2J ``` $x_1$ \\input{a} & 5% | [u](v) \n# \\end{tabular} ^^5c ~"
PAGE = [
    Heading(HOSTILE),
    Paragraph(HOSTILE),
    Items([HOSTILE]),
    Grid([HOSTILE, "b"], [["[3pt]", HOSTILE], ["*", "--"]]),
    Arithmetic([[HOSTILE]]),
    Verbatim(HOSTILE),
]


def test_hostile_names_stay_text():
    assert all("\x1b" not in write(PAGE) for write in (as_text, as_markdown, as_latex, as_html))
    assert "<b>" not in as_html(PAGE)
    prose = re.sub(r"(?ms)^````$.*?^````$", "", as_markdown(PAGE))
    assert not re.search(r"(?m)(?<!\\)[<$`\[]|^1\.|^# ", prose)


@pytest.mark.parametrize(
    "page", [lambda: as_latex(PAGE), lambda: synth.explain("easy", GAMES / "easy", format="latex").text]
)
def test_latex_is_well_formed(page):
    text = re.sub(r"\\[\\#$%&_{}]", "", page())
    assert not re.search(r"[#$%_^]|\\input|(?m:^[\[*])", text)
    opened = []
    for token, name in re.findall(r"\\(begin|end)\{(\w+)\}", text):
        assert opened.append(name) is None if token == "begin" else opened.pop() == name
    assert not opened and all(line.count("{") == line.count("}") for line in text.split("\n"))
    for columns, body in re.findall(r"(?s)\\begin\{tabular\}\{(l+)\}\n(.*?)\n\\end", text):
        assert {row.count("&") for row in body.split("\n") if row != r"\hline"} == {len(columns) - 1}


def test_an_impossibility_names_the_given_rows_to_blame(tmp_path):
    (rows := tmp_path / "rows").mkdir()
    (rows / "name.csv").write_text("row,move\n*,0\n")
    page = synth.explain("coin-flip", synth.prove("coin-flip", given=rows, workers=1), given=rows)
    assert [row.line for row in page.conflict.rows] == [2]
    assert "only under the given rows" in page.text and "name.csv:" in page.text
    assert page.text.endswith("synth check coin-flip DIR --given rows")


@pytest.mark.parametrize("rounds", [0, 1])
def test_the_shortest_games_have_pages(rounds):
    spec = {"game": "casino", "rounds": rounds, "mulligans": 1}
    page = synth.explain(spec, {"master_plays": lambda bob_plays: bob_plays, "slave_play": lambda: "R"})
    assert page.rules == {"slave_play": 1, "master_plays": 0}
