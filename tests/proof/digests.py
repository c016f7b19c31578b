"""Prints a digest of each formulation and its clauses, to compare with tests/fixtures/formulations.txt."""

from fractions import Fraction
from pathlib import Path

from synth.analyses.group_theory.spec import read_knowledge
from synth.families.loader import load_game
from synth.formats.cnf import Cnf
from synth.kernel.analyses.group_theory import GroupModel
from synth.kernel.analyses.odds import OddsModel, OddsTree
from synth.kernel.checker import factored
from synth.kernel.goal import Goal, digest_of
from synth.kernel.tables import Table
from synth.strategies.loading import load_strategy

ROOT = Path(__file__).parents[2]


def show_model(label, model):
    print(label, digest_of([model.highs, model.constraints, model.demands, Cnf(model).clauses])[:24])


def show(label, part, goal=None, **changes):
    goal = goal or Goal()
    show_model(label, part.encoding.formulate({**part.encoding.exact_recipe(goal), **changes}, goal).model)


def rules_game(name, **settings):
    rung = ROOT / f"results/ladder/{name}.py"
    return load_game(rung if rung.exists() else name, settings)


def some_rows(part, step):
    """The last option of every so many situations."""
    tables = {name: Table(schema) for name, schema in part.schemas.items()}
    for table, situation, options in part.explored.decisions[1::step]:
        tables[table].rows[situation] = options.cells[-1]
    return tables


def ignoring(*columns):
    return frozenset(tuple(column.split(".")) for column in columns)


for part in load_game("hard").parts:
    show(f"hard {part.name}", part)
main = load_game("six-cards", {"rounds": 3}).part("main")
for reductions in ([], ["counting"], ["counting", "dominance"], ["counting", "pooling"]):
    for tiers in (["large"], ["small"]):
        show(f"six-cards {reductions} {tiers}", main, reductions=reductions, tiers=tiers)
mulligan = load_game("mulligan")
published = load_strategy(mulligan, "published")
show("given", mulligan.part("main"), Goal({"master_card": published["master_card"]}))
show("near", mulligan.part("main"), Goal(near=published, within=2))
show("casino", load_game("casino", {"rounds": 5, "mulligans": 2}).parts[0])
for name in ("hats", "hats-line", "fitch-cheney", "liar"):
    show(name, load_game(name).parts[0])
show("coins", load_game("coins", {"coins": 6, "weighings": 2}).parts[0])

small = load_game("six-cards", {"rounds": 2}).part("main")
for columns in (
    ["slave_play.bob_so_far", "slave_play.master_so_far"],
    ["slave_play.master_so_far"],
    ["slave_play.bob_so_far"],
    ["slave_play.told"],
    ["master_card.bob_plays"],
    ["master_plays.told"],
    ["slave_guess.bob_plays"],
):
    show(f"six-cards ignoring {columns}", small, Goal(ignore=ignoring(*columns)))
for table in ("master_plays", "slave_play", "slave_guess"):
    show(f"given {table}", mulligan.part("main"), Goal({table: published[table]}))
show(
    "near and ignoring",
    mulligan.part("main"),
    Goal(near=published, within=1, ignore=ignoring("master_plays.told", "slave_play.master_so_far")),
)

for name, settings, column in (
    ("hats", {"players": 3}, "player0.hat1"),
    ("liar", {"items": 3, "questions": 3}, "ask.item"),
    ("coins", {"coins": 4, "weighings": 2}, "place.results"),
    ("hats-line", {"players": 3}, "player1.heard"),
    ("batteries", {"batteries": 4, "good": 2, "tries": 3}, "try.turn"),
    ("flip_two", {"coins": 2, "messages": 3}, "turn.row"),
    ("mastermind", {"pegs": 2, "colours": 2, "guesses": 2}, "guess.history"),
    ("radioactive", {"balls": 4, "tests": 2}, "include.results"),
):
    [part] = rules_game(name, **settings).parts
    rows = some_rows(part, 7)
    goals = {
        "free": Goal(),
        "given": Goal(rows),
        "near": Goal(near=some_rows(part, 2), within=1),
        "ignore": Goal(ignore=ignoring(column)),
        "all": Goal(rows, some_rows(part, 3), 2, ignoring(column)),
    }
    for label, goal in goals.items():
        show(f"{name} {label} rules", part, goal)
        show(f"{name} {label} rules-histories", part, goal, name="rules-histories")
        show(f"{name} {label} rules-volume", part, goal, name="rules-volume", horizons=[0, 1, 2])
        by_table = part.encoding.formulate({"name": "rules-by-table", "version": 1}, goal).model
        show_model(f"{name} {label} rules-by-table factored", factored(by_table))

for name, settings in (("ebert", {}), ("chsh", {"copies": 2}), ("liar", {"items": 3, "questions": 2})):
    tree = OddsTree(rules_game(name, **settings).parts[0].explored)
    for version in (1, 2):
        show_model(f"{name} odds {version}", OddsModel(tree, capped=version == 2).better_than(Fraction(1, 2)))

knowledge = read_knowledge(ROOT / "encodings/group-theory.toml", {})
groups = GroupModel(knowledge)
show_model("group-theory", groups.model)
for question in (knowledge.questions[0], knowledge.questions[-1]):
    show_model(f"group-theory {question.kind}", groups.other_than(question, knowledge.answers(question)[:1]))

# Certificates cite the graph's numbering too.
for name, settings in (
    ("hats", {}),
    ("hats-line", {}),
    ("liar", {}),
    ("coin-flip", {}),
    ("fitch-cheney", {}),
    ("coins", {"coins": 6, "weighings": 2}),
    ("mulligan-rules", {"classes": [1, 2], "rounds": 2}),
    ("bartender", {"glasses": 3, "turns": 2}),
    ("batteries", {"batteries": 5, "good": 3, "tries": 4}),
    ("flip_two", {"coins": 3, "messages": 4}),
    ("graph_hats", {"edges": "01 12 23", "colours": 3, "proper": True}),
    ("mastermind", {"pegs": 2, "colours": 3, "guesses": 3}),
    ("nim", {"heaps": [2, 3, 4]}),
    ("poison", {"bottles": 4, "tasters": 3}),
    ("radioactive", {"balls": 5, "tests": 3}),
    ("turntable", {"moves": 2}),
    ("two_lies", {"numbers": 2, "questions": 4}),
):
    print("graph", name, rules_game(name, **settings).digest[:24])


def met_again(game, forget=False):
    """Asks one situation twice, with or without `game.then` in between."""
    secret = game.adversary("secret", range(3))
    first = game.decide("say", range(3), parity=secret % 2)
    return game.then(again, secret, first) if forget else again(game, secret, first)


def again(game, secret, first):
    other = game.adversary("other", range(3))
    return (first + game.decide("say", range(3), parity=other % 2)) % 3 != secret


for forget in (False, True):
    game = load_game(met_again, {"forget": forget})
    print("graph met again", forget, game.digest[:24])
    show(f"met again {forget}", game.parts[0])

for name, settings in (("poison", {"bottles": 5, "tasters": 3}), ("distances", {"bits": 3, "words": 2})):
    show(f"{name} rules-pairs", rules_game(name, **settings).parts[0], name="rules-pairs")
