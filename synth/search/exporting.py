"""Which export a certificate allows, and what to tell the user who asks for another."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from synth.formats import proofs
from synth.formats.export import ExportedModel, dimacs, opb, refuted, whole_model
from synth.kernel.certificate import Certificate, claimed
from synth.kernel.checker import CASES, CLAUSAL, COUNTING
from synth.kernel.errors import InputError
from synth.kernel.game import Game
from synth.kernel.goal import Goal
from synth.kernel.model import Model
from synth.prose.story import story_of
from synth.solvers.engine import SAT, Query, Refuted

MAX_CONFLICTS = 2_000_000

_AS_COUNTS = "Export it with --format veripb, and its constraints with --format opb."
_MERGED = "The constraints rest on merging equal states."
_AFRESH = "This is not the stored tree of cases: CaDiCaL has refuted the same clauses afresh."


class Export(NamedTuple):
    notes: list[str]
    lines: Iterable[str]
    streamed: bool = False


def exported(game: Game, certificate: Certificate | None, goal: Goal, format: str) -> Export:
    if format in ("dimacs", "opb"):
        formula = _refuted(game, certificate, goal) if certificate else _whole(game, goal)
        return Export(*(dimacs if format == "dimacs" else opb)(formula))
    if certificate is None:
        raise InputError(f"--format {format} needs the folder of a certificate: synth export GAME DIR.")
    formula = _refuted(game, certificate, goal)
    model, tree = formula.model, certificate.kind == CASES
    if format in proofs.VERIPB:
        if not proofs.only_counts(model, certificate):
            kind = "has clausal leaves" if tree else "is a clausal proof"
            raise InputError(
                f"This certificate {kind}, and only counts go to VeriPB. "
                "Export it with --format lrat or drat, and its clauses with --format dimacs."
            )
        notes = ["It refutes the file that --format opb writes.", *opb(formula)[0]]
        return Export(notes, proofs.veripb(model, certificate, format), tree)
    if certificate.kind == COUNTING:
        raise InputError(f"This certificate is a count, not a clausal proof. {_AS_COUNTS}")
    notes = ["It refutes the file that --format dimacs writes.", *dimacs(formula)[0]]
    if not proofs.only_clauses(model, certificate):
        certificate = _afresh(model, certificate)
        notes.append(_AFRESH)
    lines = proofs.lrat(model, certificate)
    return Export(notes, lines if format == "lrat" else proofs.drat(lines), certificate.kind == CASES)


def _whole(game: Game, goal: Goal) -> ExportedModel:
    merged = any(part.confirm_graph() for part in game.parts)
    return ExportedModel(whole_model(game, goal), claim=[_MERGED] * merged)


def _refuted(game: Game, certificate: Certificate, goal: Goal) -> ExportedModel:
    part, goal = claimed(game, certificate, goal)
    formulation = part.encoding.formulate(recipe := certificate.recipe, goal)
    claim = [f"The constraints are synth's model of the {part.title}, by {json.dumps(recipe)}."]
    claim += filter(None, [story_of(part).scope(recipe, formulation)])
    claim += [_MERGED] * part.confirm_graph()
    if certificate.given is not None:
        claim.append("They assume the given rows.")
    if certificate.ignore:
        claim.append(f"They assume that {', '.join(map('.'.join, certificate.ignore))} is ignored.")
    return refuted(formulation, certificate, claim)


def _afresh(model: Model, certificate: Certificate) -> Certificate:
    answer = SAT.solve(model, Query(work=MAX_CONFLICTS))
    if isinstance(answer, Refuted) and answer.proof:
        return replace(certificate, kind=CLAUSAL, proof=answer.proof)
    advice = "`synth check` confirms it, and `synth prove --solver sat` seeks a clausal proof."
    raise InputError(
        "This tree of cases has counts or splits on sums, and no clausal proof was found in its place. "
        + (_AS_COUNTS if proofs.only_counts(model, certificate) else advice)
    )
