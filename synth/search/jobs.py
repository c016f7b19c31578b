"""Choosing a portfolio's jobs, and running one of them. Nothing that they return is trusted yet."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from synth.families import plan_of
from synth.families.plan import Job
from synth.families.rows import arising
from synth.kernel.certificate import Certificate
from synth.kernel.errors import InputError
from synth.kernel.game import Goal, Part
from synth.kernel.tables import Strategy
from synth.runtime.progress import ModelSize, report
from synth.solvers.answers import GaveUp, Refuted, Solved
from synth.solvers.engines import AUTO, CHOICES, ENGINES, Engine, certificate_of, solve
from synth.solvers.engines import import_engine as import_engine
from synth.solvers.protocol import Query

# The head start that `prove` gives to proofs.
PROOF_LEAD = 0.5


class Moot:
    """The job's model can settle nothing, whichever engine takes it."""


# A Refuted here is a solver's "no" without a proof.
Finding: TypeAlias = Strategy | Certificate | Refuted | GaveUp | Moot


@dataclass(frozen=True)
class Effort:
    """How a search may spend its time."""

    solver: str = AUTO
    workers: int = 1
    seed: int = 0
    first: Literal["strategy", "proof"] = "strategy"

    def __post_init__(self) -> None:
        if self.solver not in (AUTO, *CHOICES):
            raise InputError(f"--solver must be auto, {' or '.join(CHOICES)}, not {self.solver!r}.")
        if self.workers < 1:
            raise InputError(f"--workers must be 1 or more, not {self.workers}.")
        if not 0 <= self.seed <= 2 * 10**9:
            raise InputError(f"--seed must be from 0 to 2000000000, not {self.seed}.")


def entrants(part: Part, goal: Goal, effort: Effort) -> list[Job]:
    """With one solver chosen, it takes over the other's jobs."""
    chosen: list[Job] = []
    for job in plan_of(part).jobs(goal):
        flag = ENGINES[job.engine].flag
        if effort.solver != AUTO and flag not in (None, effort.solver):
            if flag == AUTO:
                continue
            job = replace(job, engine=CHOICES[effort.solver])
        if effort.first == "proof" and job.finds == "strategy":
            job = replace(job, delay=job.delay + PROOF_LEAD)
        if not any((other.recipe, other.engine) == (job.recipe, job.engine) for other in chosen):
            chosen.append(job)
    if not chosen:
        raise InputError(f"--solver {effort.solver} cannot take on this game. Use --solver auto.")
    return chosen


def solver_name(job: Job) -> str:
    return job.name or ENGINES[job.engine].name


def can_prove(job: Job) -> bool:
    return job.finds != "strategy" and (job.engine == Engine.OWN or ENGINES[job.engine].proof is not None)


def can_win(job: Job) -> bool:
    return job.finds != "proof" and ENGINES[job.engine].solves


def prepare(part: Part, goal: Goal, job: Job) -> None:
    """The work that jobs inherit by a fork, and so pay for once."""
    import_engine(job.engine)
    plan_of(part).prepare(job, goal)


def run_job(part: Part, goal: Goal, job: Job, seed: int) -> Finding:
    if job.engine == Engine.OWN:
        own = plan_of(part).search(job, goal, seed + job.seed)
        if isinstance(own, Certificate):
            return own.under(goal, part)
        return GaveUp(f"{solver_name(job)} found nothing") if own is None else own
    may_prove = job.finds != "strategy"
    problem = plan_of(part).problem(job.recipe, goal)
    if problem is None:
        return Moot()
    report(size=ModelSize(len(problem.model.highs), len(problem.model.constraints)))
    match answer := solve(job.engine, problem.model, Query(seed=seed + job.seed, with_proof=may_prove)):
        case Solved(values) if problem.decode:
            return arising(part, problem.decode(values))
        case Refuted() if may_prove and (found := certificate_of(job.engine, answer, part.name, job.recipe)):
            return found.under(goal, part)
        case Refuted() if may_prove or job.recipe == part.encoding.exact_recipe(goal):
            return answer
        case GaveUp():
            return answer
    return Moot()
