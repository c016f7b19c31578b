"""The shape of a casino spec, and the game that it describes."""

from collections.abc import Mapping
from typing import Any, Literal

from synth.families.casino.rules import endless_rules, rules
from synth.formats.shapes import Count, Shape, as_document, validate
from synth.kernel.calls import Then
from synth.kernel.errors import InputError, TooLarge
from synth.kernel.game import Game
from synth.kernel.games.casino.endless import EndlessCasino
from synth.kernel.games.casino.part import MAX_ROUNDS, FlatCasino, GraphCasino
from synth.kernel.games.casino.rules import MAX_FLAT_ROUNDS
from synth.kernel.goal import digest_of


class CasinoSpec(Shape):
    game: Literal["casino"]
    rounds: Count
    mulligans: Count
    repeat: bool = False


def load(name: str, document: Mapping[str, Any], source: str) -> Game:
    spec = validate(CasinoSpec, document, source)
    if spec.rounds > MAX_ROUNDS:
        raise TooLarge(f"{source}: rounds: {spec.rounds:,} rounds is past the limit of {MAX_ROUNDS}.")
    if not spec.repeat:
        return casino(spec.rounds, spec.mulligans, name)
    if not spec.rounds:
        raise InputError(f"{source}: rounds: a game that repeats needs 1 round or more.")
    parameters = as_document(spec)
    part = EndlessCasino(spec.rounds, spec.mulligans, Then(endless_rules, (spec.rounds, spec.mulligans)))
    return Game(name, parameters, digest_of(parameters), (part,))


def casino(rounds: int, mulligans: int, name: str = "casino") -> Game:
    size = rounds, mulligans
    part = FlatCasino(*size) if rounds <= MAX_FLAT_ROUNDS else GraphCasino(*size, Then(rules, size))
    parameters = {"game": "casino", "rounds": rounds, "mulligans": mulligans}
    return Game(name, parameters, digest_of(parameters), (part,))
