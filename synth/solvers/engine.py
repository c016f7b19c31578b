"""What an engine is asked, what it may answer, and the engines that there are.

To add one, write a function from a `Model` and a `Query` to an `Answer` in a file of its own, and give it
a line at the end of this file. A family can then name it in a job. Nothing that it says is trusted.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from pkgutil import resolve_name
from typing import NamedTuple, TypeAlias

from synth.kernel.certificate import Certificate
from synth.kernel.checker import CASES, CLAUSAL, COUNTING, LOWERING
from synth.kernel.errors import Undecided
from synth.kernel.model import Linear, Model, Recipe

AUTO = "auto"


@dataclass(frozen=True, kw_only=True)
class Query:
    """Advice, which an engine takes as far as it can.

    `work` is a budget of conflicts, steps or cases that, unlike `seconds`, gives the same answer on every
    machine. `hint` is a solution to start from, and `expect_none` says that one is unlikely. `branch_on` are
    the variables to split on first, unless there are `sums`, which are all that may be split on.
    """

    maximize: Linear | None = None
    with_proof: bool = True
    expect_none: bool = False
    seed: int = 0
    workers: int = 1
    work: int | None = None
    seconds: float | None = None
    hint: Sequence[int] = ()
    branch_on: Sequence[int] = ()
    sums: Sequence[Linear] | None = None


PLAIN = Query()


class Solved(NamedTuple):
    """A value for each of the model's variables. With an objective, `optimal` is the solver's word."""

    values: list[int]
    optimal: bool = False


@dataclass(frozen=True)
class Refuted:
    """The solver's word that there is no solution, with the text of a proof if it has one.

    The rest is what was done to the model first, as in a certificate.
    """

    proof: str | None = None
    symmetries: list[list[list[int]]] = field(default_factory=list)
    tightening: list[list[int]] = field(default_factory=list)
    lowering: Recipe = field(default_factory=lambda: LOWERING)


@dataclass(frozen=True)
class GaveUp:
    """`active` are the clauses' variables that the solver's lemmas used, busiest first, if that was asked."""

    reason: str
    active: list[int] = field(default_factory=list, kw_only=True)


# Three types, so that "gave up" can never be read as "no".
Answer: TypeAlias = Solved | Refuted | GaveUp


class ProofLost(Undecided):
    """The solver said no, but its proof could not be kept."""


class Engine(NamedTuple):
    """`function` is written `module:name`, so that a slow library is imported only when it is to run.

    `proof` is the kind of certificate that its "no" comes with. `flag` is the `--solver` that it belongs
    to, where None means every one. `imports` are the modules that the function itself defers.
    """

    name: str
    function: str
    proof: str | None = None
    flag: str | None = AUTO
    imports: tuple[str, ...] = ()

    def solve(self, model: Model, query: Query = PLAIN) -> Answer:
        answer: Answer = resolve_name(f"{__package__}.{self.function}")(model, query)
        return answer

    def certificate(self, answer: Answer, part: str, recipe: Recipe) -> Certificate | None:
        """What the answer claims of the model that `recipe` names, if it is a "no" with a proof."""
        if not isinstance(answer, Refuted) or answer.proof is None or self.proof is None:
            return None
        lowering = None if self.proof == COUNTING else answer.lowering
        return Certificate(
            self.proof, part, recipe, answer.proof, lowering, answer.symmetries, tightening=answer.tightening
        )

    def prove(self, model: Model, query: Query, part: str, recipe: Recipe) -> Certificate | None:
        return self.certificate(self.solve(model, query), part, recipe)

    def load(self) -> None:
        """Done before a fork, this is paid for once. A solver that will not load fails again in its job."""
        for module in (self.function.partition(":")[0], *self.imports):
            with suppress(ImportError):
                import_module(f"{__package__}.{module}")


SAT = Engine("CaDiCaL", "cadical:solve", CLAUSAL, "sat")
SAT_SYMMETRY = Engine("CaDiCaL with symmetry breaking", "cadical:with_lex_leader", CLAUSAL, "sat")
SAT_FIXING = Engine("CaDiCaL after reduced-cost fixing", "cadical:with_fixing", CLAUSAL, "sat", ("lp",))
SAT_REFUTING = Engine("CaDiCaL", "cadical:refuting", CLAUSAL)
SAT_FACTORED = Engine("CaDiCaL on factored clauses", "cadical:with_factoring", CLAUSAL)
CP = Engine("CP-SAT", "cpsat:solve", flag="cp")
FEASIBILITY_JUMP = Engine("CP-SAT local search", "cpsat:local_search", flag="cp")
DESCENT = Engine("local search", "descent:solve")
WEIGHTING = Engine("clause-weighting local search", "weighting:solve")
SUBGROUPS = Engine("prescribed automorphisms", "subgroups:solve")
LP = Engine("GLOP", "lp:solve", COUNTING, flag=None)
BRANCH_AND_BOUND = Engine("branch and bound", "branch_and_bound:solve", CASES)
MATCHING = Engine("matching", "matching:assign", COUNTING)
# For each `--solver`, the engine that takes over the other's jobs.
CHOICES = {"sat": SAT, "cp": CP}
