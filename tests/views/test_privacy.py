"""Nothing that is made to be posted names a folder of the user's machine."""

import shutil
from pathlib import Path

import pytest
from support import ROOT

import synth
from synth.formats.privacy import without_paths

RULES = '''"""Reads {place}."""
from pathlib import Path, PureWindowsPath

def rules(game, words={default}, sides=2):
    bit = game.adversary("bit", range(sides))
    return game.decide("say", (0, 1), bit=bit) == bit
'''
FORMATS = ("text", "markdown", "latex")


@pytest.fixture
def home(tmp_path, monkeypatch):
    (home := tmp_path / "Ann O'Hidden" / "very secret").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(home))
    return home


def pages(game, folder, **options):
    found = [synth.explain(game, folder, format=format, **options) for format in FORMATS]
    report = synth.report(game, folder, **options)
    return [*(each.text for each in found), found[0]._repr_html_(), report.text]


def assert_private(texts, home):
    for text in texts:
        assert not [word for word in ("Hidden", "secret", home.parents[1].name) if word in text]


@pytest.mark.parametrize(
    "default",
    [
        'Path("~/words.txt").expanduser()',
        'str(Path.home() / "words.txt")',
        '{"lists": [(Path.home(), Path.home() / "words.txt")]}',
        '"/no such/secret folder/words.txt"',
        r'PureWindowsPath("C:/Users/Hidden/words.txt"), other=r"C:\Users\Ann Hidden\words.txt"',
        '(Path.home() / "words.txt").as_uri()',
    ],
)
def test_a_default_keeps_only_its_file_name(home, default):
    (game := home / "game.py").write_text(RULES.format(place=home / "list.txt", default=default))
    synth.solve(game, out=home / "out")
    assert_private(texts := pages(game, home / "out"), home)
    assert all("words.txt" in text and "list.txt" in text for text in texts)


@pytest.mark.parametrize("kind", [str, Path, lambda path: [str(path)]])
def test_a_setting_stays_out_of_the_command_that_checks_a_proof(home, kind):
    (game := home / "game.py").write_text(RULES.format(place="nothing", default="None"))
    parameters = {"words": kind(home / "words.txt"), "sides": 3}
    synth.prove(game, parameters=parameters, out=home / "out")
    assert_private(texts := pages(game, home / "out", parameters=parameters), home)
    assert all("synth check game.py" in text and "FOLDER/words.txt" in text for text in texts)


def test_a_quoted_message_and_a_comparison_name_no_folder(home):
    given = shutil.copytree(ROOT / "tests/views/one-wrong-rule", home / "given")
    tables = ROOT / "results/games/mulligan"
    assert_private(texts := pages("mulligan", shutil.copytree(tables, home / "out"), given=given), home)
    assert all("FOLDER" in text for text in texts)
    assert_private([synth.report("mulligan", home / "out", diff=given).text], home)


def test_values_that_are_paths_stay_distinct(home):
    files = [str(home / folder / "a.txt") for folder in ("x", "y")]

    def rules(game):
        file = game.adversary("file", files)
        return game.decide("open", files, file=file) == file

    result = synth.solve(rules)
    texts = [*pages(rules, result), synth.show(rules, result, markdown=True).text]
    assert_private(texts, home)
    assert all("FOLDER/a.txt" in text and "FOLDER2/a.txt" in text for text in texts)


@pytest.mark.parametrize(
    "text",
    [
        "R?/BR, ?/R/",
        "(1/2)/x/y",
        "a / b / c",
        "'/'",
        "</b></i>",
        "https://a.org/b/c",
        "~/a/b",
        "../out/a/b.csv",
        "1/2/3, 3 /4/5, -1/2/x and 2024/01/02",
        "a//b/c, 7 // 2 and x-y/z/w",
        "~1/2 and ~3/4/5",
        "https://a.org/home/page and http://10.0.0.1/a/b",
        r"'a\\b', \d+\w and '\\n'",
    ],
)
def test_other_slashes_are_left_alone(text):
    assert without_paths(text) == text


def test_a_path_that_climbs_to_the_root_is_hidden_too():
    assert without_paths("check ../../home/ann/out") == "check FOLDER/out"


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("'/home/alice' and /home/alice.", "'FOLDER' and FOLDER."),
        ("/Users/alice/, /mnt/home/alice.b", "FOLDER/, FOLDER2"),
        (r"'C:\Users\Alice Smith' or C:\\Users\\alice", "'FOLDER' or FOLDER2"),
        ("/1data/alice/x and /2024/alice/x", "FOLDER/x and FOLDER2/x"),
        (r"\\server\alice\x.csv", r"FOLDER\x.csv"),
        (r"'\\\\server\\alice\\x.csv'", r"'FOLDER\\x.csv'"),
        (r"\\?\C:\data\alice\x", r"FOLDER\x"),
        ("-I/home/alice/x -L/opt/alice/x", "-IFOLDER/x -LFOLDER2/x"),
        ("//home/alice/x and //server/alice/x", "FOLDER/x and FOLDER2/x"),
        ("~alice/data/x and (see)/home/alice/x", "FOLDER/x and (see)FOLDER2/x"),
        ("<a>/home/alice/x</a>", "<a>FOLDER/x</a>"),
        ("sqlite:////home/alice/x.db", "sqlite:///FOLDER/x.db"),
        ("from /mnt/Alice Smith/data/x.csv on", "from FOLDER/x.csv on"),
    ],
)
def test_no_spelling_of_a_path_keeps_a_user_s_name(text, public):
    assert without_paths(text) == public == without_paths(public)
