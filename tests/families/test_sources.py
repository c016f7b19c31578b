import pytest

from synth import api
from synth.kernel.errors import InputError
from synth.studies.axes import parse_axes
from synth.studies.design.brief import read_brief


def verdicts(game, axes, out=None):
    found = api.sweep(game, parameters=axes, out=out)
    return found.name, [cell.verdict for cell in found.cells]


def test_a_sweep_takes_a_function(tmp_path):
    def signals(game, secrets=2):
        secret = game.adversary("secret", range(secrets))
        return (
            game.decide("read", range(secrets), signal=game.decide("send", [0, 1], secret=secret)) == secret
        )

    assert verdicts(signals, {"secrets": [2, 3]}, tmp_path) == ("signals", ["strategy", "impossible"])


def test_a_sweep_and_a_design_take_a_dict():
    spec = {"game": "casino", "rounds": 1, "mulligans": 1}
    assert verdicts(spec, {"rounds": [2, 5]}) == ("casino", ["strategy", "impossible"])
    brief = read_brief({"game": "mulligan", "rounds": 2, "information": {"all": {"mulligans": 1}}}, {})
    assert (brief.tiers, brief.rules["rounds"]) == (["all"], 2)


def test_class_sizes_need_a_deck_of_classes():
    with pytest.raises(InputError, match="start from a spec like six-cards"):
        verdicts("mulligan", {"deck.classes": [[2, 4]]})


def test_commas_inside_a_tuple_do_not_split_an_axis():
    assert len(parse_axes(["edges=[(0, 1), (1, 2)],(3, 4)"])["edges"]) == 2
