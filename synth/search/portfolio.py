"""Running a portfolio of jobs on the cores there are, until the checkers accept a finding.

There are usually more jobs than cores. Those that have had the least of their share run, and the others are
suspended, so that none loses its work. Where memory is short, they are ended instead, and later start again
for twice as long.
"""

import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from functools import partial
from itertools import compress
from math import inf
from typing import NamedTuple, TypeAlias

from synth.families.family import Direct, Encoded, Job
from synth.formats.certificates import certificate_files, read_certificate
from synth.formats.tables import read_csv, strategy_files
from synth.kernel.certificate import Certificate, check_certificate
from synth.kernel.errors import Rejected, TooLarge, Undecided
from synth.kernel.game import Game, Part
from synth.kernel.goal import Goal, Ignored
from synth.kernel.referee import Replay
from synth.kernel.tables import Schema, Strategy
from synth.kernel.verdicts import require_ignored, verify_part
from synth.prose.checks import why_impossible
from synth.prose.search import Stage, searching
from synth.runtime.child import explained
from synth.runtime.collector import collecting_seldom
from synth.runtime.deadline import NEVER, Deadline
from synth.runtime.memory import free_memory, memory_limit, own_peak
from synth.runtime.processes import Processes, Task, core_count
from synth.runtime.progress import report
from synth.search.jobs import Effort, Finding, Moot, can_prove, entrants, prepare, run_job, share_model
from synth.solvers.engine import SAT, GaveUp, ProofLost, Refuted

SLICE = 0.05
# How long a proof waits for those listed before it, which give a plainer reason.
COURTESY = 0.4
# Jobs are kept suspended within this many bytes, or in a long search so many for each of its seconds.
THRIFT, THRIFT_PER_SECOND = 800 << 20, 10 << 20
# The seconds that a job has before it may be ended to make room, and those between two looks at memory.
SHORTEST_LIFE, WEIGHING = 2.0, 0.4


class Won(NamedTuple):
    """One part's tables, as files that were read back and replayed."""

    files: dict[str, bytes]
    replay: Replay
    rows: dict[str, int]
    solver: str


class Disproved(NamedTuple):
    """A certificate that was written, read back and checked."""

    certificate: Certificate
    reason: str
    solver: str
    merged: bool


class OutOfTime(Undecided):
    """A portfolio ended at its budget, with jobs still running."""


# The tables of each part by its name, or a certificate for one.
Outcome: TypeAlias = dict[str, Won] | Disproved
# Is told of a checked proof, before any time goes on looking for a plainer one.
OnProof: TypeAlias = Callable[[Disproved], None] | None


def run_portfolio(
    game: Game, parts: Sequence[Part], goal: Goal, effort: Effort, budget: float = inf
) -> Outcome:
    """Tables for every part, or a certificate for one, within `budget` seconds. Otherwise raises Undecided.

    Its jobs inherit the game by a fork, so call it under `supervise`.
    """
    return Portfolio(game, parts, goal, effort).run(Deadline.after(budget))


def won_as_written(game: Game, part: Part, rows: Strategy, goal: Goal) -> Won | None:
    """Whole tables that meet the goal need one replay, where their model may be too large to solve."""
    if part.schemas and all(name in rows for name in part.schemas):
        report(Stage.REPLAYING)
        with suppress(Rejected):
            won = checked_tables(
                game, part, verify_part(game, part, rows, goal.given).used, goal.given, "replay"
            )
            require_ignored(part, won.replay.used, rows, goal.ignore)
            return won
    return None


def checked_tables(
    game: Game,
    part: Part,
    found: Strategy,
    given: Strategy,
    solver: str,
    ignore: Ignored = frozenset(),
    schemas: Mapping[str, Schema] | None = None,
) -> Won:
    """What is replayed is what the kernel reads from the very bytes that will be stored. Raises Rejected."""
    report(Stage.REPLAYING)
    files = strategy_files(found)
    written = {name: read_csv(name, files[f"{name}.csv"], (schemas or part.schemas)[name]) for name in found}
    replay = verify_part(game, part, written, given, ignore)
    return Won(files, replay, {name: len(table.rows) for name, table in written.items()}, solver)


@collecting_seldom()
def checked_certificate(game: Game, files: Mapping[str, bytes], goal: Goal, solver: str) -> Disproved:
    report(Stage.CHECKING)
    certificate = read_certificate(files, as_written=True)
    refutation = check_certificate(game, certificate, goal)
    return Disproved(certificate, why_impossible(game, refutation), solver, refutation.merged)


@dataclass(eq=False)
class _Entry:
    part: Part
    job: Job
    task: Task[Finding] | None = None
    used: float = 0.0
    # What it had used when it was last started, and the most bytes that it has held.
    lost: float = 0.0
    memory: int = 0

    @property
    def turn(self) -> float:
        return self.job.delay + self.used / self.job.share

    @property
    def ripe(self) -> bool:
        """Whether it has run for long enough to be ended for another's sake."""
        return self.used >= max(SHORTEST_LIFE * max(1, self.job.share), 3 * self.lost)


class Portfolio:
    """After `run`, `spent` is the seconds that it took, by the clock that it ran on."""

    def __init__(
        self, game: Game, parts: Sequence[Part], goal: Goal, effort: Effort, on_proof: OnProof = None
    ) -> None:
        self.game, self.parts, self.goal, self.effort = game, parts, goal, effort
        self.on_proof = on_proof
        report(Stage.BUILDING)
        self.entries = [_Entry(part, job) for part in parts for job in entrants(part, goal, effort)]
        # Cores are shared out by suspending jobs, not by holding them back.
        self.processes = Processes(slots=sys.maxsize, fork=True)
        self.spent, self.skipped, self.budget = 0.0, 0.0, inf
        # Other searches may have the other cores, and so their share of the memory.
        self.limit = self.room = memory_limit() * 0.8 * min(1, effort.workers / core_count())
        self.weighed = 0.0
        self.won: dict[str, Won] = {}
        self.disproved: Disproved | None = None
        # The parts that a solver has called impossible.
        self.denied: set[str] = set()
        self.failures: list[Exception] = []

    def run(self, deadline: Deadline, work: float = inf) -> Outcome:
        """`work` is in seconds of CPU time for each core, so a busy machine does not change the answer."""
        self.budget = work
        with self.processes:
            while self.entries and not deadline.passed and self.spent < self.budget:
                if entry := next((entry for entry in self.entries if entry.job.inline), None):
                    self._collect(entry, partial(self._run_inline, entry))
                else:
                    self._take_turn(deadline, by_work=work < inf)
        if self.disproved:
            return self.disproved
        if len(self.won) == len(self.parts):
            return {part.name: self.won[part.name] for part in self.parts}
        if self.entries:
            raise OutOfTime("Time ran out.")
        for failure in self.failures:
            if isinstance(failure, TooLarge):
                raise failure
        reasons = dict.fromkeys(map(str, self.failures))
        raise Undecided(" ".join(reasons) or "No solver found a strategy or a proof.")

    @collecting_seldom()
    def _run_inline(self, entry: _Entry) -> Finding:
        began = time.process_time()
        try:
            return run_job(entry.part, self.goal, entry.job, self.effort.seed)
        except Exception as error:
            raise explained(error) from None
        finally:
            self.spent += time.process_time() - began

    def _take_turn(self, deadline: Deadline, by_work: bool) -> None:
        active = self._schedule()
        # Slices lengthen as the search goes on, which keeps the solvers' caches warm.
        length = min(max(SLICE, min(entry.used for entry in active) / 10), 1.0, self.budget - self.spent)
        clock = self.processes.cpu_seconds if by_work else time.monotonic
        began = clock()
        finished = self.processes.wait(deadline.within(max(length, SLICE / 5)))
        taken = (clock() - began) / (len(active) if by_work else 1)
        self.spent += taken
        for entry in active:
            entry.used += taken
        if finished:
            self._collect(next(entry for entry in self.entries if entry.task is finished), finished.result)

    def _schedule(self) -> list[_Entry]:
        # A held job waits only while there is something else to run.
        holds = [entry.job.delay if entry.job.held else 0.0 for entry in self.entries]
        self.skipped = max(self.skipped, min(holds) - self.spent)
        due = compress(self.entries, [hold - self.spent <= self.skipped for hold in holds])
        active: list[_Entry] = []
        if self.spent - self.weighed >= WEIGHING:
            self._weigh()
        for entry in sorted(due, key=lambda entry: entry.turn):
            if len(active) < self.effort.workers and (entry.task or self._make_room(entry, active)):
                active.append(entry)
        for entry in self.entries:
            if entry.task:
                (self.processes.resume if entry in active else self.processes.pause)(entry.task)
            elif entry in active:
                if not any(other.task for other in self.entries):
                    report(Stage.BUILDING)
                prepare(entry.job)
                entry.task = self.processes.submit(
                    run_job, entry.part, self.goal, entry.job, self.effort.seed
                )
        started = {entry: entry.task.progress for entry in self.entries if entry.task}
        size = max((progress.size for progress in started.values() if progress.size), default=None)
        if size or any(isinstance(entry.job, Direct) for entry in started):
            solvers = [entry.job.name for entry in started]
            report(searching(solvers, self.goal.within), step=Stage.SEARCHING, size=size)
        else:
            report(Stage.BUILDING)
        return active

    def _fits(self, entries: Sequence[_Entry], least: int) -> bool:
        """Whether these jobs may all be alive, if each takes at `least` so many bytes."""
        needed = own_peak() + sum(max(entry.memory, least) for entry in entries)
        thrift = max(THRIFT, THRIFT_PER_SECOND * self.spent) if len(entries) > self.effort.workers else inf
        return len(entries) < 2 or needed <= min(self.room, thrift)

    def _make_room(self, new: _Entry, active: list[_Entry]) -> bool:
        """Jobs come to copy much of the worker, so each counts as at least a third of it."""
        alive = [entry for entry in self.entries if entry.task or entry in active]
        ripe = [it for it in alive if it not in active and it.ripe]
        ripe.sort(key=lambda entry: -entry.turn)
        for count in range(len(ripe) + 1):
            if self._fits([new, *(it for it in alive if it not in ripe[:count])], own_peak() // 3):
                for entry in ripe[:count]:
                    self._evict(entry)
                return True
        return False

    def _weigh(self) -> None:
        """Jobs grow as they run. Those that have done the least make way."""
        alive = sorted((entry for entry in self.entries if entry.task), key=lambda it: it.lost - it.used)
        held = [self.processes.memory(entry.task) for entry in alive if entry.task]
        for entry, memory in zip(alive, held, strict=True):
            entry.memory = max(entry.memory, memory)
        self.weighed, self.room = self.spent, min(self.limit, own_peak() + sum(held) + 0.8 * free_memory())
        while not self._fits(alive, 0):
            self._evict(alive.pop())

    def _evict(self, entry: _Entry) -> None:
        assert entry.task is not None
        self.processes.cancel(entry.task)
        entry.task, entry.lost = None, entry.used

    def _retire(self, unwanted: Callable[[_Entry], bool]) -> None:
        self.processes.cancel(*(entry.task for entry in self.entries if entry.task and unwanted(entry)))
        self.entries = [entry for entry in self.entries if not unwanted(entry)]

    def _collect(self, entry: _Entry, finding: Callable[[], Finding]) -> None:
        solver = entry.job.name
        try:
            match finding():
                case Moot():
                    self._retire(lambda other: share_model(other.job, entry.job))
                case Refuted():
                    self._follow_hint(entry, solver)
                case Certificate() as certificate:
                    self._accept_certificate(entry, certificate, solver)
                case GaveUp():
                    pass
                case tables:
                    self._accept_tables(entry.part, tables, solver)
        except TooLarge as refusal:
            self.failures.append(refusal)
        except ProofLost as failure:
            self.denied.add(entry.part.name)
            self._fail(failure)
        except Undecided as failure:
            self._fail(failure)
        except Rejected as rejection:
            self._fail(Rejected(f"The checker rejected what {solver} found: {rejection}"))
        self._retire(lambda other: other is entry)
        self._retire_the_hopeless()

    def _fail(self, failure: Exception) -> None:
        self.failures.append(failure)
        report(failure=str(failure))

    def _retire_the_hopeless(self) -> None:
        """Once a part cannot be won, only a proof can settle the game, and local search would never end."""
        proving = {entry.part.name for entry in self.entries if can_prove(entry.job)}
        searching = {entry.part.name for entry in self.entries if entry.job.finds != "proof"} - self.denied
        if any(part.name not in {*self.won, *proving, *searching} for part in self.parts):
            self._retire(lambda entry: not can_prove(entry.job))

    def _follow_hint(self, entry: _Entry, solver: str) -> None:
        """A "no" without a proof says where to look for one, which CaDiCaL always ends with."""
        self.denied.add(entry.part.name)
        self.failures.append(Undecided(f"{solver} says no, but no certificate confirms it."))
        assert isinstance(entry.job, Encoded)
        self.entries.append(_Entry(entry.part, Encoded(SAT, entry.job.build, on=entry.job.on, share=4)))

    def _pause(self, part: Part) -> None:
        """Leaves the cores to the checker."""
        for entry in self.entries:
            if entry.part is part and entry.task:
                self.processes.pause(entry.task)

    def _accept_certificate(self, entry: _Entry, found: Certificate, solver: str) -> None:
        self._pause(entry.part)
        self.denied.add(entry.part.name)
        self.disproved = checked_certificate(self.game, certificate_files(found), self.goal, solver)
        earlier = self.entries[: self.entries.index(entry)]
        plainer = [other for other in earlier if other.part is entry.part and other.job.finds == "proof"]
        self._retire(lambda other: other not in plainer or other.used > 2 * COURTESY)
        self.budget = min(self.budget, self.spent + COURTESY)
        if self.entries and self.on_proof:
            self.on_proof(self.disproved)

    def _accept_tables(self, part: Part, found: Strategy, solver: str) -> None:
        self._pause(part)
        self.won[part.name] = checked_tables(
            self.game, part, found, self.goal.given, solver, self.goal.ignore
        )
        self._retire(lambda entry: entry.part is part)


@dataclass
class Trials:
    """Portfolios for one part, under goals that go beyond the one `asked`, with one budget for them all.

    `work` and `spent` are seconds of CPU time on each core, so a busy machine gives the same answer later.
    """

    game: Game
    part: Part
    asked: Goal
    effort: Effort
    _: KW_ONLY
    deadline: Deadline = NEVER
    work: float = inf
    spent: float = 0.0

    @property
    def left(self) -> float:
        return 0.0 if self.deadline.passed else max(0.0, self.work - self.spent)

    def attempt(self, goal: Goal, seconds: float, on_proof: OnProof = None) -> Won | Disproved:
        """Raises Undecided."""
        portfolio = Portfolio(self.game, [self.part], goal, self.effort, on_proof)
        try:
            outcome = portfolio.run(self.deadline, min(seconds, self.left))
        finally:
            self.spent += portfolio.spent
        return outcome if isinstance(outcome, Disproved) else outcome[self.part.name]
