import json
from pathlib import Path

import pytest

from synth import InputError, solve
from synth.formats.folders import publish

FIRST = {"a.csv": b"1", "prologue/b.csv": b"2"}
SAME = {"game": "g", "digest": "d"}


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


@pytest.mark.parametrize("notes", [{}, {"notes.txt": b"mine"}])
def test_a_new_result_replaces_the_old_one_and_nothing_else(tmp_path, notes):
    out = tmp_path / "out"
    publish(out, FIRST, SAME)
    for name, data in notes.items():
        (out / name).write_bytes(data)
    publish(out, {"c.csv": b"3"}, SAME)
    assert {path.name for path in out.iterdir()} == {"c.csv", "result.json", *notes}
    assert list(tmp_path.iterdir()) == [out]


@pytest.mark.parametrize("name", ["a.csv", "c.csv", "result.json"])
def test_the_users_files_and_edits_are_never_replaced(tmp_path, name):
    publish(tmp_path, FIRST, SAME)
    (tmp_path / name).write_bytes(b"mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=name):
        publish(tmp_path, {"c.csv": b"3"}, SAME)
    assert contents(tmp_path) == before


def test_a_record_cannot_reach_outside_its_folder(tmp_path):
    publish(tmp_path / "other", FIRST, SAME)
    record = json.loads((tmp_path / "other/result.json").read_text())
    digest = record["files"]["a.csv"]
    (tmp_path / "out").mkdir()
    record["files"] = {"../other/a.csv": digest, str(tmp_path / "other/a.csv"): digest}
    del record["seal"]
    (tmp_path / "out/result.json").write_text(json.dumps(record, indent=2) + "\n")
    publish(tmp_path / "out", {}, SAME)
    assert (tmp_path / "other/a.csv").exists()


@pytest.mark.parametrize("failing_move", [1, 2, 4])
def test_a_failure_half_way_leaves_the_old_result(tmp_path, monkeypatch, failing_move):
    publish(tmp_path, FIRST, SAME)
    (tmp_path / "notes.txt").write_text("mine")
    before, moves, rename = contents(tmp_path), [], Path.rename

    def unreliable(source, destination):
        moves.append(source)
        if len(moves) == failing_move:
            raise OSError(28, "No space left on device")
        return rename(source, destination)

    monkeypatch.setattr(Path, "rename", unreliable)
    with pytest.raises(InputError, match="No space"):
        publish(tmp_path, {"c.csv": b"3"}, SAME)
    assert contents(tmp_path) == before


def test_a_certificate_never_lands_beside_the_users_tables(tmp_path):
    (tmp_path / "Slave_Play.csv").write_text("mine")
    with pytest.raises(InputError, match="did not write it"):
        solve("seven-cards", out=tmp_path)


def test_a_folder_may_be_named_after_its_bundled_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for _ in range(2):
        assert solve("liar", out="liar").verdict == "strategy"
    with pytest.raises(InputError, match="would replace the rows"):
        solve("liar", out="liar", near="liar")
