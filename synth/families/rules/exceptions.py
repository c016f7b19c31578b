"""Tables that follow a short default, with as few exceptions as can be found."""

from collections import Counter, defaultdict
from dataclasses import replace

from synth.families.family import Problem
from synth.families.rules.decoder import problem_of
from synth.frontend.part import RulesPart
from synth.kernel.cells import Cell
from synth.kernel.goal import Goal
from synth.kernel.model import Linear
from synth.kernel.tables import ANY, Situation, Strategy, Table


def fewest_exceptions(part: RulesPart, goal: Goal, listed: Strategy) -> tuple[Problem, Linear]:
    """The model of `--near`, for the defaults that these tables come closest to, and the distance."""
    defaults = {name: _default(table) for name, table in listed.items()}
    goal = replace(goal, near=defaults, within=sum(len(table.rows) for table in listed.values()))
    problem = problem_of(part, part.encoding.exact_recipe(goal), goal)
    return problem, Linear({at: 1 for at, name in enumerate(problem.model.names) if name[0] == "released"})


def _default(table: Table) -> Table:
    """The commonest move for each value of one column, or of none: whichever leaves fewest rows in all."""
    choices = []
    for kept in (None, *range(len(table.schema.seen))):
        moves: dict[Situation, Counter[Cell]] = defaultdict(Counter)
        for situation, move in table.rows.items():
            moves[tuple(cell if at == kept else ANY for at, cell in enumerate(situation))][move] += 1
        rows = {row: made.most_common(1)[0][0] for row, made in moves.items()}
        choices.append((len(rows) - sum(moves[row][move] for row, move in rows.items()), rows))
    return Table(table.schema, min(choices, key=lambda choice: choice[0])[1])
