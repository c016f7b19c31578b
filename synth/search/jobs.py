"""Choosing a portfolio's jobs, and running one of them. Nothing that they return is trusted yet."""

import os
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from synth.families.family import Direct, Encoded, Job, family_of
from synth.formats.certificates import under
from synth.kernel.certificate import Certificate
from synth.kernel.errors import InputError
from synth.kernel.game import Part
from synth.kernel.goal import Goal
from synth.kernel.tables import Strategy
from synth.prose.search import Stage, searching
from synth.runtime.progress import ModelSize, report
from synth.solvers.engine import AUTO, CHOICES, GaveUp, Query, Refuted, Solved

# The head start that `prove` gives to proofs.
PROOF_LEAD = 0.5
# The environment variable in which the benchmark names the jobs to leave out, with commas between.
WITHOUT = "SYNTH_WITHOUT"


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
    for job in family_of(part).jobs(goal):
        if effort.solver != AUTO:
            if isinstance(job, Direct) or job.engine.flag == AUTO:
                continue
            if job.engine.flag not in (None, effort.solver):
                # One engine's budget means nothing to another.
                if job.inline:
                    continue
                job = replace(job, engine=CHOICES[effort.solver])
        if effort.first == "proof" and job.finds == "strategy":
            job = replace(job, delay=job.delay + PROOF_LEAD)
        repeated = any(share_model(job, it) and job.name == it.name and not it.inline for it in chosen)
        if not repeated and job.name not in os.environ.get(WITHOUT, "").split(","):
            chosen.append(job)
    if not chosen:
        raise InputError(f"--solver {effort.solver} cannot take on this game. Use --solver auto.")
    return chosen


def share_model(one: Job, other: Job) -> bool:
    return isinstance(one, Encoded) and isinstance(other, Encoded) and one.build is other.build


def can_prove(job: Job) -> bool:
    return job.finds != "strategy" and (isinstance(job, Direct) or job.engine.proof is not None)


def prepare(job: Job) -> None:
    """The work that jobs inherit by a fork, and so pay for once."""
    if isinstance(job, Encoded):
        job.engine.load()
        if job.cached:
            job.build()


def run_job(part: Part, goal: Goal, job: Job, seed: int) -> Finding:
    if isinstance(job, Direct):
        report(searching([job.name]), step=Stage.SEARCHING)
        found: Finding | None = job.search(seed)
    else:
        report(Stage.BUILDING)
        found = _solved(part, job, seed)
    if found is None:
        return GaveUp(f"{job.name} found nothing")
    return under(found, goal, part) if isinstance(found, Certificate) else found


def _solved(part: Part, job: Encoded, seed: int) -> Finding | None:
    if (problem := job.build()) is None:
        return Moot()
    model, decode, recipe = problem
    size = ModelSize(len(model.highs), len(model.constraints))
    report(searching([job.name]), step=Stage.SEARCHING, size=size)
    query = Query(seed=seed, with_proof=job.finds != "strategy", work=job.work)
    match answer := job.engine.solve(model, query):
        case Solved(values) if job.finds != "proof":
            return decode(values)
        case Refuted() if recipe:
            return job.engine.certificate(answer, part.name, recipe) or answer
        case GaveUp():
            return answer
    return Moot()
