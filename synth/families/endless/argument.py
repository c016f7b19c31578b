"""The endless casino has one kind of proof, which its story words."""

from synth.families.endless.story import EndlessStory
from synth.formats.document import Document
from synth.kernel.certificate import Certificate
from synth.kernel.game import Goal
from synth.kernel.games.casino.endless import EndlessCasino


def short_certificate(part: EndlessCasino, goal: Goal) -> None:
    return None


def argument(part: EndlessCasino, certificate: Certificate, goal: Goal) -> Document:
    return EndlessStory(part).proof_in_words(certificate)
