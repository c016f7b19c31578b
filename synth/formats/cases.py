"""Writing a tree of cases. `kernel.checker` has the grammar."""

from collections.abc import Mapping

from synth.kernel.checker import COUNT, SPLIT
from synth.kernel.model import Constraint


def split(at_most: Constraint) -> str:
    """To be followed by the subtree in which the constraint holds, and then that in which it does not."""
    terms = "".join(f" {variable + 1} {weight}" for variable, weight in at_most.terms)
    return f"{SPLIT} {at_most.bound}{terms}\n"


def count_lines(multipliers: Mapping[int, int]) -> str:
    """A Farkas certificate, from multipliers by the index of their constraints."""
    return "".join(f"{index + 1} {times}\n" for index, times in multipliers.items() if times)


def count_leaf(multipliers: Mapping[int, int]) -> str:
    return f"{COUNT}\n{count_lines(multipliers)}"
