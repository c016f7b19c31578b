import random
import shutil
import tomllib
from itertools import permutations

import pytest
from support import synth, synth_json

from synth import api
from synth.formats.records import Verdict
from synth.kernel.errors import InputError
from synth.render.terminal import record_lines
from synth.studies.design import search
from synth.studies.design.brief import read_brief
from synth.studies.design.decks import EMPTY, canonical, grown
from synth.studies.instances import Outcome


def levels(tiers, most):
    found = [{EMPTY}]
    for _ in range(most):
        found.append(set(grown(found[-1], tiers)))
    return found[1:]


def test_two_tiers_give_the_bipartite_graphs_by_edges():
    # A card is an edge between its two cases.
    assert list(map(len, levels(2, 7))) == [1, 3, 6, 16, 34, 90, 211]


def renumbered(cards):
    tiers = [[list(dict.fromkeys(tier)).index(case) for case in tier] for tier in zip(*cards, strict=True)]
    return tuple(zip(*tiers, strict=True))


@pytest.mark.parametrize("tiers", [1, 2, 3])
def test_any_deck_is_listed_as_its_least_relabelling(tiers):
    chance, listed = random.Random(tiers), levels(tiers, 5)
    for _ in range(100):
        deck = tuple({tuple(chance.randrange(4) for _ in range(tiers)) for _ in range(5)})
        assert canonical(deck) == min(map(renumbered, permutations(deck)))
        assert canonical(deck) in listed[len(deck) - 1]


def test_the_deck_found_reloads_and_every_smaller_one_has_a_certificate(tmp_path):
    command = "design", "--set", "rounds=3", "--out", tmp_path
    answer = synth_json(*command)
    assert (answer["cards"], answer["smallest"], answer["at_least"]) == (2, True, 2)
    synth("check", tmp_path / "spec.toml", tmp_path)
    assert api.check(tmp_path / "decks/a-a/spec.toml", tmp_path / "decks/a-a").verdict == "impossible"
    assert "overlapping" in (tmp_path / "report.txt").read_text()

    synth("design", "--set", "rounds=4", "--max-cards", 1, "--out", tmp_path, code=1)
    assert not (tmp_path / "spec.toml").exists() and not list(tmp_path.glob("*.csv"))


def test_one_card_is_the_answer_when_it_wins():
    answer = synth_json("design", "--set", "rounds=2")
    assert (answer["cards"], answer["smallest"]) == (1, True)


def test_the_spec_keeps_the_other_parts_and_odd_names(tmp_path):
    tier = 'a.b "♠"\x7f'
    tiers = {"information": {tier: {"mulligans": 1}}, "epilogue.mulligans": {tier: 0}}
    design = search.Design(read_brief("hard", tiers), 2, False)
    design.list_next_size()
    design.list_next_size()
    spec = tomllib.loads(design.cell(design.partitions[1], "ab").spec)
    assert spec["prologue"] == {"rounds": 2, "mulligans": 2}
    assert spec["epilogue"]["mulligans"] == {tier: 0}
    assert spec["information"] == {tier: {"mulligans": 1, "guess_cost": 0, "cases": {"a": [1], "b": [2]}}}


@pytest.mark.parametrize(
    ("game", "settings", "message"),
    [
        ("hats", {}, "no deck to design"),
        ("mulligan", {"round": 3}, "Did you mean rounds"),
        ("mulligan", {"deck.classes": [2]}, "chooses the cards"),
        ("mulligan", {"information": {}}, "no tier"),
        ("mulligan", {"rounds": 99}, "limit"),
    ],
)
def test_bad_rules(game, settings, message):
    with pytest.raises(InputError, match=message):
        read_brief(game, settings)


def scripted(monkeypatch, answer):
    """A design whose decks are decided by `answer(name, budget)`."""

    def run(cells, _effort, budget, *_):
        yield from ((cell, answer(cell.name, budget)) for cell in cells)

    monkeypatch.setattr(search, "run_locally", run)
    return api.design(max_cards=4)


def test_a_hard_small_deck_is_revisited_after_a_larger_one_wins(monkeypatch):
    wins = []

    def answer(name, budget):
        if name == "ab-aa" and budget < 500:
            return Outcome(timed_out=True)
        if name in ("ab-aa", "abc-aab"):
            wins.append(name)
        return Outcome(Verdict.STRATEGY if name in wins else Verdict.IMPOSSIBLE)

    design = scripted(monkeypatch, answer)
    assert wins == ["abc-aab", "ab-aa"]
    assert design.cards == 2 and design.smallest


def test_an_open_deck_forbids_the_word_smallest(monkeypatch):
    outcomes = {"ab-ab": Outcome(reason="Memory ran out."), "abc-aab": Outcome(Verdict.STRATEGY)}
    design = scripted(monkeypatch, lambda name, _: outcomes.get(name, Outcome(Verdict.IMPOSSIBLE)))
    assert (design.cards, design.smallest, design.at_least) == (3, False, 2)
    report = "\n".join(record_lines(design))
    assert "not proved smallest" in report and "Left open at 2 cards: ab-ab." in report
    assert "Memory ran out." in report


@pytest.fixture(scope="module", params=[False, True], ids=["partitions", "overlapping"])
def stored(request, tmp_path_factory):
    out = tmp_path_factory.mktemp("design")
    api.design(parameters={"rounds": 3}, overlapping=request.param, out=out)
    assert "the report's figures" in api.check(out / "spec.toml", out).reason
    return out


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("report.txt", "deck of 2 cards wins", "deck of 1 card wins"),
        ("report.txt", "at most 1 card", "at most 2 cards"),
        ("report.txt", "    1      1          1", "    1      7          7"),
        ("report.txt", "3 rounds", "4 rounds"),
        ("report.txt", "{1}", "{1, 2}"),
        ("decks/index.csv", "a-a,impossible", "a-a,strategy"),
        ("decks/index.csv", ",strategy,", ",impossible,"),
        ("decks/index.csv", "1,a-a", "2,a-a"),
        ("decks/a-a/proof.txt", "", None),
    ],
)
def test_every_figure_of_a_design_is_checked(stored, tmp_path, file, old, new):
    out = shutil.copytree(stored, tmp_path / "out")
    text = (out / file).read_text()
    assert old in text
    (out / file).write_text("" if new is None else text.replace(old, new, 1))
    assert not api.check(out / "spec.toml", out)


def test_a_design_with_no_deck_is_checked_under_its_rules(tmp_path):
    api.design(max_cards=2, out=tmp_path)
    found = api.check("mulligan", tmp_path)
    assert (found.valid, found.verdict, found.conditional) == (True, "impossible", True)
    assert "partitions with at most 2 cards" in found.reason
    assert not api.check("mulligan", tmp_path, parameters={"rounds": 3})
