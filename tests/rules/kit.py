"""Deciding a part in this process, with every answer checked."""

from functools import cached_property
from textwrap import dedent

from synth.families.family import family_of
from synth.formats.cnf import Cnf
from synth.frontend.load import load
from synth.frontend.part import RulesPart
from synth.kernel.checker import check_refutation
from synth.kernel.game import Part
from synth.kernel.games.rules.explore import Explorer
from synth.kernel.goal import Goal
from synth.solvers import cadical
from synth.solvers.engine import Solved


class PlainPart(RulesPart):
    """Rules that are run with no supervision, which is quick enough for thousands of games."""

    verify, confirm_graph = Part.verify, Part.confirm_graph

    def __init__(self, start):
        self.start = start

    @cached_property
    def explored(self):
        return Explorer().explore(self.start)


def written(folder, source, **settings):
    path = folder / "game.py"
    path.write_text(dedent(source).lstrip("\n"), encoding="utf-8")
    return load(path, settings)


def formulated(part, goal=None):
    goal = goal or Goal()
    return family_of(part).problem(part.encoding.exact_recipe(goal), goal)


def satisfiable(model):
    answer = cadical.solve(model)
    if not isinstance(answer, Solved):
        check_refutation(Cnf(model).clauses, answer.proof)
    return isinstance(answer, Solved)


def winning_tables(part, goal=None):
    """The tables of a strategy that the referee accepts, or None after a checked refutation."""
    formulation = formulated(part, goal)
    answer = cadical.solve(formulation.model)
    if not isinstance(answer, Solved):
        check_refutation(Cnf(formulation.model).clauses, answer.proof)
        return None
    played = part.verify(formulation.decode(answer.values))
    assert played.lost == 0, played.loss
    return played.used
