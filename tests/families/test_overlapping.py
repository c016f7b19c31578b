import json
import random
import shutil
import subprocess
import sys
from itertools import combinations, product
from pathlib import Path

import pytest
from support import synth, synth_json

from synth import api
from synth.families.loader import load_spec
from synth.kernel.errors import InputError
from synth.kernel.games.mulligan.cover import definitions, images, relaxed_spec, uncovered
from synth.studies.design import search
from synth.studies.design.groups import decks_left, groups_left
from synth.studies.instances import Outcome

STORED = Path(__file__).parents[1] / "fixtures/release-2/cover"


def test_definitions_are_the_antichains_that_hold_every_card():
    assert [len(definitions(cards)) for cards in range(1, 6)] == [1, 2, 9, 114, 6894]  # OEIS A006126
    families = (family for size in range(1, 8) for family in combinations(range(1, 8), size))
    assert definitions(3) == {
        family
        for family in families
        if all(any(case & card for case in family) for card in (1, 2, 4))
        and all(one & other not in (one, other) for one, other in combinations(family, 2))
    }


def test_decks_are_counted_and_listed_once_up_to_renaming():
    assert [decks_left(cards, 2, set()) for cards in range(1, 6)] == [1, 4, 29, 894, 453_879]
    assert [len(list(groups_left(cards, 2, [0, 1], set()))) for cards in (3, 4)] == [29, 894]


@pytest.mark.parametrize("tiers", [1, 2, 3])
def test_what_groups_leave_out_agrees_with_a_list_of_all_decks(tiers):
    chance, choices = random.Random(tiers), sorted(definitions(3))
    for _ in range(30):
        drawn = [tuple(chance.choice([None] * 3 + choices) for _ in range(tiers)) for _ in range(4)]
        groups = images(drawn, 3)
        left = [
            deck
            for deck in product(choices, repeat=tiers)
            if not any(all(a in (None, b) for a, b in zip(group, deck, strict=True)) for group in groups)
        ]
        assert uncovered([definitions(3)] * tiers, groups) == len(left)
        listed = list(groups_left(3, tiers, chance.sample(range(tiers), tiers), groups))
        assert images(listed, 3) == set(left) and decks_left(3, tiers, groups) == len(listed)


def wins(rules, cards, group):
    """Solves the plain model, with no reduction."""
    from pysat.solvers import Solver

    from synth.formats.cnf import Cnf
    from synth.kernel.goal import Goal

    def solvable(part):
        recipe = {**part.encoding.exact_recipe(Goal()), "reductions": ["counting"]}
        with Solver("cadical195") as solver:
            for clause in Cnf(part.encoding.formulate(recipe, Goal()).model).clauses:
                solver.add_clause(clause)
            return solver.solve()

    return all(map(solvable, load_spec("spec", relaxed_spec(rules, cards, group), "spec").parts))


def random_rules(chance):
    tiers = {name: {"mulligans": chance.randint(0, 3), "guess_cost": chance.randint(0, 1)} for name in "ab"}
    rules = {"game": "mulligan", "rounds": chance.randint(1, 2), "information": tiers}
    if chance.random() < 0.3:
        rules["prologue"] = {"rounds": 1, "mulligans": chance.randint(1, 2)}
        rules["epilogue"] = {"rounds": 1, "mulligans": {name: chance.randint(0, 1) for name in "ab"}}
    return rules


def test_a_winning_deck_still_wins_renamed_freed_or_without_an_inner_case():
    chance, verdicts = random.Random(16), []
    for _ in range(50):
        rules, deck = random_rules(chance), tuple(chance.choices(sorted(definitions(3)), k=2))
        verdicts.append(won := wins(rules, 3, deck))
        assert wins(rules, 3, chance.choice(sorted(images([deck], 3)))) == won
        freed = [wins(rules, 3, group) for group in ((deck[0], None), (None, deck[1]))]
        inner = tuple((*tier, chance.choice(tier) & chance.randint(1, 7) or tier[0]) for tier in deck)
        assert all(freed) if won else not wins(rules, 3, inner)
        assert wins(rules, 3, (None, None)) or "prologue" in rules
    assert 10 < sum(verdicts) < 40


@pytest.fixture
def cover(tmp_path):
    return shutil.copytree(STORED, tmp_path / "cover")


def test_a_stored_cover_checks_with_no_solver():
    code = (
        "import sys, synth; found = synth.check('mulligan', sys.argv[1]);"
        "assert found and found.verdict == 'impossible' and 'at most 2 cards' in found.reason;"
        "assert not {'pysat', 'ortools'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, str(STORED)], check=True)


@pytest.mark.parametrize(
    ("sizes", "complaint"),
    [
        ([["1-any"], ["12-any"]], "leave out 2 decks of 2 cards"),
        ([["1-any"], ["12-any", "1.2-12"]], "leave out 1 deck of 2 cards"),
        ([["1-any"], ["12-any", "1.2-any"], []], "leave out 81 decks of 3 cards"),
        ([["1-any"], ["any-any"]], "holds no certificate.json"),
        ([["1-any"], ["1-any", "12-any"]], "no group of 2 cards"),
        ([["1"]], "no group of 1 card in 2 tiers"),
        ([["../x-any"]], "no group"),
        ([], "no cover"),
        ([[]] * 6, "no cover"),
    ],
)
def test_an_incomplete_cover_is_rejected(cover, sizes, complaint):
    (cover / "cover.json").write_text(json.dumps({"format": 1, "sizes": sizes}))
    found = api.check("mulligan", cover)
    assert not found and complaint in found.reason


def test_a_false_certificate_is_rejected(cover):
    proof = cover / "groups/1.2-any/proof.txt"
    shutil.copy(cover / "groups/12-any/proof.txt", proof)
    assert "1.2-any is not ruled out" in api.check("mulligan", cover / "cover.json").reason


def test_a_cover_holds_only_under_its_own_rules():
    assert not api.check("mulligan", STORED, parameters={"information.large.mulligans": 2})


def test_the_search_resumes_and_its_winner_and_cover_check(tmp_path):
    command = "design", "--overlapping", "--set", "rounds=3", "--out", tmp_path
    answer = synth_json(*command)
    assert (answer["cards"], answer["smallest"], answer["searched"]) == (2, True, "overlapping")
    assert "at most 1 card" in api.check(tmp_path / "spec.toml", tmp_path).reason
    proofs = {path: path.stat().st_mtime_ns for path in tmp_path.glob("groups/*/proof.*")}
    assert api.design(overlapping=True, parameters={"rounds": 3}, out=tmp_path).smallest
    assert proofs and proofs == {path: path.stat().st_mtime_ns for path in proofs}
    text = (index := tmp_path / "groups/index.csv").read_text()
    index.write_text(text.replace("impossible", "strategy"))
    assert "groups/index.csv row 2" in api.check(tmp_path / "spec.toml", tmp_path).reason
    shutil.rmtree(tmp_path / "groups")
    synth("check", tmp_path / "spec.toml", tmp_path, code=1)


def test_a_winner_that_the_partitions_missed_is_stored_as_a_spec(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(search.Design, "list_next_size", lambda *_: None)
        found = api.design(overlapping=True, parameters={"rounds": 3}, out=tmp_path)
    assert (found.cards, found.smallest, found.sizes[1].winning) == (2, True, (found.deck,))
    assert api.check(tmp_path / "spec.toml", tmp_path).verdict == "strategy"
    with pytest.raises(InputError, match="only the smaller decks"):
        api.check("mulligan", tmp_path)


def searched(monkeypatch, out, outcome_of):
    """A search of 3 cards in which every partition loses, and each group ends as `outcome_of` says."""

    def run(cells, _effort, seconds, *_):
        for cell in cells:
            yield (
                cell,
                Outcome("impossible") if set(cell.name) <= set("abc-") else outcome_of(cell.name, seconds),
            )

    monkeypatch.setattr(search, "run_locally", run)
    return api.design(max_cards=3, overlapping=True, out=out)


def test_only_a_whole_deck_can_win(monkeypatch):
    def outcome_of(name, _):
        return Outcome("strategy" if "any" in name or name == "12.13.23-123" else "impossible")

    found = searched(monkeypatch, None, outcome_of)
    assert (found.deck, found.smallest, found.cases["small"]) == ("12.13.23-123", True, {"123": [1, 2, 3]})


def test_a_deck_left_open_is_named_and_never_claimed(monkeypatch, tmp_path):
    def outcome_of(name, _):
        return Outcome("unknown" if "any" in name or name == "12.13.23-123" else "impossible")

    found = searched(monkeypatch, tmp_path, outcome_of)
    sizes = json.loads((tmp_path / "cover.json").read_text())["sizes"]
    assert (found.verdict, found.at_least, len(sizes)) == ("unknown", 3, 2)
    assert (found.sizes[2].ruled_out, found.sizes[2].open) == (28, ("12.13.23-any",))


def test_a_slow_group_gets_more_time(monkeypatch, tmp_path):
    found = searched(
        monkeypatch,
        tmp_path,
        lambda _, limit: Outcome("impossible") if limit > 40 else Outcome(timed_out=True),
    )
    assert found.verdict == "impossible"
