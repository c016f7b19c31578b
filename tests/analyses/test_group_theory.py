"""Group Theory, against listing every grouping of a small table."""

import random
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations, permutations, product

import pytest
from support import ROOT, synth, synth_json

from synth.analyses import refutation as settling
from synth.analyses.group_theory.deduction import deduce
from synth.analyses.group_theory.spec import read_knowledge
from synth.analyses.records import ConflictAnswer
from synth.kernel.analyses.group_theory import Checkpoint, Grouping, GroupModel, Guess, Knowledge, Membership
from synth.kernel.errors import InputError
from synth.prose.analyses import fact_text
from synth.solvers.engine import GaveUp, Refuted

EXAMPLE = ROOT / "encodings" / "group-theory.toml"


@cache
def every_grouping(players, letters):
    found = []
    for personal in permutations(letters, len(players)):
        others = [letter for letter in letters if letter not in personal]
        for social in product(map(frozenset, combinations(others, 3)), repeat=len(players)):
            sizes = Counter(letter for three in social for letter in three)
            if all(sizes[letter] > 1 for letter in others):
                found.append(
                    Grouping(*(dict(zip(players, each, strict=True)) for each in (personal, social)))
                )
    return found


def fitting(knowledge, facts):
    groupings = every_grouping(knowledge.players, knowledge.letters)
    for fact in facts:
        groupings = list(filter(fact.holds, groupings))
    return groupings


def random_knowledge(rng):
    players, letters = (
        tuple(each)
        for each in rng.choice([("xyz", "ABCDEF"), ("xyz", "ABCDEFG")] * 2 + [("wxyz", "ABCDEFG")])
    )
    truth = rng.choice(every_grouping(players, letters))
    mine = sorted({truth.personal["x"], *truth.social["x"]})
    knowledge = Knowledge(players, letters, tuple(mine), (), ())
    guesses = [
        Guess(q, rng.choice(list(knowledge.answers(q)))) for q in rng.choices(knowledge.questions, k=3)
    ]
    rumours = [
        Membership(*each) for each in product(players, ("groups", "not_in", "social", "personal"), letters)
    ]
    rumours += [Checkpoint(3, tuple(guesses), wrong) for wrong in range(4)] * 8
    facts = [Membership("x", "groups", letter) for letter in mine]
    facts += rng.sample([fact for fact in rumours if fact.holds(truth)], rng.randint(0, 7))
    facts += rng.sample(rumours, rng.choice([0, 2]))
    return replace(knowledge, facts=tuple(dict.fromkeys(facts)), guesses=tuple(guesses))


def test_small_tables_agree_with_brute_force():
    rng, kinds = random.Random(3), Counter()
    for _ in range(40):
        knowledge = random_knowledge(rng)
        groupings, answer = fitting(knowledge, knowledge.facts), deduce(knowledge)
        kinds[type(answer)] += 1
        if isinstance(answer, ConflictAnswer):
            facts = [fact for fact in knowledge.facts if fact_text(fact) in answer.conflict]
            assert len(facts) == len(answer.conflict) and not fitting(knowledge, facts)
            assert all(fitting(knowledge, rest) for rest in combinations(facts, len(facts) - 1))
        else:
            assert answer.sizes | answer.personal == {
                q.about: sorted({g.answer(q) for g in groupings}) for q in knowledge.questions
            }
    assert len(kinds) == 2 and min(kinds.values()) >= 8


def test_the_bundled_example(tmp_path):
    answer = synth_json("deduce", "group-theory", "--out", tmp_path / "out")
    assert answer["consistent"]
    assert answer["sizes"]["Q"] == [1] and answer["personal"]["Ada"] == ["Q"]
    assert answer["points"] == sum(guess["points"] for guess in answer["certain"]) > answer["new_points"] > 0
    assert len((tmp_path / "out" / "possible.csv").read_text().splitlines()) == 1 + 17


def test_a_contradiction_names_only_the_facts_to_blame():
    text = synth("deduce", "group-theory", "--set", "known.Max.personal=H").stdout
    assert "H is a personal group of Max" in text and text.count("\n  ") == 2


def crowded():
    """With 32 letters, the 39 social memberships leave room for only one group of 3."""
    players, letters = tuple(f"p{n}" for n in range(13)), tuple(f"g{n}" for n in range(32))
    facts = [Membership("p0", "groups", letter) for letter in letters[:4]] + [
        Membership("p0", "social", "g0")
    ]
    return Knowledge(players, letters, letters[:4], tuple(facts), ())


def test_sizes_that_only_counting_rules_out():
    answer = deduce(crowded())
    assert answer.sizes["g0"] == [2, 3]


def test_nothing_is_ruled_out_on_the_solvers_word(monkeypatch):
    monkeypatch.setattr(settling, "CASES", 0)
    monkeypatch.setattr(settling.cadical, "solve", lambda *_, **__: Refuted("1 0 0\n"))
    assert isinstance(settling.settle(GroupModel(crowded()).model, (), 1), GaveUp)


def test_only_the_guesses_left_count_and_the_best_come_first():
    knowledge = read_knowledge(EXAMPLE, {})
    answer = deduce(replace(knowledge, guesses=knowledge.guesses + knowledge.guesses[:1] * 11))
    assert answer.new_points == 6 + 2


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"me": "Adda"}, "Did you mean Ada"),
        ({"known.Ada.groups": "B E"}, "all 4 of your groups"),
        ({"known.Ben.grups": "B"}, "Did you mean groups"),
        ({"known.Ben.groups": "B 7"}, "'7' is not in play"),
        ({"letters": "ABC"}, "from 16 to 32 groups"),
        ({"letters": "AABCDEFGHIJKLMNOPQRSTUVWXYZ"}, "A is listed twice"),
        ({"wrong": [0, 0, 0]}, "reach 2 checkpoints"),
        ({"wrong": [-1]}, "wrong"),
        ({"guesses": [{"group": "A", "size": 2}]}, "your own groups only"),
        ({"guesses": [{"group": "B"}]}, "either a size or a player"),
        ({"game": "mulligan"}, "group-theory"),
    ],
)
def test_bad_files(settings, cause):
    with pytest.raises(InputError, match=cause):
        read_knowledge(EXAMPLE, settings)
