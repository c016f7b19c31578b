"""The searches that only find strategies. Whatever they return must win."""

import subprocess
import sys
from itertools import combinations, product
from random import Random

import pytest
from rules.kit import PlainPart, formulated, satisfiable, written
from rules.test_brute_force import random_tree
from rules.test_brute_force import rules as tree_rules

from synth.families.family import Direct, family_of
from synth.families.loader import load_game
from synth.families.rules.annealing import annealed_strategy
from synth.families.rules.beliefs import belief_strategy
from synth.families.rules.lazy import _Search
from synth.families.rules.signals import matched_strategy, signals_of
from synth.families.rules.stages import Stages
from synth.families.rules.structure import Structure
from synth.kernel.calls import Then
from synth.kernel.errors import TooLarge
from synth.kernel.goal import Goal
from synth.kernel.model import Linear, Model
from synth.kernel.tables import Table
from synth.kernel.verdicts import verify_part
from synth.search.jobs import Effort, entrants
from synth.search.solve import Request, _decide_unexplored
from synth.solvers.engine import SUBGROUPS, WEIGHTING, GaveUp, Query, Solved


def bundled(name, **settings):
    return load_game(name, settings).parts[0]


def matched(part):
    return matched_strategy(part, signals_of(part.explored.graph))


def wins(part, tables):
    return tables is not None and part.verify(tables).lost == 0


def any_faulty(game, parts=9, tests=3):
    """Name either of two faulty parts, so that plays share their endings."""
    faulty, results = game.adversary("faulty", combinations(range(parts), 2)), ""
    for _ in range(tests):
        results += "01"[any(game.decide("test", [0, 1], results=results, part=part) for part in faulty)]
    return game.decide("name", range(parts), results=results) in faulty


def higher_or_lower(game, numbers=7, guesses=3):
    secret, said = game.adversary("secret", range(numbers)), ""
    for _ in range(guesses):
        if (guess := game.decide("guess", range(numbers), said=said)) == secret:
            return True
        said += "HL"[guess < secret]
    return False


def test_stages_are_found_from_the_graph():
    stages = Stages(bundled("coins", coins=3, weighings=2).explored.graph)
    assert (len(stages.children), stages.observations, stages.one_by_one) == (1 + 3 + 9, 2, False)


@pytest.mark.parametrize(
    ("name", "settings"), [("coins", {"coins": 12}), ("liar", {"items": 8, "questions": 6})]
)
def test_belief_search_counts_interchangeable_items(name, settings):
    part = bundled(name, **settings)
    assert wins(part, belief_strategy(part, Goal(), bold=True))


def test_the_card_trick_is_matched_up_to_its_largest_deck():
    part = bundled("fitch-cheney", hand=3, deck=8)
    assert wins(part, matched(part))
    assert matched(bundled("fitch-cheney", hand=3, deck=9)) is None


@pytest.mark.parametrize("name", ["hats", "liar", "coin-flip"])
def test_a_game_that_is_no_plain_matching_is_not_matched(name):
    part = bundled(name)
    assert (signals_of(part.explored.graph), matched(part)) == (None, None)


@pytest.mark.parametrize(("name", "covering"), [("hats", True), ("liar", False)])
def test_a_game_is_a_covering_where_all_move_at_once(name, covering):
    assert Structure(bundled(name), Goal()).covering == covering


def test_belief_search_gives_up_on_a_lost_game():
    part = bundled("liar", items=5, questions=5)
    assert [belief_strategy(part, Goal(), bold) for bold in (True, False)] == [None, None]


def test_belief_search_where_a_guess_can_end_the_game():
    part = PlainPart(Then(higher_or_lower, ()))
    assert wins(part, belief_strategy(part, Goal(), bold=True))


def test_belief_search_where_volume_is_no_bound():
    part = PlainPart(Then(any_faulty, ()))
    assert belief_strategy(part, Goal(), bold=True) is None
    assert wins(part, belief_strategy(part, Goal(), bold=False))


def test_belief_search_keeps_given_rows():
    game = load_game("liar", {})
    [part] = game.parts
    given = {"ask": Table(part.schemas["ask"], {("", "0"): "True", ("", "3"): "True"})}
    assert verify_part(game, part, belief_strategy(part, Goal(given), bold=True), given).lost == 0


def test_belief_search_on_random_games():
    random, found, winnable = Random(0), 0, 0
    for _ in range(300):
        part = PlainPart(Then(tree_rules, (random_tree(random, [2, 3, 2, 2, 3]),)))
        if Stages(part.explored.graph).children:
            tables = belief_strategy(part, Goal(), bold=False)
            assert tables is None or wins(part, tables)
            found += tables is not None
            winnable += satisfiable(formulated(part).model)
    assert found >= 0.95 * winnable > 30


def covering(random):
    model = Model()
    for row in range(4):
        model.at_most(sum(model.integer(("move", row, option), 1) for option in range(3)), 1)
    for _ in range(10):
        model.clause(random.sample(range(12), random.randint(2, 3)))
    return model


def holds(model, values):
    return all(Linear(dict(terms)).value(values) <= bound for terms, bound in model.constraints)


def test_weighting_solves_just_the_models_that_have_a_solution():
    random, outcomes = Random(0), set()
    rows = [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
    for seed in range(40):
        model = covering(random)
        answer = WEIGHTING.solve(model, Query(seed=seed, work=500))
        outcomes.add(possible := any(holds(model, sum(each, ())) for each in product(rows, repeat=4)))
        assert holds(model, answer.values) if possible else isinstance(answer, GaveUp)
    assert outcomes == {True, False}


def test_weighting_joins_the_pieces_of_a_clause():
    model = Model()
    first, second, piece = (model.integer(("x", at), 1) for at in range(3))
    model.at_most(first + second, 1)
    model.at_most(piece, second)
    model.clause([2])
    assert WEIGHTING.solve(model) == Solved([0, 1, 1])


def test_a_subgroup_fixes_a_strategy():
    model = formulated(bundled("hats", players=4)).model
    answer = SUBGROUPS.solve(model)
    assert isinstance(answer, Solved) and holds(model, answer.values)


def test_subgroups_that_fix_nothing_refute_nothing():
    model = formulated(bundled("hats", players=2, graph="path")).model
    assert isinstance(SUBGROUPS.solve(model), GaveUp)


def test_a_chosen_solver_runs_alone():
    jobs = entrants(bundled("liar"), Goal(), Effort("sat"))
    assert {job.engine.flag for job in jobs} == {"sat", None}


def test_a_distance_is_left_to_the_model():
    jobs = family_of(bundled("liar")).jobs(Goal(within=1))
    assert not [job for job in jobs if isinstance(job, Direct) and job.finds == "strategy"]


def test_choosing_jobs_imports_no_engine():
    code = (
        "import sys; from synth.families.loader import load_game; from synth.kernel.goal import Goal;"
        "from synth.search.jobs import *; entrants(load_game('hats', {}).parts[0], Goal(), Effort());"
        "sys.exit(bool({'numpy', 'ortools', 'igraph', 'pysat'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_lazy_search_wins_without_exploring(tmp_path, monkeypatch):
    source = """
        def rules(game, numbers=15, guesses=4):
            secret, said = game.adversary("secret", range(numbers)), ()
            for _ in range(guesses):
                if (guess := game.decide("guess", range(numbers), said=said)) == secret:
                    return True
                said += ((guess, guess < secret),)
            return False
    """
    game = written(tmp_path, source)
    won, record = _decide_unexplored(game, Request(""))
    assert (won.verdict, won.plays, won.rows, record["digest"]) == ("strategy", 15, {"guess": 15}, None)
    assert "explored" not in vars(game.parts[0])
    lost, _ = _decide_unexplored(written(tmp_path, source, numbers=8, guesses=3), Request(""))
    assert b'"kind": "counterplay"' in lost.files["certificate.json"]
    monkeypatch.setattr("synth.families.rules.lazy.MAX_RUNS", 10)
    assert _decide_unexplored(game, Request("")) is None
    assert _decide_unexplored(game, Request("", time_limit=60))


@pytest.mark.parametrize("name", ["hats", "liar", "fitch-cheney"])
def test_lazy_search_leaves_other_games_alone(name):
    assert _decide_unexplored(load_game(name, {}), Request("")) is None


def noisy_channel(game, messages=4, bits=5):
    """One bit may be flipped on the way, so the adversary moves between the team's rows."""
    message, flipped = game.adversary("message", range(messages)), False
    heard = ()
    for place in range(bits):
        bit = game.decide("code", [0, 1], message=message, place=place)
        flip = not flipped and game.adversary("flip", [False, True])
        heard, flipped = (*heard, bit ^ flip), flipped or flip
    return game.decide("read", range(messages), heard=heard) == message


def test_annealing_finds_a_code_that_corrects_an_error():
    part = PlainPart(Then(noisy_channel, ()))
    assert wins(part, annealed_strategy(part, seed=0))


def test_annealing_on_random_games(monkeypatch):
    monkeypatch.setattr("synth.families.rules.annealing.ROUNDS", 3)
    random, found = Random(1), 0
    for seed in range(100):
        part = PlainPart(Then(tree_rules, (random_tree(random, [2, 3, 2, 2, 3]),)))
        tables = annealed_strategy(part, seed)
        assert tables is None or wins(part, tables)
        found += tables is not None
    assert found > 10


def test_lazy_search_leaves_a_vast_team_game_at_once():
    search = _Search(bundled("hats", players=30).start)
    with pytest.raises(TooLarge):
        search.run()
    assert search.runs < 40
