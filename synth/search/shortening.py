"""Trading one proof for another: a short one, which a person can follow."""

from contextlib import suppress

from synth.formats.certificates import certificate_files
from synth.kernel.certificate import CLAUSAL, Certificate
from synth.kernel.errors import TooLarge
from synth.kernel.game import Game, Goal, Part
from synth.kernel.games.rules.part import RulesPart
from synth.kernel.proofs.checker import claimed
from synth.prose.argument import short_certificate
from synth.search.portfolio import Disproved, checked_certificate
from synth.solvers.answers import Refuted
from synth.solvers.engines import Engine, certificate_of, solve
from synth.solvers.protocol import Query

COUNTING_SOLVER = "a direct count"
# A tree of counts is sought in a model of up to this many terms, and given up after this many steps.
MAX_TERMS, MAX_STEPS = 5_000, 31


def shorter(game: Game, certificate: Certificate, goal: Goal) -> Disproved | None:
    """What `prove` prefers to a checked certificate. Its effort is counted in steps, not seconds."""
    from synth.families.rules.counting import tree_of_counts

    for part in game.parts:
        with suppress(TooLarge):
            if short := short_certificate(part, goal):
                if short == certificate:
                    return None
                return checked_certificate(game, certificate_files(short), goal, COUNTING_SOLVER)
    part, goal = claimed(game, certificate, goal)
    tree = tree_of_counts(part, goal) if isinstance(part, RulesPart) else None
    tree = tree.under(goal, part) if tree else _small_tree(part, certificate, goal)
    if tree and tree != certificate:
        return checked_certificate(game, certificate_files(tree), goal, "branch and bound")
    return None


def _small_tree(part: Part, certificate: Certificate, goal: Goal) -> Certificate | None:
    if certificate.kind != CLAUSAL:
        return None
    model = part.encoding.formulate(certificate.recipe, goal).model
    if sum(len(terms) for terms, _ in model.constraints) <= MAX_TERMS:
        for engine in (Engine.LP, Engine.BRANCH_AND_BOUND):
            if isinstance(answer := solve(engine, model, Query(work=MAX_STEPS)), Refuted):
                found = certificate_of(engine, answer, part.name, certificate.recipe)
                return found and found.under(goal, part)
    return None
