"""What `value` and `deduce` store is confirmed without a solver, and nothing else passes for it."""

import json
import shutil
import subprocess
import sys

import pytest
from support import ROOT, synth, synth_json

from synth import capacity, check, value
from synth.analyses import refutation as settling
from synth.analyses.confirmation import check_analysis
from synth.analyses.group_theory.deduction import deduce
from synth.analyses.group_theory.spec import read_knowledge
from synth.formats.folders import publish
from synth.kernel.cells import encode

STORED = ROOT / "tests" / "fixtures" / "release-2" / "analyses"
# Each result's source and settings, and what its check says.
RESULTS = {
    "odds-best": ("ebert.py", {}, "impossible", "odds of 3/4, and it is proved that none do better."),
    "odds-loss": ("die.py", {}, "impossible", "odds of 1/2, and it is proved that none do better."),
    "payoffs": ("offer.py", {}, "unknown", "giver 1, taker 1/2"),
    "matrix": ("matrix.csv", {}, "unknown", "The value is 1/7"),
    "deduction": ("table.toml", {}, "unknown", "proofs rule out the rest"),
    "conflict": ("table.toml", {"known.Cy.personal": "A"}, "unknown", "A is a personal group of Cy"),
}


def checked(name, folder=None, **changes):
    source, settings, *_ = RESULTS[name]
    return check_analysis(STORED / source, settings | changes, (folder or STORED / name) / "evidence.json")


@pytest.fixture
def copy(tmp_path):
    return lambda name: shutil.copytree(STORED / name, tmp_path / name)


@pytest.mark.parametrize("name", RESULTS)
def test_stored_results_are_confirmed(name):
    found = checked(name)
    assert found.valid and found.verdict == RESULTS[name][2] and RESULTS[name][3] in found.reason


def test_no_solver_is_needed():
    script = (
        "import sys; sys.modules.update(pysat=None, pysolvers=None, ortools=None, igraph=None)\n"
        "from synth.analyses.confirmation import check_analysis\n"
        f"for name, (source, settings, *_) in {RESULTS!r}.items():\n"
        "    assert check_analysis(source, settings, name + '/evidence.json'), name"
    )
    subprocess.run([sys.executable, "-B", "-c", script], cwd=STORED, check=True, timeout=60)


def test_tables_that_can_lose_are_never_a_valid_strategy():
    found = check_analysis(STORED / "ebert.py", {}, STORED / "odds-best")
    assert not found.valid and found.verdict == "unknown" and "fail in 2 of 8 plays" in found.reason
    assert "is confirmed" in found.hint and "3/4" in found.hint


def test_a_folder_without_evidence_is_left_to_the_usual_check(copy):
    (folder := copy("odds-best")).joinpath("evidence.json").unlink()
    assert check_analysis(STORED / "ebert.py", {}, folder) is None
    assert check_analysis(STORED / "ebert.py", {}, "published") is None


@pytest.mark.parametrize(
    ("name", "file", "old", "new", "fault"),
    [
        ("odds-best", "result.json", '"odds": "3/4"', '"odds": "7/8"', "gives odds as"),
        ("odds-best", "result.json", '"at_most": "3/4"', '"at_most": "1/2"', "gives at_most as"),
        ("odds-best", "p0.csv", "None", "0", "which result.json does not give"),
        (
            "odds-best",
            "proofs/main/best/certificate.json",
            '"odds", "version": 1',
            '"odds", "version": 3',
            "version",
        ),
        ("odds-best", "proofs/main/best/proof.txt", "split -1", "split 0", "not closed"),
        ("odds-best", "evidence.json", '"format": 1', '"format": 2', "format 1"),
        ("odds-loss", "proofs/main/loss/certificate.json", '"main"', '"other"', "not about"),
        ("payoffs", "offer.csv", "1", "2", "no best move"),
        ("payoffs", "result.json", '"1/2"', '"2"', "gives values as"),
        ("matrix", "row_mix.csv", "3/7", "4/7", "not two optimal mixes"),
        ("matrix", "row_mix.csv", "3/7", "3/0", "exact probability"),
        ("matrix", "result.json", '"1/7"', '"1/6"', "gives value as"),
        ("matrix", "evidence.json", '"labels": null', '"labels": []', "how the matrix was read"),
        ("matrix", "row_mix.csv", "0.428", "0.528", "row_mix.csv does not list"),
        ("matrix", "column_mix.csv", "0.7142857142857143", "", "column_mix.csv does not list"),
        ("deduction", "possible.csv", "to make", "made", "possible.csv"),
        ("conflict", "conflict.csv", "Cy", "Ben", "conflict.csv"),
        ("odds-best", "result.json", '"proved"', '"unknown"', "gives best as"),
        ("deduction", "evidence.json", '["A", "B"', '["B", "A"', "do not all fit"),
        ("deduction", "evidence.json", '["A", "B"', '[1, "B"', "groupings[1]"),
        ("deduction", "possible.csv", "size of B,2 3", "size of B,2", "possible.csv"),
        ("deduction", "proofs/1/proof.txt", "count", "count\n1 999", "not closed"),
        ("conflict", "evidence.json", '"conflict": [', '"conflict": [99, ', "lacks"),
        ("conflict", "evidence.json", "]}]}", ']}], "groupings": []}', "needs this fact"),
    ],
)
def test_tampered_evidence_is_invalid(copy, name, file, old, new, fault):
    text = (path := copy(name) / file).read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))
    found = checked(name, path.parents[file.count("/")])
    assert not found.valid and found.verdict == "unknown" and fault in found.reason


@pytest.mark.parametrize("name", RESULTS)
def test_every_file_of_evidence_is_needed(copy, name):
    folder = copy(name)
    spared = ("result.json", "evidence.json", "possible.csv", "conflict.csv")
    for path in [path for path in folder.rglob("*.*") if path.name not in spared]:
        aside = path.rename(path.with_name("aside"))
        assert not checked(name, folder), path
        aside.rename(path)


def test_a_proof_of_best_does_not_cover_worse_tables(copy):
    (folder := copy("odds-best")).joinpath("result.json").unlink()
    (folder / "p0.csv").write_text("seen,move\n*,0\n")
    assert "a proof fails" in checked("odds-best", folder).reason


def test_a_possible_answer_cannot_be_hidden(copy):
    folder = copy("deduction")
    evidence = json.loads((folder / "evidence.json").read_text())
    (folder / "evidence.json").write_text(json.dumps(evidence | {"groupings": evidence["groupings"][:1]}))
    for view in ("result.json", "possible.csv"):
        (folder / view).unlink()
    assert not checked("deduction", folder)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("odds-best", {"players": 4}),
        ("odds-loss", {"sides": 3}),
        ("payoffs", {"prize": 4}),
        ("deduction", {"known.Ben.not_in": ""}),
        ("conflict", {"known.Cy.personal": "F"}),
    ],
)
def test_evidence_for_other_settings_is_invalid(name, changes):
    assert not checked(name, **changes).valid


def test_evidence_of_another_analysis_is_invalid():
    for name in RESULTS:
        for other in RESULTS.keys() - {name}:
            assert not checked(name, STORED / other).valid, (name, other)
    assert "not about a team's odds" in synth("check", "hats", STORED / "payoffs", code=1).stdout


@pytest.mark.parametrize("name", ["deduction", "conflict"])
def test_clausal_proofs_are_stored_too(monkeypatch, tmp_path, name):
    monkeypatch.setattr(settling, "CASES", 0)
    source, settings, *_ = RESULTS[name]
    publish(tmp_path / "out", deduce(read_knowledge(STORED / source, settings)).files, {})
    assert list(tmp_path.rglob("proof.lrat")) and checked(name, tmp_path / "out").valid


def test_fresh_results_are_confirmed(tmp_path):
    (tmp_path / "chain.toml").write_text(
        'game = "mulligan"\nrounds = 1\ndeck.card = ["a"]\n'
        'information.all = { by = ["card"], mulligans = 0, guess_cost = 0 }\n'
        "prologue = { rounds = 2, mulligans = 0 }\n"
    )
    synth("value", tmp_path / "chain.toml", "--out", tmp_path / "odds")
    assert (
        "odds of 1/8" in check_analysis(tmp_path / "chain.toml", {}, tmp_path / "odds/evidence.json").reason
    )
    points = synth_json("deduce", "group-theory", "--out", tmp_path / "guesses")["points"]
    assert f"guarantee {points} points" in check_analysis("group-theory", {}, tmp_path / "guesses").reason
    synth("value", "rock-paper-scissors", "--labels", "both", "--out", tmp_path / "mixes")
    assert check_analysis("rock-paper-scissors", {}, tmp_path / "mixes").valid


def figures(content, path=()):
    """Where each value lies in some JSON."""
    if not isinstance(content, dict | list):
        return [path]
    pairs = content.items() if isinstance(content, dict) else enumerate(content)
    return [place for key, each in pairs for place in figures(each, (*path, key))]


def assert_every_figure_is_checked(folder, judge):
    text = (path := folder / "result.json").read_text()
    assert judge() and "Not checked" not in judge().reason
    places = [it for it in figures(json.loads(text)) if it[0] not in ("format", "files", "game", "seal")]
    for *parents, key in places:
        holder = record = json.loads(text)
        for parent in parents:
            holder = holder[parent]
        old = holder[key]
        holder[key] = not old if isinstance(old, bool) else "5/9" if isinstance(old, str) else old + 1
        path.write_text(json.dumps(record))
        assert not judge(), (*parents, key)
    path.write_text(text)
    assert len(places) > 1


@pytest.mark.parametrize("name", RESULTS)
def test_every_figure_in_a_record_is_checked(copy, name):
    folder = copy(name)
    assert_every_figure_is_checked(folder, lambda: checked(name, folder))


def test_replies_to_given_mixes_are_checked(tmp_path):
    (path := tmp_path / "m.csv").write_text("3,-1\n-2,4\n")
    value(path, row_mix=[1, 0], column_mix="40%,60%", out=(out := tmp_path / "out"))
    assert_every_figure_is_checked(out, lambda: check(path, out))
    # Release 2 did not store the given mixes.
    (out / "evidence.json").write_text('{"format": 1, "kind": "matrix"}')
    assert "Not checked in result.json: best_row, best_column, expected." in check(path, out).reason


def test_a_capacity_is_counted_again(tmp_path):
    capacity(deck=9, hand=2, out=(out := tmp_path / "out"))
    assert_every_figure_is_checked(out, lambda: check("mysterium", out))
    assert not check("hats", out)
    (out / "capacity.csv").write_text((out / "capacity.csv").read_text().replace("guess,1", "guess,2"))
    assert "capacity.csv does not list" in check("mysterium", out).reason


def test_the_record_of_tables_that_always_win_is_checked(tmp_path):
    value("hats", out=(out := tmp_path / "out"))
    assert check("hats", out).verdict == "strategy"
    (out / "result.json").write_text(
        (out / "result.json").read_text().replace('"odds": "1"', '"odds": "1/2"')
    )
    assert "gives odds as" in check("hats", out).reason


def test_a_false_claim_about_ties_is_rejected(tmp_path):
    def rules(game):
        return {"one": 0, "two": game.player("one").decide("gift", range(2))}

    out = tmp_path / "out"
    assert value(rules, ties="last", out=out).ties_matter
    assert_every_figure_is_checked(out, lambda: check(rules, out))
    (out / "result.json").write_text((out / "result.json").read_text().replace('"last"', '"first"'))
    assert "breaks ties otherwise" in check(rules, out).reason


def test_a_record_of_other_parameters_is_rejected(tmp_path):
    (path := tmp_path / "gift.py").write_text(
        "def rules(game, name='a', sizes=(1, 2), kinds=frozenset('xyz'), key=lambda: 0):\n"
        "    return {'one': game.player('one').decide('gift', range(2))}\n"
    )
    value(path, out=(out := tmp_path / "out"))
    assert check(path, out)
    for other in ({"name": "b"}, {"sizes": [1, 3]}):
        assert "gives parameters as" in check(path, out, parameters=other).reason
    record = json.loads((out / "result.json").read_text())
    for stated in ({}, None, record["parameters"] | {"extra": 1}):
        (out / "result.json").write_text(json.dumps(record | {"parameters": stated}))
        assert "gives parameters as" in check(path, out).reason


def test_stored_mixes_say_which_reading_they_are_for(copy, tmp_path):
    """Release 2 answered for files that may be read in two ways."""
    (path := tmp_path / "m.csv").write_text(",left,right\nup,3,-1\n#down,-2,1\n")
    for file in (folder := copy("matrix")).iterdir():
        file.write_text(
            file.read_text().replace("down", encode("#down") if file.suffix == ".csv" else "#down")
        )
    assert (found := check(path, folder)) and "no other reading" in found.reason


def test_a_label_that_looks_like_a_path_is_no_false_figure(tmp_path):
    (path := tmp_path / "m.csv").write_text("/raise/call,3,-1\nfold,-2,4\n")
    value(path, out=tmp_path / "out")
    assert check(path, tmp_path / "out")


def test_payoffs_that_rest_on_merging_say_so(tmp_path):
    (path := tmp_path / "walk.py").write_text(
        "def rules(game):\n"
        "    place = 0\n"
        "    for turn in range(40):\n"
        "        place = (place + game.player('a').decide('step', (0, 1), turn=turn, place=place)) % 3\n"
        "    return {'a': place}\n"
    )
    assert value(path, out=tmp_path / "out").values == {"a": 2}
    assert (found := check(path, tmp_path / "out")) and found.merged
