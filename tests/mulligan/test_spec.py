import pytest
from support import ROOT

from synth import InputError, check, solve
from synth.families.loader import load_game

SPEC = (ROOT / "encodings/mulligan.toml").read_text()
LISTED = 'cases = { low = ["K-black", "Q-black", "J-black", "A-black"], high = %s }'


def saved(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "mine.toml"
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("rounds", "ronds", "ronds: unknown key. Did you mean rounds?"),
        (
            "guess_cost = 1",
            "guesscost = 1",
            "information.small.guesscost: unknown key. Did you mean guess_cost?",
        ),
        (
            "mulligans = 2",
            "mulligans = -2",
            "information.small.mulligans: it should be greater than or equal to 0",
        ),
        ("mulligans = 2", "", "information.small.mulligans: this key is missing"),
        ("rounds = 4", "rounds = true", "rounds: it should be a whole number"),
        ("rounds = 4", "rounds = 10000000000", "past the limit"),
        ("rounds = 4", "rounds = 14", "too large"),
        ("rounds = 4", "rounds = ", "not valid TOML"),
        ('"mulligan"', '"muligan"', "Did you mean mulligan?"),
        (
            'by = ["colour"]',
            'by = ["color"]',
            "information.small.by: unknown attribute 'color'. Did you mean colour?",
        ),
        ('by = ["colour"]', "", "the tier has no cases"),
        ('by = ["colour"]', LISTED % '["K-red"]', "no case holds Q-red, J-red, A-red"),
        ('by = ["colour"]', LISTED % '["K-rde"]', "cases.high: unknown card K-rde. Did you mean K-red?"),
        ('by = ["colour"]', LISTED % '["K-red", "K-red"]', "the card K-red is repeated"),
        ('by = ["colour"]', LISTED % '{ colour = ["rde"] }', "unknown value rde. Did you mean red?"),
        ('by = ["colour"]', 'by = ["colour"]\ncases = { red = ["K-red"] }', "both named small:red"),
        ('"J", "A"]', '"J", "K"]', "deck.rank: the value K is repeated"),
        ('"J", "A"]', '"J", 1.5]', "deck.rank: 1.5 is no name"),
        ('"A"]\ncolour = ["black"', '"K-x"]\ncolour = ["x-red"', "both named K-x-red once joined"),
        ("[deck]", "[deck]\nclasses = [3]", "must stand alone"),
        (
            "[deck]",
            '[derived]\nface = { yes = { rank = "K" } }\n[deck]',
            "derived.face: there is no value for Q-black",
        ),
        ("[deck]", "[epilogue]\nrounds = 3\nmulligans = { large = 0 }\n[deck]", "epilogue.mulligans.small"),
        (
            "[deck]",
            "[prologue]\nround = 3\nmulligans = 1\n[deck]",
            "prologue.round: unknown key. Did you mean rounds?",
        ),
    ],
)
def test_a_bad_spec_names_the_file_the_key_and_the_mend(tmp_path, old, new, said):
    assert old in SPEC
    with pytest.raises(InputError) as error:
        load_game(saved(tmp_path, SPEC.replace(old, new, 1)))
    assert "mine.toml" in str(error.value)
    assert said in str(error.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_spec_saved_on_windows_is_the_same_game(tmp_path, encoding):
    path = saved(tmp_path, f"# café\n{SPEC}".replace("\n", "\r\n"), encoding)
    assert load_game(path).digest == load_game("mulligan").digest


def test_odd_names_survive_the_round_trip(tmp_path):
    text = SPEC.replace('"K", "Q", "J", "A"', '10, "é", "=1+1", "a,\\"b*"').replace(
        '"black", "red"', '"♠", "♥"'
    )
    path = saved(tmp_path, text)
    result = solve(path, out=tmp_path / "out")
    assert "\n10-♠," in result.files["master_card.csv"].decode()
    assert b"\n=" not in result.files["master_card.csv"]
    assert check(path, tmp_path / "out").plays == 256


def test_numbered_cards_are_written_bare():
    settings = {"deck": {"card": [1, 2]}, "information": {"all": {"by": ["card"], "mulligans": 4}}}
    assert b"\n1,BBBB," in solve("mulligan", parameters=settings).files["master_card.csv"]


def test_set_reaches_nested_keys_and_names_itself_in_errors():
    assert (
        load_game("mulligan", {"information.large.mulligans": 2}).part("main").setting.told[0].mulligans == 2
    )
    with pytest.raises(InputError, match=r"--set round\).*Did you mean rounds"):
        load_game("mulligan", {"round": 5})
