"""A play in which a person is the adversary."""

from collections.abc import Callable
from contextlib import suppress

from synth.formats.spelling import loosen
from synth.kernel.calls import Call, Options
from synth.kernel.cells import encode
from synth.kernel.game import Part
from synth.kernel.literals import decode
from synth.kernel.tables import Strategy
from synth.prose.pages import ending, misfit, question
from synth.strategies.playing import Player


def play_part(part: Part, strategy: Strategy, ask: Callable[[str], str], say: Callable[[str], None]) -> None:
    player, told = Player(part, strategy), 0
    position = player.follow([])
    while True:
        for text, moves in player.story(position.play, told):
            say(f"{text}\n    {player.cite(moves)}" if moves else text)
        if position.asked is None:
            break
        told = len(position.play)
        position = player.follow([*position.choices, _choice(position.asked, ask, say)])
    say(ending(position.won, position.fault))


def _choice(call: Call, ask: Callable[[str], str], say: Callable[[str], None]) -> int:
    while True:
        typed = ask(question(call))
        fitting = _fitting(typed, call.options)
        if len(fitting) == 1:
            return call.options.index[fitting[0]]
        if fitting or typed:
            say(misfit(typed, call, fitting))


def _fitting(typed: str, options: Options) -> list[str]:
    """The exact option, or else those that match but for case and spaces, or else names that start so."""
    with suppress(ValueError):
        if (exact := encode(decode(typed))) in options.index:
            return [exact]
    loose = loosen(typed)
    names = {
        cell: value for cell, value in zip(options.cells, options.values, strict=True) if type(value) is str
    }
    return [cell for cell in options.cells if loose in (loosen(cell), loosen(str(decode(cell))))] or [
        cell for cell, name in names.items() if loose and loosen(name).startswith(loose)
    ]
