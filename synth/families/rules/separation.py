"""CaDiCaL on the model of pairs of plays, for tests that are chosen in advance."""

from dataclasses import replace

from synth.families.rules.decoder import with_last_moves
from synth.frontend.part import RulesPart
from synth.kernel.certificate import Certificate
from synth.kernel.checker import lex_leader
from synth.kernel.errors import TooLarge
from synth.kernel.game import Goal
from synth.kernel.games.rules import pairs
from synth.kernel.tables import Strategy
from synth.solvers.automorphisms import generators
from synth.solvers.engine import SAT, Query, Solved

RECIPE = {"name": pairs.NAME, "version": pairs.VERSION}


def by_pairs(part: RulesPart, goal: Goal, work: int | None = None) -> Strategy | Certificate | None:
    try:
        formulation = part.encoding.formulate(RECIPE, goal)
    except TooLarge:
        return None
    assert isinstance(formulation, pairs.PairsFormulation)
    symmetries = generators(formulation.model)
    answer = SAT.solve(lex_leader(formulation.model, symmetries), Query(work=work, expect_none=True))
    if not isinstance(answer, Solved):
        found = SAT.certificate(answer, part.name, RECIPE)
        return found and replace(found, symmetries=symmetries)
    chosen = {at: [answer.values[each] for each in moves].index(1) for at, moves in formulation.moves.items()}
    return with_last_moves(part, chosen)
