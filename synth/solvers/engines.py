"""Every engine, and all that the rest of the program knows of it. A new solver is a file and a row here."""

from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from importlib import import_module
from pkgutil import resolve_name

from synth.formats.cnf import LOWERING
from synth.kernel.certificate import CASES, CLAUSAL, COUNTING, Certificate
from synth.kernel.encoding import Recipe
from synth.kernel.model import Model
from synth.solvers.answers import Answer, Refuted, Solved
from synth.solvers.protocol import PLAIN, Query, Solver

AUTO = "auto"


class Engine(StrEnum):
    SAT = "sat"
    SAT_SYMMETRY = "sat+symmetry"
    SAT_FIXING = "sat+count"
    CP = "cp"
    LOCAL_SEARCH = "cp+local"
    WEIGHTING = "weighting"
    SUBGROUPS = "subgroups"
    LP = "lp"
    BRANCH_AND_BOUND = "lp+cases"
    MATCHING = "matching"
    # The family's own `Plan.search`, which takes no model.
    OWN = "own"


@dataclass(frozen=True)
class Traits:
    """`name` is for people."""

    name: str
    # Its `Solver`, as `module:function` under `synth.solvers`, and the other modules there that it runs.
    function: str = ""
    imports: tuple[str, ...] = ()
    # The `--solver` that it belongs to. AUTO means only that one, and None means every one.
    flag: str | None = AUTO
    # The kind of certificate that its "no" comes with.
    proof: str | None = None
    solves: bool = True
    # Whether it ends where there is no solution.
    ends: bool = True
    # Whether, given time, it answers for any model.
    complete: bool = False
    optimises: bool = False


ENGINES = {
    Engine.SAT: Traits("CaDiCaL", "cadical:solve", flag="sat", proof=CLAUSAL, complete=True),
    Engine.SAT_SYMMETRY: Traits(
        "CaDiCaL", "preprocessing:with_lex_leader", ("automorphisms",), "sat", CLAUSAL
    ),
    Engine.SAT_FIXING: Traits("CaDiCaL", "preprocessing:with_fixing", ("lp",), "sat", CLAUSAL),
    Engine.CP: Traits("CP-SAT", "cpsat:solve", flag="cp", complete=True, optimises=True),
    Engine.LOCAL_SEARCH: Traits("CP-SAT local search", "cpsat:local_search", flag="cp", ends=False),
    Engine.WEIGHTING: Traits("clause-weighting local search", "weighting:solve", ends=False),
    Engine.SUBGROUPS: Traits("prescribed automorphisms", "subgroups:solve", ends=False),
    Engine.LP: Traits("GLOP", "lp:refute", flag=None, proof=COUNTING, solves=False),
    Engine.BRANCH_AND_BOUND: Traits("branch and bound", "branch_and_bound:solve", proof=CASES),
    Engine.MATCHING: Traits("max flow", "matching:assign", proof=COUNTING),
    Engine.OWN: Traits("direct search"),
}
# For each `--solver`, the engine that takes over the other's jobs.
CHOICES = {traits.flag: engine for engine, traits in ENGINES.items() if traits.complete and traits.flag}
# Where a "no" without a proof is taken for one.
PROVER = Engine.SAT


def solve(engine: Engine, model: Model, query: Query = PLAIN) -> Answer:
    traits = ENGINES[engine]
    solver: Solver = resolve_name(f"synth.solvers.{traits.function}")
    answer = solver(query.applied_to(model), query)
    if isinstance(answer, Solved) and query.maximize is not None and not traits.optimises:
        return replace(answer, optimal=False)
    return answer


def certificate_of(engine: Engine, answer: Refuted, part: str, recipe: Recipe) -> Certificate | None:
    """What the engine's "no" claims of the model that `recipe` names, if it came with a proof."""
    kind = ENGINES[engine].proof
    if kind is None or answer.proof is None:
        return None
    lowering = None if kind == COUNTING else LOWERING
    return Certificate(
        kind, part, recipe, answer.proof, lowering, answer.symmetries, tightening=answer.tightening
    )


def import_engine(engine: Engine) -> None:
    """Done before a fork, this is paid for once. A solver that will not load fails again in its worker."""
    traits = ENGINES[engine]
    for module in filter(None, (traits.function.partition(":")[0], *traits.imports)):
        with suppress(ImportError):
            import_module(f"synth.solvers.{module}")
