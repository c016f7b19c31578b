"""The argument that a certificate makes, for a person. Each family words it in its `argument` module."""

from importlib import import_module
from typing import Protocol, cast

from synth.families import story
from synth.formats.document import Document, Paragraph
from synth.kernel.certificate import CASES, CLAUSAL, COUNTING, Certificate
from synth.kernel.game import Game, Goal, Part
from synth.kernel.proofs.checker import check_certificate, claimed

NO_SHORT_ARGUMENT = "No argument was found that is short enough to check by hand."
_KINDS = {
    CLAUSAL: "a SAT solver's refutation, clause by clause",
    COUNTING: "a weighted sum of the game's constraints",
    CASES: "a tree of cases, each ruled out by the game's constraints",
}


class _Arguing(Protocol):
    def short_certificate(self, part: Part, goal: Goal) -> Certificate | None:
        """One that `argument` can word, if a fixed effort finds it. It is not yet checked."""

    def argument(self, part: Part, certificate: Certificate, goal: Goal) -> Document | None:
        """None if the certificate cannot be followed by hand."""


def _arguing(part: Part) -> _Arguing:
    return cast(_Arguing, import_module(f"{story.__package__}.{part.family}.argument"))


def short_certificate(part: Part, goal: Goal) -> Certificate | None:
    return _arguing(part).short_certificate(part, goal)


def argument_by_hand(game: Game, certificate: Certificate, goal: Goal) -> Document | None:
    """The checked certificate's own argument, or else that of a shorter one, which is checked here."""
    part, goal = claimed(game, certificate, goal)
    where = [Paragraph(f"The {part.title} is lost, whatever happens in the rest.")] * (len(game.parts) > 1)
    if own := _arguing(part).argument(part, certificate, goal):
        return [*where, *own]
    if (short := short_certificate(part, goal)) and (other := _arguing(part).argument(part, short, goal)):
        check_certificate(game, short, goal)
        return [*where, Paragraph("This argument is not the stored proof, but was checked as well."), *other]
    return None


def argument_of(game: Game, certificate: Certificate, goal: Goal, reason: str = "") -> Document:
    """The certificate must have been checked. The `reason` that the check gave saves repeating it."""
    return argument_by_hand(game, certificate, goal) or [
        Paragraph(reason or check_certificate(game, certificate, goal)),
        Paragraph(
            f"{NO_SHORT_ARGUMENT} The certificate is "
            f"{_KINDS.get(certificate.kind, 'a proof')}, and `synth check` confirms it without a solver."
        ),
    ]
