"""A model's clauses, as solvers and exports use them."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

from synth.kernel.certificate import synth_errors
from synth.kernel.checker import Constraint, OrderEncoding, System


def literal_offsets(model: System) -> list[int]:
    """The literal "variable is at least k" is `offsets[variable] + k`."""
    return list(accumulate(model.highs, initial=0))


class Cnf(OrderEncoding):
    def require(self, constraints: Iterable[Constraint]) -> None:
        with synth_errors():
            super().require(constraints)

    def solution(self, assignment: Sequence[int]) -> list[int]:
        """The model's values, from a solver's literals."""
        true = {literal for literal in assignment if literal > 0}
        return [len(true.intersection(self.literals(variable))) for variable in range(len(self.highs))]
