"""Which of the given rows are to blame for an impossibility."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from synth.families.family import family_of
from synth.kernel.certificate import Certificate, claimed
from synth.kernel.errors import Undecided
from synth.kernel.game import Game, Part
from synth.kernel.goal import Goal
from synth.kernel.tables import Situation, Strategy, Table
from synth.prose.search import Stage
from synth.runtime.deadline import Deadline
from synth.runtime.processes import TICK, Processes, core_count
from synth.runtime.progress import keep, report
from synth.search.jobs import Effort
from synth.search.portfolio import Disproved, Trials

# Seconds of CPU time on each core, for all trials and for a first try at one, and seconds by the clock.
WORK, GLANCE, SECONDS = 12.0, 0.6, 60.0
MAX_LP_CONSTRAINTS = 10_000
# More rows than this are first left out in chunks.
FEW = 12
# A table's name, and one of its rows.
_Row: TypeAlias = tuple[str, Situation]


@dataclass(frozen=True)
class GivenRow:
    """`line` is None for a row that a function gave. `unless` has the lines of its exceptions."""

    table: str
    file: str
    line: int | None
    situation: str
    move: str
    unless: tuple[int, ...]


@dataclass(frozen=True)
class Conflict:
    """A checked certificate showed that these rows cannot hold together, each where it is the best fit.

    They are `minimal` if, for each, the referee has passed tables that keep all the others.
    """

    rows: tuple[GivenRow, ...]
    minimal: bool


def minimal_rows(game: Game, certificate: Certificate, goal: Goal) -> Conflict | None:
    """The last of `conflicts`, if there is any."""
    return next(iter(deque(conflicts(game, certificate, goal, Effort(workers=core_count())), 1)), None)


def conflicts(game: Game, certificate: Certificate, goal: Goal, effort: Effort) -> Iterator[Conflict]:
    """Ever smaller conflicts among the rows that a checked certificate assumes.

    They are sought in a child, since building a model cannot be interrupted.
    """
    if certificate.given is None:
        return
    report(Stage.BLAMING)
    deadline, known = Deadline.after(SECONDS), None
    with Processes(fork=True) as processes:
        task = processes.submit(_narrow, game, *claimed(game, certificate, goal), certificate, effort)
        while processes and not deadline.passed:
            processes.wait(deadline.within(TICK))
            if task.progress.kept is not known:
                yield (known := task.progress.kept)


def _narrow(game: Game, part: Part, goal: Goal, certificate: Certificate, effort: Effort) -> None:
    """Deletion-based search for a minimal unsatisfiable subset. It keeps each conflict that it reaches."""
    governed, guess = first_guess(part, goal, certificate)
    trials, settled = Trials(game, part, goal, effort, work=WORK), set[_Row]()

    def lost(rows: Sequence[_Row], budget: float = GLANCE) -> bool | None:
        """Either answer has passed its checker."""
        if not trials.left:
            return None
        kept = replace(goal, given=_spelt_out(goal.given, {row: governed[row] for row in rows}))
        try:
            outcome = trials.attempt(kept, budget)
        except Undecided:
            return None
        if isinstance(outcome, Disproved):
            return True
        # The first guess may come from an easier game, which lacks some situations that these rows govern.
        met = list(_met(goal.given, rows, outcome.replay.used))
        for row, situation, _ in met:
            governed[row].add(situation)
        return False if all(obeyed for _, _, obeyed in met) else lost(rows, budget)

    def reached(rows: list[_Row]) -> list[_Row]:
        keep(Conflict(tuple(_described(goal.given, *row) for row in rows), settled.issuperset(rows)))
        return rows

    # The certificate in hand is for all the rows.
    core = reached(guess if lost(guess, WORK / 3) else list(governed))
    size = len(core)
    while size > FEW:
        size //= 2
        for chunk in [set(core[at : at + size]) for at in range(0, len(core), size)]:
            if trials.left > WORK / 3 and lost(rest := [row for row in core if row not in chunk]):
                core = reached(rest)
    for budget in (GLANCE, WORK / 3)[len(core) <= FEW // 3 :]:
        for row in [row for row in core if row not in settled]:
            if (spare := lost(rest := [each for each in core if each != row], budget)) is not None:
                settled.add(row)
                core = reached(rest if spare else core)


def first_guess(
    part: Part, goal: Goal, certificate: Certificate
) -> tuple[dict[_Row, set[Situation]], list[_Row]]:
    """The situations that each row governs, and some rows that seem to conflict."""
    from synth.solvers.cores import clausal_core, counted_core

    # The model for `--near` has a variable for each situation in which a row may be broken.
    soft = Goal(near=goal.given, within=2**62, ignore=goal.ignore)
    recipe = part.encoding.exact_recipe(soft)
    # An easier game that the certificate refutes has the smaller model.
    recipe = certificate.recipe if certificate.recipe["name"] == recipe["name"] else recipe
    model = part.encoding.formulate(recipe, soft).model
    governed: dict[_Row, dict[Situation, int]] = {
        (name, row): {} for name, table in goal.given.items() if name in part.schemas for row in table.rows
    }
    family = family_of(part)
    for variable, name in enumerate(model.names):
        if name[0] == "released":
            table, situation = family.released_row(name)
            if (row := goal.given[table].row_for(situation)) is not None:
                governed[table, row][situation] = variable
    rows, groups = list(governed), [list(variables.values()) for variables in governed.values()]
    core = counted_core(model, groups) if len(model.constraints) <= MAX_LP_CONSTRAINTS else None
    core = clausal_core(model, groups) if core is None else core
    return {row: set(governed[row]) for row in rows}, rows if core is None else [rows[at] for at in core]


def _met(given: Strategy, rows: Sequence[_Row], used: Strategy) -> Iterator[tuple[_Row, Situation, bool]]:
    """Each situation of `used` in which one of these rows is the best fit, and whether it is obeyed."""
    kept = set(rows)
    for name in given.keys() & used.keys():
        for situation, move in used[name].rows.items():
            if (row := given[name].row_for(situation)) is not None and (name, row) in kept:
                yield (name, row), situation, move == given[name].rows[row]


def _spelt_out(given: Strategy, governed: Mapping[_Row, Iterable[Situation]]) -> Strategy:
    """Without wildcards, so that a row does not spread to the situations of one that is left out."""
    tables = {name: Table(table.schema) for name, table in given.items()}
    for (name, row), situations in governed.items():
        tables[name].rows |= dict.fromkeys(sorted(situations), given[name].rows[row])
    return tables


def _described(given: Strategy, name: str, row: Situation) -> GivenRow:
    table = given[name]
    pattern = Table(table.schema, {row: table.rows[row]})
    others = [other for other in table.rows if other != row] if pattern.has_wildcards else []
    unless = [other for other in others if table.rows[other] != table.rows[row] and pattern.move(other)]
    return GivenRow(
        name,
        table.source or f"{name}.csv",
        table.lines.get(row),
        table.schema.describe(row),
        table.rows[row],
        tuple(table.lines[other] for other in unless if other in table.lines),
    )
