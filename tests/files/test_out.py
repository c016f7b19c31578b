"""The rule of `--out`, under every command that takes it: nothing is lost."""

import json
import os
import shutil
import stat
from pathlib import Path

import pytest
from commands.test_contract import FLAGS
from support import ROOT, synth

import synth as api

ECHO = """
def rules(game, size=2, shown=True, words=""):
    bit = game.adversary("bit", range(size))
    return game.decide("guess", range(size), seen=bit if shown else 0) == bit
"""
WRITERS = {
    "solve": lambda out: api.solve("echo.py", out=out),
    "prove": lambda out: api.prove("echo.py", parameters={"shown": False}, out=out),
    "sweep": lambda out: api.sweep("echo.py", parameters={"size": [2]}, out=out),
    "design": lambda out: api.design(max_cards=1, out=out),
    "chain": lambda out: api.chain("hard", ROOT / "tests/casino/hard", games=1, out=out),
    "value": lambda out: api.value("rock-paper-scissors", out=out),
    "odds": lambda out: api.value("echo.py", out=out),
    "capacity": lambda out: api.capacity(deck=5, out=out),
    "deduce": lambda out: api.deduce(ROOT / "tests/fixtures/release-2/analyses/table.toml", out=out),
    "report": lambda out: api.report("echo.py", {"guess": lambda seen: seen}, out=out),
    "export": lambda out: api.export("echo.py", out=out),
}
LONE = ("report", "export")
OUT = Path("out")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("echo.py", "other.py"):
        Path(name).write_text(ECHO)


def contents(folder=Path()):
    return {
        path.relative_to(folder): path.read_bytes() if path.is_file() else stat.S_IFMT(path.lstat().st_mode)
        for path in folder.rglob("*")
    }


def refused(command, why, out=OUT):
    before = contents()
    with pytest.raises(api.InputError, match=why):
        WRITERS[command](out)
    assert contents() == before


def test_these_are_all_the_commands_that_take_out():
    assert {command for command, flags in FLAGS.items() if "out" in flags.split()} == set(WRITERS) - {"odds"}


@pytest.mark.parametrize("command", WRITERS)
def test_a_foreign_file(command):
    OUT.write_text('c Exported by synth, say my notes. <meta name="generator" content="synth report">')
    refused(command, "did not write it|is a file")
    if command not in LONE:
        OUT.unlink()
        OUT.mkdir()
        for own in ({"format": "mine", "files": {}}, {"format": 1, "game": "echo", "files": {}}, [1]):
            (OUT / "result.json").write_text(json.dumps(own))
            refused(command, "did not write it")


@pytest.mark.parametrize("command", WRITERS)
def test_its_own_result_is_replaced_until_it_is_edited(command):
    WRITERS[command](OUT)
    listed = [] if command in LONE else json.loads((OUT / "result.json").read_text())["files"]
    files = [OUT] if command in LONE else [OUT / name for name in ("result.json", *listed)]
    for file in files:
        file.chmod(0o600)
    names = set(contents())
    WRITERS[command](OUT)
    assert set(contents()) == names
    assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}
    for file in files[:2]:
        written = file.read_bytes()
        file.write_bytes(
            written.replace(b"{\n", b'{\n  "note": "mine",\n', 1)
            if file.name == "result.json"
            else written + b"\n"
        )
        refused(command, "was changed")
        file.write_bytes(written)


@pytest.mark.parametrize("command", WRITERS)
def test_another_games_result(command):
    api.prove("other.py", parameters={"shown": False}, out=OUT)
    refused(command, "another game|is no (sweep|design)|is a folder")
    if command in LONE:
        refused(command, "belongs to the result", OUT / "certificate.json")
        api.export("hats", out="file")
        refused(command, "another game", "file")


def test_another_games_study():
    api.sweep("other.py", parameters={"size": [2]}, out=OUT)
    refused("sweep", "another game")
    api.design("six-cards", max_cards=1, out="design")
    refused("design", "another game", "design")


@pytest.mark.parametrize("command", WRITERS)
def test_a_named_pipe_and_a_loop_of_links(command):
    os.mkfifo(OUT)
    refused(command, "is a pipe|is a file")
    Path("link").symlink_to(OUT)
    refused(command, "is a pipe|is a file", "link")
    Path("loop").symlink_to("loop")
    refused(command, "Cannot write", "loop")
    if command not in LONE:
        Path("folder").mkdir()
        os.mkfifo("folder/result.json")
        refused(command, "did not write it", "folder")


@pytest.mark.parametrize("command", ["solve", "export"])
def test_a_link_is_followed_and_kept(command):
    OUT.symlink_to("elsewhere/target")
    for _ in range(2):
        WRITERS[command](OUT)
    assert OUT.is_symlink()
    assert Path("elsewhere/target").exists()


def test_another_version_of_the_game_moves_the_result_aside():
    api.prove("echo.py", parameters={"shown": False}, out=OUT)
    proof = contents(OUT)
    assert "out/earlier/1" in synth("solve", "echo.py", "--out", OUT).stderr
    assert contents(OUT / "earlier/1") == proof
    Path("echo.py").write_text(ECHO.replace("size=2", "size=3"))
    api.solve("echo.py", out=OUT)
    assert api.check("echo.py", OUT)
    assert api.check("other.py", OUT / "earlier/2")
    assert api.solve("echo.py", given=OUT).verdict == "strategy"


def test_a_released_result_has_no_seal_and_so_is_kept():
    shutil.copytree(ROOT / "tests/fixtures/format-1/casino-tables", OUT)
    stored = contents(OUT)
    api.solve("casino", parameters={"rounds": 5, "mulligans": 2}, out=OUT)
    assert contents(OUT / "earlier/1") == stored


@pytest.mark.parametrize("format", ["dimacs", "lrat", "drat"])
def test_an_export_replaces_its_own(format):
    OUT.touch(0o600)
    texts = set()
    for players in (3, 5):
        asked = {"parameters": {"players": players, "graph": "path"}}
        proof = api.prove("hats", solver="sat", **asked)
        api.export("hats", proof, format=format, out=OUT, **asked)
        assert OUT.read_text() == api.export("hats", proof, format=format, **asked).text + "\n"
        texts.add(OUT.read_text())
    assert len(texts) == 2
    assert stat.S_IMODE(OUT.stat().st_mode) == 0o600


def test_nothing_stored_holds_an_absolute_path(tmp_path):
    private = tmp_path / "private" / "words.txt"
    Path("echo.py").write_text(
        ECHO.replace("seen=bit", "where=words, seen=bit").replace("words,", "len(words),")
    )
    for at, words in enumerate([str(private), private.as_uri(), [str(private)]]):
        api.solve(tmp_path / "echo.py", parameters={"words": words}, out=f"out/solve{at}")
        assert api.check("echo.py", f"out/solve{at}", parameters={"words": words}).hint is None
    api.solve("other.py", parameters={"words": private}, out="out/object")
    api.value("other.py", parameters={"words": str(private)}, out="out/value")
    api.sweep("other.py", parameters={"words": [str(private)], "size": [2, "x"]}, out="out/sweep")
    Path("seen.py").write_text(ECHO.replace("seen=bit", "where=words, seen=bit"))
    api.export(tmp_path / "seen.py", parameters={"words": str(private)}, out="out/export")
    for path, data in contents(OUT).items():
        assert tmp_path.name[:20] not in f"{path} {data}", path
