import json
import random
import shutil
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from functools import cache

import dratify
import pytest
from decks import classes

from synth.families.family import Encoded, family_of
from synth.formats.certificates import certificate_files, read_certificate
from synth.formats.export import ExportedModel, dimacs
from synth.formats.proofs import drat
from synth.kernel import checker
from synth.kernel.certificate import check_certificate
from synth.kernel.checker import Invalid, check_refutation, strengthened
from synth.kernel.errors import Rejected
from synth.kernel.goal import Goal
from synth.prose.checks import why_impossible
from synth.search.jobs import run_job
from synth.solvers.engine import LP, SAT, SAT_FIXING

ENGINES = {"sat": SAT, "sat+count": SAT_FIXING, "lp": LP}
DECKS = {"sat": (3, 4), "sat+count": (3, 4), "lp": (2, 2, 2, 2)}


@cache
def proved(engine):
    game = classes(*DECKS[engine])
    part = game.part("main")
    recipe = {**part.encoding.exact_recipe(Goal()), "tiers": ["large"]}
    job = Encoded(ENGINES[engine], lambda: family_of(part).problem(recipe, Goal()), finds="proof")
    return game, run_job(part, Goal(), job, seed=0)


def accepted(game, certificate):
    try:
        return bool(check_certificate(game, certificate, Goal()))
    except Rejected:
        return False


def reason(game, certificate):
    return why_impossible(game, check_certificate(game, certificate, Goal()))


def refuted_by(game, certificate):
    model = game.part("main").encoding.formulate(certificate.recipe, Goal()).model
    return strengthened(model, certificate.symmetries, certificate.tightening, certificate.lowering)


def second_opinion(game, certificate):
    formula = dratify.parse_dimacs("\n".join(dimacs(ExportedModel(refuted_by(game, certificate)))[1]))
    return dratify.check_proof(formula, "\n".join(drat(certificate.proof.splitlines())) + "\n").ok


def mutated(chance, proof):
    lines = [line.split() for line in proof.splitlines()]
    at = chance.randrange(len(lines))
    place = chance.randrange(len(lines[at]))
    match chance.randrange(6):
        case 0:
            del lines[at]
        case 1:
            del lines[at][place]
        case 2:
            lines[at][place] = str(-int(lines[at][place]))
        case 3:
            lines[at][place] = str(int(lines[at][place]) + chance.choice([1, -1, 40]))
        case 4:
            lines[at].insert(place, str(chance.randint(1, 300)))
        case 5:
            lines.insert(chance.randrange(len(lines)), lines.pop(at))
    return "\n".join(map(" ".join, lines))


def test_a_count_reads_as_a_person_would_put_it():
    assert "Bob has 128 choices; the 8 Large cases can cover at most 112" in reason(*proved("lp"))


@pytest.mark.parametrize("engine", ["sat", "sat+count"])
def test_an_independent_checker_accepts_our_refutations(engine):
    assert "only ever tells Large" in reason(*proved(engine))
    assert second_opinion(*proved(engine))


@pytest.mark.parametrize("engine", DECKS)
@pytest.mark.parametrize("sizes", [(4, 4), (2, 4), (2, 2, 2, 4)])
def test_another_games_proof_is_rejected_for_a_winnable_game(engine, sizes):
    assert not accepted(classes(*sizes), proved(engine)[1])


@pytest.mark.parametrize("engine", DECKS)
def test_a_proof_is_rejected_once_the_team_has_more_mulligans(engine):
    more = {"information.large.mulligans": 3, "information.small.mulligans": 4}
    assert not accepted(classes(*DECKS[engine], **more), proved(engine)[1])


def test_a_mutated_refutation_is_accepted_only_if_it_is_still_a_proof():
    (game, certificate), chance = proved("sat"), random.Random(3)
    mutants = [replace(certificate, proof=mutated(chance, certificate.proof)) for _ in range(80)]
    survivors = [mutant for mutant in mutants if accepted(game, mutant)]
    assert len(survivors) < 40
    assert all(second_opinion(game, mutant) for mutant in survivors)


def test_a_mutated_count_is_accepted_only_if_it_is_still_a_proof():
    (game, certificate), chance, survivors = proved("lp"), random.Random(4), 0
    model = refuted_by(game, certificate)
    for _ in range(200):
        mutant = replace(certificate, proof=mutated(chance, certificate.proof))
        if accepted(game, mutant):
            survivors += 1
            weights, bound = [Fraction(0)] * len(model.highs), 0
            for number, multiplier in (map(int, line.split()) for line in mutant.proof.splitlines()):
                assert multiplier >= 0 < number
                bound += multiplier * model.constraints[number - 1].bound
                for variable, weight in model.constraints[number - 1].terms:
                    weights[variable] += multiplier * weight
            assert (
                sum(min(0, weight * high) for weight, high in zip(weights, model.highs, strict=True)) > bound
            )
    assert 0 < survivors < 150


@pytest.mark.parametrize(
    "change",
    [
        {"recipe": {"name": "shortcut", "copies": 1, "symmetry": 0}},
        {"recipe": {"name": "mulligan", "version": 2, "reductions": [], "tiers": ["large"]}},
        {"recipe": {"name": "mulligan", "version": 1, "reductions": ["symmetry"], "tiers": ["large"]}},
        {"recipe": {"name": "mulligan", "version": 1, "reductions": [], "tiers": []}},
        {"lowering": {"name": "order", "version": 0}},
        {"part": "prologue"},
        {"kind": "trust me"},
        {"given": "0" * 64},
        {"within": -1},
        {"symmetries": [[[0, 1]]]},
        {"tightening": [[1, -1]]},
        {"proof": ""},
    ],
)
def test_a_changed_claim_is_rejected(change):
    game, certificate = proved("sat")
    assert not accepted(game, replace(certificate, **change))


@pytest.mark.parametrize("engine", DECKS)
def test_fuzzed_files_end_in_a_verdict_or_a_clear_error(engine):
    (game, certificate), chance, rejections = proved(engine), random.Random(5), 0
    junk = [None, True, -1, 10**30, 1.5, "", "x", [], [[]], [[0]], [[[-1]]], [{}], {}, {"name": []}]
    for _ in range(90):
        files = certificate_files(certificate)
        name = chance.choice(sorted(files))
        if name.endswith("json") and chance.random() < 0.7:
            claim = json.loads(files[name])
            holder = chance.choice([claim, claim["recipe"]])
            holder[chance.choice([*holder, "symmetries", "tightening", "within"])] = chance.choice(junk)
            files[name] = json.dumps(claim).encode()
        else:
            at = chance.randrange(len(files[name]))
            noise = chance.choice([chance.randbytes(3), b"9" * 5000, b"-", b" d ", b"[" * 5000, b"\n"])
            files[name] = files[name][:at] + noise + files[name][at + chance.choice([0, 2, 10**6]) :]
        try:
            assert check_certificate(game, read_certificate(files), Goal())
        except Rejected as rejection:
            assert 10 < len(str(rejection)) < 400
            rejections += 1
    assert rejections > 60


SQUARE = [(1, 2), (1, -2), (-1, 2), (-1, -2)]


@pytest.mark.parametrize(
    ("proof", "said"),
    [
        ("5 1 0 1 2 0\n5 d 3 0\n6 0 5 3 4 0", "no clause 3"),
        ("5 3 0 -1 0", "RAT"),
        ("5 3 0 0", "no conflict"),
        ("5 0 1 0", "forces nothing"),
        ("4 1 0 1 2 0", "not above 4"),
        ("5 1 0 1 2 0", "ends before"),
        ("5 1 0 1 2", "neither a lemma"),
        ("5 1 0 1 2 - 0", "neither a lemma"),
        ("5 1 0 1 2 0 0", "neither a lemma"),
        ("5 1 -0 0 1 2 0", "neither a lemma"),
        ("5 1 0 01 2 0", "no clause 01"),
        ("5 1 0 0 1 2 0", "no clause 0"),
        ("5 1 0 1 2 0\n5 d 1 0\n6 1 0 1 2 0", "no clause 1"),
        ("5 1 0 1 2 0\n5 d 5 0\n6 0 5 3 4 0", "no clause 5"),
    ],
)
def test_lrat_faults_are_named(proof, said):
    with pytest.raises(Invalid, match=said):
        check_refutation(SQUARE, proof)


def test_deletions_are_followed():
    assert check_refutation(SQUARE, "5 1 0 1 2 0\r\n5 d 1 2 0\r\n\r\n6 0 5 3 4 0") == 2


def test_the_checker_works_alone(tmp_path):
    shutil.copy(checker.__file__, tmp_path)
    program = """
import sys
sys.path.insert(0, ".")
from checker import *

def pigeons(count):
    system = System()
    rows = [system.booleans([("in", pigeon, hole) for hole in range(2)]) for pigeon in range(count)]
    for row in rows:
        system.clause(row, demand=True)
    for hole in zip(*rows):
        system.limit(dict.fromkeys(hole, 1), 1)
    return system

count, lrat = "1 1\\n2 1\\n3 1\\n4 1\\n5 1", "10 -1 0 4 5 2 3 9 0\\n11 0 10 1 7 8 2 3 6 0"
print(check(pigeons(3), COUNTING, count), check(pigeons(3), CLAUSAL, lrat, LOWERING))
print(check(pigeons(3), CASES, f"split 0 1 1\\ncount\\n{count}\\ncount\\n{count}", LOWERING))
try:
    check(pigeons(2), COUNTING, count[:-4])
except Invalid as invalid:
    print(invalid)
"""
    # Without site-packages, only the standard library can be imported.
    said = subprocess.check_output([sys.executable, "-I", "-S", "-c", program], cwd=tmp_path, text=True)
    assert said.splitlines() == [
        "Count(choices=3, covered=2) 2",
        "2",
        "The count does not add up to a contradiction for this game.",
    ]


@pytest.mark.parametrize(
    "change",
    [{"format": 2}, {"format": True}, {"proof": ""}, {"within": 1.0}, {"recipe": {"tiers": [["large"]]}}],
)
def test_a_claim_of_the_wrong_shape_is_no_certificate(change):
    files = certificate_files(proved("lp")[1])
    files["certificate.json"] = json.dumps(json.loads(files["certificate.json"]) | change).encode()
    with pytest.raises(Rejected, match=f"is no certificate.*{next(iter(change))}"):
        read_certificate(files)


def test_checking_imports_no_solver(tmp_path):
    for name, data in certificate_files(proved("sat")[1]).items():
        (tmp_path / name).write_bytes(data)
    program = (
        "import sys; sys.modules.update(pysat=None, pysolvers=None, ortools=None, igraph=None)\n"
        "import synth\n"
        "assert synth.check('seven-cards', sys.argv[1]) and synth.check('mulligan', 'published')"
    )
    assert subprocess.run([sys.executable, "-c", program, tmp_path]).returncode == 0
