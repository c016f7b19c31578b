"""The old names, until their callers use `synth.kernel.certificate`."""

from dataclasses import replace

from synth.kernel import certificate as new
from synth.kernel.certificate import claimed
from synth.kernel.checker import KINDS as CHECKERS  # noqa: F401
from synth.kernel.checker import strengthened
from synth.kernel.encoding import Formulation
from synth.prose.proofs import why_impossible

__all__ = ["claimed"]


def check_certificate(game, certificate, goal, spread=map):
    return why_impossible(game, new.check_certificate(game, certificate, goal, spread))


def check_nearest(game, part, certificate, goal, distance):
    if certificate.part != part or certificate.within != distance - 1:
        return False
    check_certificate(game, certificate, replace(goal, within=distance - 1))
    return True


def check_proof(formulation, certificate, spread=map):
    return str(new.check_proof(formulation.model, certificate, spread))


def rebuild(part, certificate, goal):
    model = part.encoding.formulate(certificate.recipe, goal).model
    with new.synth_errors():
        return Formulation(
            strengthened(model, certificate.symmetries, certificate.tightening, certificate.lowering)
        )
