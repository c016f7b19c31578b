"""What is said to a person who plays the adversary."""

from collections.abc import Sequence

from synth.kernel.calls import Call
from synth.kernel.cells import Cell
from synth.kernel.errors import abridge, suggest

_LISTED_OPTIONS = 16


def question(call: Call) -> str:
    options = abridge((cell or "(empty)" for cell in call.options.cells), _LISTED_OPTIONS)
    return f"Choose {call.name}: {options}"


def misfit(typed: str, call: Call, fitting: Sequence[Cell]) -> str:
    """Why an answer names no one option."""
    if fitting:
        return f"{typed} could be {abridge(fitting)}."
    return f"{typed:.60} is not an option. {suggest(typed, call.options.cells)}"


def ending(won: bool, fault: str) -> str:
    return "The team wins." if won else f"{fault} The team loses.".lstrip()
