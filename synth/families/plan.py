"""A family's search plan: which jobs to run, and how their solutions become moves. Untrusted."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from synth.kernel.certificate import Certificate
from synth.kernel.encoding import Recipe
from synth.kernel.game import Goal
from synth.kernel.model import Model
from synth.kernel.referee import Policy
from synth.kernel.tables import Strategy
from synth.solvers.engines import Engine


@dataclass(frozen=True)
class Job:
    """It starts once the portfolio's other jobs have had `delay` seconds, with `share` of the time.

    `finds` says which answer it is good for, so that `solve` and `prove` can each put theirs first.
    `name` is what a result calls the method, where the engine's own name would not say. A `held` job
    waits out its delay even if a core is free, since starting it is dear.
    """

    recipe: Recipe
    engine: Engine
    finds: Literal["strategy", "proof", "either"] = "either"
    delay: float = 0.0
    share: float = 1.0
    seed: int = 0
    name: str = ""
    held: bool = False


class Problem(NamedTuple):
    """A model to solve. `decode` turns a solution into moves, and a relaxation has none."""

    model: Model
    decode: Callable[[Sequence[int]], Policy] | None


class Plan(ABC):
    @abstractmethod
    def jobs(self, goal: Goal) -> list[Job]:
        """What is worth running, most promising first."""

    @abstractmethod
    def problem(self, recipe: Recipe, goal: Goal) -> Problem | None:
        """The model for a recipe of the encoding's, or for a streamliner's. None if that does not apply."""

    def prepare(self, job: Job, goal: Goal) -> None:  # noqa: B027
        """Runs before the job is forked, so what it caches serves the later jobs too."""

    def search(self, job: Job, goal: Goal, seed: int) -> Strategy | Certificate | None:
        """Runs a job whose engine is OWN."""
        return None
