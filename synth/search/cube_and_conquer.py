"""Cube and conquer: a long search, as a tree of cases whose leaves are kept on disk as they are refuted.

The portfolio goes first, and again now and then, since counts and local search settle what CaDiCaL cannot.
"""

import pickle
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import inf
from typing import Any

from synth.families.family import family_of
from synth.formats.cases import split
from synth.formats.certificates import CERTIFICATE, certificate_files, read_certificate, under
from synth.formats.cnf import Cnf
from synth.formats.folders import Files
from synth.formats.work import Work
from synth.kernel.certificate import Certificate, check_certificate, synth_errors
from synth.kernel.checker import CASES, FACTORED, LOWERING, STORED, Leaf, leaf_file, strengthened, tighten
from synth.kernel.errors import Rejected, TooLarge, Undecided
from synth.kernel.game import Game, Part
from synth.kernel.goal import Goal, digest_of
from synth.prose.checks import why_impossible
from synth.prose.search import Stage
from synth.runtime.deadline import NEVER, Deadline
from synth.runtime.processes import Executor, Processes, Task
from synth.runtime.progress import ModelSize, report
from synth.runtime.spreading import spread
from synth.search.jobs import Effort
from synth.search.portfolio import Disproved, OnProof, Outcome, OutOfTime, Portfolio, Won, checked_tables
from synth.solvers.automorphisms import generators
from synth.solvers.cubes import Cube, Step, advance, assumption
from synth.solvers.engine import Solved

SOLVER = "cube and conquer"
# A cube that outlasts this many conflicts is split. It sets the size of a leaf, and so the memory.
CONFLICTS = 100_000
# The portfolio's CPU seconds double from the first to the second, and the cubes get this many times as long.
FIRST_TURN, LONGEST_TURN = 6.0, 48.0
PATIENCE = {"strategy": 4, "proof": 30}
# A task takes up to this many cubes, and starts no more after these seconds. A cluster's tasks are dear.
BATCH, LOCAL_SECONDS, CLUSTER_SECONDS = 8, 0.3, 4.0


def conquer(
    game: Game,
    parts: Sequence[Part],
    goal: Goal,
    effort: Effort,
    work: Work,
    scheduler: str | None,
    on_proof: OnProof = None,
) -> Outcome:
    """As `run_portfolio`, and likewise to be called under `supervise`."""
    work.dedicate(game, goal)
    if scheduler is not None:
        # A wrong address is an error at once, and not only in a game that turns out hard.
        with _executor(effort, scheduler):
            pass
    won: dict[str, Won] = {}
    trees: dict[str, Tree | None] = {}
    resumed, length, turn = [part for part in parts if work.claim(part.name)], FIRST_TURN, 0
    while left := [part for part in parts if part.name not in won]:
        seconds = length / min(effort.workers, 4)
        if turn or not resumed:
            portfolio = Portfolio(
                game, left, goal, replace(effort, seed=abs(effort.seed - 1000 * turn)), on_proof
            )
            has_cases = any(trees.get(part.name, True) for part in left)
            try:
                outcome = portfolio.run(NEVER, seconds if has_cases else inf)
                return outcome if isinstance(outcome, Disproved) else won | outcome
            except OutOfTime:
                won |= portfolio.won
        for part in [part for part in (left if turn else resumed or left) if part.name not in won]:
            if part.name not in trees:
                trees[part.name] = _plant(game, part, goal, effort, work)
            tree = trees[part.name]
            try:
                found = tree.grow((1 + seconds) * PATIENCE[effort.first], scheduler) if tree else None
            except Rejected as rejection:
                raise Undecided(f"The checker rejected what {SOLVER} found: {rejection}") from None
            if isinstance(found, Disproved):
                return found
            if found:
                won[part.name] = found
        length, turn = min(2 * length, LONGEST_TURN), turn + 1
    return won


def _executor(effort: Effort, scheduler: str | None) -> Executor:
    if scheduler is None:
        return Processes(effort.workers, fork=True)
    from synth.runtime.cluster import Cluster

    return Cluster(scheduler)


def _plant(game: Game, part: Part, goal: Goal, effort: Effort, work: Work) -> "Tree | None":
    """None for a part that has no model, or too large a one."""
    report(Stage.BUILDING)
    with suppress(Rejected):
        if (claim := work.claim(part.name)) and (claim.kind, claim.part) == (CASES, part.name):
            return Tree(game, part, goal, effort, work, under(claim, goal, part))
    with suppress(Rejected, TooLarge):
        tree = Tree(game, part, goal, effort, work, under(_strongest_claim(part, goal), goal, part))
        work.keep_claim(tree.claim)
        return tree
    return None


def _strongest_claim(part: Part, goal: Goal) -> Certificate:
    """The model with its symmetries broken, and either factored or with what its tightest count fixes."""
    from synth.solvers.lp import tightest_count

    if recipe := family_of(part).factored_recipe(goal):
        model = part.encoding.formulate(recipe, goal).model
        return Certificate(CASES, part.name, recipe, "", FACTORED, generators(model))
    recipe = part.encoding.exact_recipe(goal)
    model = part.encoding.formulate(recipe, goal).model
    count = tightest_count(model)
    fixes = len(tighten(model, count).constraints) > len(model.constraints)
    return Certificate(CASES, part.name, recipe, "", LOWERING, generators(model), tightening=count * fixes)


class Tree:
    """One part's cases. `open` is a stack of the cubes that nobody is working on."""

    def __init__(
        self, game: Game, part: Part, goal: Goal, effort: Effort, work: Work, claim: Certificate
    ) -> None:
        self.game, self.part, self.goal, self.effort = game, part, goal, effort
        self.work, self.claim = work, claim
        model = part.encoding.formulate(claim.recipe, goal).model
        with synth_errors():
            model = strengthened(model, claim.symmetries, claim.tightening, claim.lowering)
        report(size=ModelSize(len(model.highs), len(model.constraints)))
        self.cnf, self.digest = Cnf(model), digest_of(certificate_files(claim)[CERTIFICATE].decode())
        self.open = self._open_under(())
        # The leaves that this run has checked, and those that it has thrown away.
        self.checked: set[Leaf] = set()
        self.dropped: set[str] = set()

    def grow(self, seconds: float, scheduler: str | None) -> Won | Disproved | None:
        """Starts no cube after `seconds`. Raises Rejected."""
        deadline = Deadline.after(seconds)
        while not self.open or not deadline.passed:
            if self.open:
                with _executor(self.effort, scheduler) as executor:
                    solution = self._work_through(executor, deadline)
                if solution:
                    return self._tables(solution)
            if not self.open and (disproved := self._proof()):
                return disproved
        return None

    def _name(self, cube: Cube) -> str:
        return digest_of([self.digest, cube])[:16]

    def _walk(self, top: Cube) -> Iterator[tuple[Cube, int]]:
        """Each cube on disk, in a certificate's order, with the literal that splits it, or 0."""
        stack = [top]
        while stack:
            cube = stack.pop()
            literal = self.work.split(self._name(cube))
            literal *= 0 < literal <= self.cnf.offsets[-1]
            yield cube, literal
            stack += [(*cube, literal), (*cube, -literal)] if literal else []

    def _open_under(self, top: Cube) -> list[Cube]:
        """In an order as good as random at each level, so that the share finished is a fair sample."""
        ends = [cube for cube, literal in self._walk(top) if not literal]
        cubes = [cube for cube in ends if not self.work.has_leaf(self._name(cube))]
        return sorted(cubes, key=lambda cube: [self._name(cube[: at + 1]) for at in range(len(cube))])

    def _work_through(self, executor: Executor, deadline: Deadline) -> Solved | None:
        remote = not isinstance(executor, Processes)
        call = (
            partial(_remotely, zlib.compress(pickle.dumps(self.cnf), 1))
            if remote
            else partial(advance, self.cnf)
        )
        terms = CONFLICTS, self.effort.seed, CLUSTER_SECONDS if remote else LOCAL_SECONDS
        running: dict[Task[Any], list[Cube]] = {}
        while running or (self.open and not deadline.passed):
            # One more for a cluster, so that a worker that joins or ends has a task waiting.
            slots = executor.cores() + remote
            while self.open and len(running) < slots and not deadline.passed:
                batch = [self.open.pop() for _ in range(min(BATCH, 1 + len(self.open) // (2 * slots)))]
                running[executor.submit(call, batch, *terms, retries=2)] = batch
            unfinished = [*self.open, *(cube for batch in running.values() for cube in batch)]
            report(Stage.SOLVING_CASES, finished=max(0.0, 1 - sum(0.5 ** len(cube) for cube in unfinished)))
            if task := executor.wait(Deadline.after(2)):
                for cube, piece in task.result():
                    if isinstance(piece, Solved):
                        return piece
                    self.work.keep(self._name(cube), piece)
                self.open += [each for cube in running.pop(task)[::-1] for each in self._open_under(cube)]
        return None

    def _tables(self, solution: Solved) -> Won:
        part, goal, problem = self.part, self.goal, family_of(self.part).problem(self.claim.recipe, self.goal)
        if (found := problem.decode(solution.values[: len(problem.model.highs)])) is None:
            raise Undecided(f"The model named in {self.work.folder} does not decide this game.")
        return checked_tables(self.game, part, found, goal.given, SOLVER, goal.ignore)

    def _proof(self) -> Disproved | None:
        """Checks the files that will be published. Leaves that fail are opened again, but only once."""
        nodes = [(self._name(cube), literal) for cube, literal in self._walk(())]
        lines = [split(assumption(self.cnf, -at)) if at else f"{STORED} {name}\n" for name, at in nodes]
        held = certificate_files(replace(self.claim, proof="".join(lines)))
        certificate = read_certificate(
            Files(held, self.work.folder, [leaf_file(n) for n, at in nodes if not at])
        )
        known = set(self.dropped)
        try:
            refutation = check_certificate(self.game, certificate, self.goal, self._spread)
        except Rejected:
            if self.dropped == known:
                raise
            self.open = self._open_under(())
            return None
        return Disproved(certificate, why_impossible(self.game, refutation), SOLVER, refutation.merged)

    def _spread(self, fault_of: Callable[[Leaf], str], leaves: Sequence[Leaf]) -> list[str]:
        report(Stage.CHECKING_CASES)
        new = [leaf for leaf in leaves if leaf not in self.checked]
        faults = dict(zip(new, spread(fault_of, new, self.effort.workers), strict=True))
        for leaf, fault in faults.items():
            if fault:
                self.work.drop_leaf(leaf.proof)
                self.dropped.add(leaf.proof)
            else:
                self.checked.add(leaf)
        return [faults.get(leaf, "") for leaf in leaves]


def _remotely(cnf: bytes, cubes: Sequence[Cube], conflicts: int, seed: int, seconds: float) -> list[Step]:
    """A worker shares no disk with the client, so each task brings its clauses."""
    return advance(pickle.loads(zlib.decompress(cnf)), cubes, conflicts, seed, seconds)
