"""Checking a certificate's proof against a model that is rebuilt from the game."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from synth.kernel.checker import KINDS, Count, Invalid, Spread, TooManyClauses, check
from synth.kernel.errors import Rejected, TooLarge, abridge
from synth.kernel.game import Game, Part
from synth.kernel.goal import Goal, rows_digest
from synth.kernel.model import Formulation, Model, Recipe


@dataclass(frozen=True)
class Certificate:
    """A claim that one part of a game has no strategy. Every field is untrusted until it is checked.

    `given` is the digest of the given rows that it assumes, and `ignore` the pairs of a table and a column.
    With `within`, it rules out only strategies that near to another. `leaves` has the files of a tree's
    stored leaves, and reads each only when it is asked for. `checker.py` describes the rest.
    """

    kind: str
    part: str
    recipe: Recipe
    proof: str
    lowering: Recipe | None = None
    symmetries: list[list[list[int]]] = field(default_factory=list)
    given: str | None = None
    within: int | None = None
    tightening: list[list[int]] = field(default_factory=list)
    ignore: list[list[str]] = field(default_factory=list)
    leaves: Mapping[str, bytes] = field(default_factory=dict, compare=False, repr=False)

    @property
    def conditional(self) -> bool:
        return self.given is not None or bool(self.ignore)


class Refutation(NamedTuple):
    """No strategy for `part` meets `goal`. A kind of proof that only one family has needs no `formulation`.

    `size` is a clausal proof's lemmas, a tree's leaves, a count's shortfall, or the family's own figure.
    """

    certificate: Certificate
    part: Part
    goal: Goal
    formulation: Formulation | None
    size: int | Count | None
    merged: bool = False


def check_certificate(game: Game, certificate: Certificate, goal: Goal, spread: Spread = map) -> Refutation:
    """Raises Rejected unless it holds. The goal's `within` is the caller's claim."""
    part, goal = claimed(game, certificate, goal)
    if certificate.kind in KINDS:
        formulation = part.encoding.formulate(certificate.recipe, goal)
        size = check_proof(formulation.model, certificate, spread)
        return Refutation(certificate, part, goal, formulation, size, part.confirm_graph())
    if certificate.lowering is not None or certificate.symmetries or certificate.tightening:
        raise Rejected(f"A proof of kind {certificate.kind!r:.40} has no lowering, symmetries or tightening.")
    size = part.check_own(certificate.kind, certificate.recipe, certificate.proof)
    return Refutation(certificate, part, goal, None, size)


def check_proof(model: Model, claim: Certificate, spread: Spread = map) -> int | Count | None:
    """Raises Rejected unless the certificate shows that the model has no solution."""
    strengthening = claim.lowering, claim.symmetries, claim.tightening
    with synth_errors():
        return check(model, claim.kind, claim.proof, *strengthening, claim.leaves, spread)


def claimed(game: Game, certificate: Certificate, goal: Goal) -> tuple[Part, Goal]:
    """The part that it speaks of, and as much of the goal as it assumes. It may assume nothing else."""
    part = next((part for part in game.parts if part.name == certificate.part), None)
    if part is None:
        raise Rejected(f"The certificate is about the part {certificate.part!r:.40}, which this game lacks.")
    if certificate.within != goal.within:
        raise Rejected("The certificate is about the distance from other tables, and not the one claimed.")
    if certificate.given is not None and certificate.given != rows_digest(goal.given):
        raise Rejected("The certificate holds only under given rows. Pass the same --given.")
    if certificate.ignore and sorted(certificate.ignore) != sorted(map(list, goal.ignore)):
        columns = abridge(f"{'.'.join(pair)!r:.80}" for pair in certificate.ignore)
        raise Rejected(f"The certificate holds only with {columns} ignored. Pass the same --ignore.")
    given = {} if certificate.given is None else goal.given
    return part, replace(goal, given=given, ignore=goal.ignore if certificate.ignore else frozenset())


@contextmanager
def synth_errors() -> Iterator[None]:
    """The checker imports nothing of synth's, so its errors are translated."""
    try:
        yield
    except Invalid as invalid:
        raise Rejected(str(invalid)) from None
    except TooManyClauses as error:
        raise TooLarge(str(error)) from None
