import re
import shutil
from itertools import combinations
from random import Random

import dratify
import pytest
from proof.outside import clauses_of, lrat_accepts, veripb_accepts
from support import ROOT
from support import synth as command

import synth
from synth.families.family import family_of
from synth.families.loader import load_game
from synth.formats import proofs
from synth.formats.cases import split
from synth.formats.certificates import certificate_files
from synth.formats.cnf import Cnf
from synth.formats.export import ExportedModel, dimacs, opb
from synth.kernel.certificate import Certificate
from synth.kernel.checker import CASES, LOWERING, opposite
from synth.kernel.errors import InputError, Rejected
from synth.kernel.goal import Goal
from synth.kernel.model import Constraint, Model, total
from synth.solvers import cadical, lp
from synth.solvers.engine import Refuted
from synth.strategies.loading import stored_certificate

OLD, NEW = ROOT / "tests/fixtures/format-1", ROOT / "tests/fixtures/release-2"
COUNTS = {
    "deck": (OLD / "classes.toml", OLD / "deck-count", {"parameters": {"deck.classes": [3, 3]}}),
    "rules": (OLD / "hats.py", OLD / "rules-count", {"parameters": {"colours": 4}}),
    "given": (OLD / "casino.toml", OLD / "given", {"given": OLD / "rows"}),
    "ignore": (
        "hats-line",
        NEW / "ignore/rules",
        {"parameters": {"players": 3}, "ignore": ["player1.heard"]},
    ),
    "volume": ("coins", NEW / "volume-cases", {"parameters": {"coins": 13}}),
}
CLAUSAL = {
    "symmetry breaking": (OLD / "hats.py", OLD / "rules-symmetry", {"parameters": {"players": 2}}),
    "reduced-cost fixing": (
        OLD / "classes.toml",
        OLD / "deck-tightening",
        {"parameters": {"deck.classes": [1, 5]}},
    ),
    "factoring": ("hats", NEW / "factored", {"parameters": {"graph": "path"}}),
}


def exported(result, format, **more):
    game, folder, flags = result
    return synth.export(game, folder, format=format, **flags, **more)


def text(lines):
    return "".join(f"{line}\n" for line in lines)


def drat_accepts(formula, proof):
    return dratify.check_proof(dratify.parse_dimacs(formula), proof + "\n").ok


def assuming(model, constraint):
    narrowed = model.copy()
    narrowed.constraints.append(constraint)
    return narrowed


def tree_of_counts(seed):
    """A model that needs splits, some of them on sums, and its tree."""
    random, model = Random(seed), Model()
    sums = total(
        random.choice([2, 4, -2]) * model.integer(("x", at), random.randint(1, 3)) for at in range(3)
    )
    model.at_most(sums, odd := random.choice([1, 3]))
    model.at_most(odd, sums)

    def grow(model, ranges, idle):
        if isinstance(count := lp.solve(model), Refuted):
            return f"count\n{count.proof}"
        if idle:
            terms = tuple((v, random.choice([-2, -1, 1, 3])) for v in range(3))
            at_most, sides = Constraint(terms, random.randint(-8, 12)), (ranges, ranges)
        else:
            v, (low, high) = next((v, each) for v, each in ranges.items() if each[0] < each[1])
            at_most = Constraint(((v, 1),), low)
            sides = ranges | {v: (low, low)}, ranges | {v: (low + 1, high)}
        return split(at_most) + "".join(
            grow(assuming(model, each), side, max(idle - 1, 0))
            for each, side in zip((at_most, opposite(at_most)), sides, strict=True)
        )

    ranges = {v: (0, high) for v, high in enumerate(model.highs)}
    return model, Certificate(CASES, "main", {}, grow(model, ranges, 2), LOWERING)


def tree_of_clauses(seed):
    """Five pigeons in four holes, beside an integer, under random splits on one variable."""
    random, model = Random(seed), Model()
    sits = [[model.integer(("sits", pigeon, hole), 1) for hole in range(4)] for pigeon in range(5)]
    for pigeon in sits:
        model.at_most(1, total(pigeon))
    for one, other in combinations(sits, 2):
        for pair in zip(one, other, strict=True):
            model.at_most(total(pair), 1)
    model.at_most(total(sits[0]), model.integer(("seats",), 4))
    splits = [Constraint(((v, w),), min(w, 0)) for v in range(20) for w in [random.choice([1, -1])]]
    splits += [Constraint(((20, 2),), bound) for bound in (1, 2, 5)] * 3

    def grow(model, unused, depth):
        if depth > 3 or (depth and random.random() < 0.3):
            return f"clauses\n{cadical.solve(model).proof}\n"
        at_most = random.choice(unused)
        rest = [each for each in unused if each != at_most]
        sides = at_most, opposite(at_most)
        return split(at_most) + "".join(grow(assuming(model, each), rest, depth + 1) for each in sides)

    return model, Certificate(CASES, "main", {}, grow(model, splits, 0), LOWERING)


@pytest.mark.parametrize("name", COUNTS)
def test_a_stored_count_replays_against_its_opb(name):
    formula = exported(COUNTS[name], "opb")
    assert veripb_accepts(formula.text, proof := exported(COUNTS[name], "veripb").text)
    assert not veripb_accepts(re.sub(r">= -?\d+ ;", ">= -999 ;", formula.text), proof)
    assert any("assume" in note for note in formula.notes) == (name in ("given", "ignore"))
    assert any("own volume bounds" in note for note in formula.notes) == (name == "volume")


def test_trees_that_split_on_sums_replay():
    splits = 0
    for seed in range(15):
        model, tree = tree_of_counts(seed)
        for format in proofs.VERIPB:
            proof = text(proofs.veripb(model, tree, format))
            assert veripb_accepts(text(opb(ExportedModel(model))[1]), proof), seed
        splits += proof.count("-> 0")
    assert splits > 60


def test_a_tree_of_clausal_leaves_becomes_one_refutation_of_the_same_clauses():
    for seed in range(15):
        model, tree = tree_of_clauses(seed)
        assert proofs.only_clauses(model, tree) and not proofs.only_counts(model, tree)
        formula, lines = text(dimacs(ExportedModel(model))[1]), list(proofs.lrat(model, tree))
        assert lrat_accepts(formula, text(lines)), seed
        assert not lrat_accepts(formula, text(lines[:-1]))
        assert drat_accepts(formula, text(proofs.drat(lines))), seed


@pytest.mark.parametrize("addition", CLAUSAL)
def test_additions_are_marked_and_the_rest_is_the_games_own(addition):
    game, folder, flags = result = CLAUSAL[addition]
    formula = exported(result, "dimacs")
    assert drat_accepts(formula.text, exported(result, "drat").text)
    assert lrat_accepts(formula.text, exported(result, "lrat").text)
    loaded = load_game(game, flags["parameters"])
    own = loaded.part("main").encoding.formulate(stored_certificate(loaded, folder).recipe, Goal()).model
    clauses = clauses_of(formula.text)
    for document, size in ((exported(result, "opb"), None), (formula, len(clauses))):
        marks = re.findall(
            r"(?m)^[c*] synth's own (.*): (\d+) of \d+ \w+ numbered (\d+) to (\d+)\.$",
            document.text.replace(",", ""),
        )
        assert any(what.startswith(addition) for what, *_ in marks)
        assert all(f" {note}\n" in document.text for note in document.notes)
        assert all(int(count) == int(last) - int(first) + 1 for _, count, first, last in marks)
        replaced = sum(map(int, re.findall(r"factoring of (\d+)", document.text)))
        unmarked = int(marks[0][2]) - 1
        assert unmarked + replaced == len(Cnf(own).clauses if size else own.constraints)
    assert unmarked + sum(int(mark[1]) for mark in marks) == size


def test_the_command_says_what_was_added_and_keeps_it_out_of_a_piped_proof(tmp_path):
    arguments = "export", OLD / "hats.py", OLD / "rules-symmetry", "--set", "players=2"
    assert "synth's own symmetry breaking" in command(*arguments, "--out", tmp_path / "f.cnf").stdout
    piped = command(*arguments, "--format", "lrat")
    assert "synth's own symmetry breaking" in piped.stderr
    assert lrat_accepts((tmp_path / "f.cnf").read_text(), piped.stdout)


def test_a_tree_is_streamed_to_its_file_and_a_faulty_one_leaves_the_file_alone(tmp_path):
    tree, out = ("seven-cards", tmp_path / "seven", {}), tmp_path / "proof.pbp"
    (proof := tmp_path / "seven/proof.txt").parent.mkdir()
    certificate = family_of(load_game("seven-cards").part("main")).short_certificate(Goal())
    for name, content in certificate_files(certificate).items():
        (proof.parent / name).write_bytes(content)
    whole = exported(tree, "veripb").text + "\n"
    assert exported(tree, "veripb", out=out).text == ""
    proof.write_text(proof.read_text().rpartition("count")[0] + "count\n1 1\n")
    with pytest.raises(Rejected, match="does not add up"):
        exported(tree, "veripb", out=out)
    assert out.read_text() == whole


@pytest.mark.parametrize("format", ["lrat", "drat"])
def test_a_faulty_clausal_proof_is_not_said_to_refute_anything(tmp_path, format):
    game, folder, options = CLAUSAL["factoring"]
    proof = shutil.copytree(folder, tmp_path / "copy") / "proof.lrat"
    proof.write_text("\n".join(proof.read_text().splitlines()[:-1]))
    with pytest.raises(Rejected, match="ends before"):
        exported((game, proof.parent, options), format)


@pytest.mark.parametrize(
    ("result", "format", "advice"),
    [
        (COUNTS["deck"], "lrat", "--format veripb"),
        (CLAUSAL["factoring"], "veripb", "--format lrat"),
        (("easy", None, {}), "veripb", "needs the folder"),
        ((NEW / "analyses/ebert.py", NEW / "analyses/odds-best", {}), "opb", "synth check"),
        ((NEW / "analyses/ebert.py", NEW / "analyses/odds-best/proofs/main/best", {}), "opb", "synth check"),
        ((OLD / "casino.toml", OLD / "near/least/main", {"parameters": {"rounds": 3}}), "opb", "synth check"),
        ((ROOT / "results/design/spec.toml", ROOT / "results/design", {}), "opb", "synth check"),
    ],
)
def test_what_cannot_be_exported_leads_somewhere(result, format, advice):
    with pytest.raises(InputError, match=advice):
        exported(result, format)


def nim(game, heap=9):
    while heap > 0:
        heap -= game.decide("take", (1, 2), heap=heap)
        if heap <= 0:
            return True
        heap -= game.adversary("reply", (1, 2))
    return False


@pytest.mark.parametrize("merged", [False, True])
def test_an_export_says_whether_it_rests_on_merging(monkeypatch, merged):
    if merged:
        monkeypatch.setattr("synth.frontend.graphs.NATIVE_RUNS", 0)
    assert ("rest on merging" in synth.export(nim).text) == merged
