"""What a family of games gives the search. It only finds answers: the kernel checks each one.

To add a family, write its `Part` and `Encoding` under `kernel/games/`, and a package here whose name is the
part's `family`. In that package, `spec.py` has `load(name, document, source)`, which returns a `Game`, and
`family.py` has `FAMILY`, a subclass of `Family`. Only `jobs` must be written.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from importlib import import_module
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from synth.families.relabelling import Relabelling
from synth.kernel.certificate import Certificate
from synth.kernel.game import Part
from synth.kernel.goal import Goal
from synth.kernel.model import Linear, Model, Name, Recipe
from synth.kernel.tables import Situation, Strategy
from synth.solvers.engine import Engine

OwnPart = TypeVar("OwnPart", bound=Part)


class Problem(NamedTuple):
    """A model to solve. `decode` turns a solution into tables, or into None if it wins no game.

    A certificate cites the `recipe`. A streamliner, which is a model narrower than the game, has none.
    """

    model: Model
    decode: Callable[[Sequence[int]], Strategy | None]
    recipe: Recipe | None = None


# Builds a problem, or returns None if the game has no such model.
Build: TypeAlias = Callable[[], Problem | None]


@dataclass(frozen=True, kw_only=True)
class _Scheduled:
    """A job starts once the others have had `delay` seconds, and then has `share` of the time.

    `finds` says which answer it is good for, so that `solve` and `prove` can each put theirs first.
    A `held` job waits out its delay even if a core is free, since starting it is dear.
    The `inline` jobs run first, in order, in the worker itself. So each must end soon, with no clock.
    """

    finds: Literal["strategy", "proof", "either"] = "either"
    delay: float = 0.0
    share: float = 1.0
    held: bool = False
    inline: bool = False


@dataclass(frozen=True)
class Direct(_Scheduled):
    """A job that runs a search of the family's own. That takes a seed, and returns None if it fails."""

    name: str
    search: Callable[[int], Strategy | Certificate | None]


@dataclass(frozen=True)
class Encoded(_Scheduled):
    """A job that hands an engine a model. Jobs with one `build` learn from each other's answers.

    `on` ends the job's name. A `cached` model is built before the job is forked, so later jobs inherit it.
    `work` is the engine's budget, as in a `Query`.
    """

    engine: Engine
    build: Build
    _: KW_ONLY
    on: str = ""
    cached: bool = False
    work: int | None = None

    @property
    def name(self) -> str:
        return f"{self.engine.name} on {self.on}" if self.on else self.engine.name


Job: TypeAlias = Direct | Encoded


class Family(ABC, Generic[OwnPart]):
    """The untrusted half of one part of a game."""

    # Whether a play ends, so that strategies can be played out and compared.
    finite = True

    def __init__(self, part: OwnPart) -> None:
        self.part = part

    @abstractmethod
    def jobs(self, goal: Goal) -> list[Job]:
        """What is worth running. Among proofs, those with the plainest reasons come first."""

    def problem(self, recipe: Recipe, goal: Goal) -> Problem:
        """The model for a recipe of the encoding's. Override it to decode solutions."""
        return Problem(self.part.encoding.formulate(recipe, goal).model, lambda solution: None, recipe)

    @property
    def is_vast(self) -> bool:
        """Whether the game has no graph yet, and had better be tried without one."""
        return False

    def without_exploring(self, seconds: float) -> Strategy | Certificate | None:
        """A try at a game that is too large to explore."""
        return None

    def smaller_settings(self) -> list[dict[str, int]]:
        """Parameters at which a game that is too large would be within reach."""
        return []

    # For proofs.

    def short_certificate(self, goal: Goal) -> Certificate | None:
        """One that a person can follow, if a fixed effort finds it."""
        return None

    def tree_of_counts(self, goal: Goal) -> Certificate | None:
        """The next best: a few cases, with a Farkas certificate for each."""
        return None

    def factored_recipe(self, goal: Goal) -> Recipe | None:
        """An exact recipe whose clauses shrink much when they are factored."""
        return None

    def released_row(self, variable: Name) -> tuple[str, Situation]:
        """The table and situation in which a "released" variable lets a given row be broken."""
        _, table, *seen = variable
        return str(table), tuple(map(str, seen))

    # For `diff`.

    def align(self, rows: Strategy, target: Strategy) -> Relabelling:
        """The symmetry that brings `rows` closest to `target`, and onto it if any can. No wildcards."""
        return Relabelling()

    # For `--simple`.

    @property
    def has_rows(self) -> bool:
        """Whether its tables list moves, rather than what the moves are worked out from."""
        return True

    def column_sets(self) -> list[list[tuple[str, str]]] | None:
        """Sets of (table, column) to try ignoring, the likeliest first. With None, each column is tried."""
        return None

    def formulas(self, goal: Goal, seed: int, plain: bool) -> Strategy | None:
        """Winning tables that are formulas. `plain` asks for a quick search of the plainest."""
        return None

    def symmetric(self, goal: Goal, found: Strategy) -> Strategy | None:
        """Winning tables that a large group leaves unchanged. They may keep some of those `found`."""
        return None

    def fewest_exceptions(self, goal: Goal, listed: Strategy) -> tuple[Problem, Linear] | None:
        """A model, and a solution's exceptions to a short default. The `listed` tables are still long."""
        return None


def family_of(part: Part) -> Family[Any]:
    family: Family[Any] = import_module(f"{__package__}.{part.family}.family").FAMILY(part)
    return family
