"""Trading one proof for another: a short one, which a person can follow."""

from contextlib import suppress

from synth.families.family import family_of
from synth.formats.certificates import certificate_files, under
from synth.kernel.certificate import Certificate, claimed
from synth.kernel.checker import CLAUSAL
from synth.kernel.errors import TooLarge
from synth.kernel.game import Game, Part
from synth.kernel.goal import Goal
from synth.search.portfolio import Disproved, checked_certificate
from synth.solvers.engine import BRANCH_AND_BOUND, LP, Query

COUNTING_SOLVER = "a direct count"
# A tree of counts is sought in a model of up to this many terms, and given up after this many steps.
MAX_TERMS, MAX_STEPS = 5_000, 31


def shorter(game: Game, certificate: Certificate, goal: Goal) -> Disproved | None:
    """What `prove` prefers to a checked certificate. Its effort is counted in steps, not seconds."""
    for part in game.parts:
        with suppress(TooLarge):
            if short := family_of(part).short_certificate(goal):
                if short == certificate:
                    return None
                return checked_certificate(game, certificate_files(short), goal, COUNTING_SOLVER)
    part, goal = claimed(game, certificate, goal)
    tree = family_of(part).tree_of_counts(goal)
    tree = under(tree, goal, part) if tree else _small_tree(part, certificate, goal)
    if tree and tree != certificate:
        return checked_certificate(game, certificate_files(tree), goal, "branch and bound")
    return None


def _small_tree(part: Part, certificate: Certificate, goal: Goal) -> Certificate | None:
    if certificate.kind != CLAUSAL:
        return None
    model = part.encoding.formulate(certificate.recipe, goal).model
    if sum(len(terms) for terms, _ in model.constraints) <= MAX_TERMS:
        for engine in (LP, BRANCH_AND_BOUND):
            if found := engine.prove(model, Query(work=MAX_STEPS), part.name, certificate.recipe):
                return under(found, goal, part)
    return None
