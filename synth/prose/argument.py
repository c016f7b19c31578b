"""The argument that a certificate makes, for a person."""

from synth.families.family import family_of
from synth.formats.document import Document, Paragraph
from synth.kernel.certificate import CASES, CLAUSAL, COUNTING, Certificate, check_certificate, claimed
from synth.kernel.game import Game, Goal
from synth.prose.proofs import why_impossible
from synth.prose.story import story_of

NO_SHORT_ARGUMENT = "No argument was found that is short enough to check by hand."
_KINDS = {
    CLAUSAL: "a SAT solver's refutation, clause by clause",
    COUNTING: "a weighted sum of the game's constraints",
    CASES: "a tree of cases, each ruled out by the game's constraints",
}


def argument_of(game: Game, certificate: Certificate, goal: Goal, reason: str = "") -> Document:
    """The certificate must have been checked. The `reason` that the check gave saves repeating it."""
    part, claim = claimed(game, certificate, goal)
    story = story_of(part)
    where = [Paragraph(f"The {part.title} is lost, whatever happens in the rest.")] * (len(game.parts) > 1)
    if own := story.argument(certificate, claim):
        return [*where, *own]
    if (short := family_of(part).short_certificate(claim)) and (other := story.argument(short, claim)):
        check_certificate(game, short, claim)
        return [*where, Paragraph("This argument is not the stored proof, but was checked as well."), *other]
    return [
        Paragraph(reason or why_impossible(game, check_certificate(game, certificate, goal))),
        Paragraph(
            f"{NO_SHORT_ARGUMENT} The certificate is "
            f"{_KINDS.get(certificate.kind, 'a proof')}, and `synth check` confirms it without a solver."
        ),
    ]
