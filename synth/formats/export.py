"""A game's constraints in the formats of outside solvers, with what synth added to them marked."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise, zip_longest
from operator import itemgetter
from typing import NamedTuple

from synth.formats.cnf import Cnf, literal_offsets
from synth.kernel.certificate import Certificate, synth_errors
from synth.kernel.checker import FACTORED, Constraint, break_symmetries, factored, require_lowering, tighten
from synth.kernel.errors import counted
from synth.kernel.game import Game
from synth.kernel.games.rules.horizon import VolumeFormulation
from synth.kernel.goal import Goal
from synth.kernel.model import Formulation, Model

SIGNATURE = "Exported by synth"


class ExportedModel(NamedTuple):
    """A model to export. `claim` is sentences on what its refutation shows.

    `added` says what each constraint is, if synth derived it, and is empty for those read off the rules.
    """

    model: Model
    added: Sequence[str] = ()
    claim: Sequence[str] = ()


def refuted(plain: Formulation, certificate: Certificate, claim: Sequence[str]) -> ExportedModel:
    """What the certificate's proof itself refutes."""
    with synth_errors():
        require_lowering(certificate.kind, certificate.lowering)
        broken = break_symmetries(plain.model, certificate.symmetries)
        tight = tighten(broken, certificate.tightening)
    volume = set(plain.model.demands if isinstance(plain, VolumeFormulation) else ())
    added = ["volume bounds" * (at in volume) for at in range(len(plain.model.constraints))]
    added += ["symmetry breaking"] * (len(broken.constraints) - len(added))
    added += ["reduced-cost fixing"] * (len(tight.constraints) - len(added))
    if certificate.lowering != FACTORED:
        return ExportedModel(tight, added, claim)
    # Factoring takes out some clauses, which moves the constraints that it keeps.
    before, after = dict(zip(map(id, tight.constraints), added, strict=True)), factored(tight)
    taken = len(added) - sum(id(constraint) in before for constraint in after.constraints)
    new = f"factoring of {counted(taken, 'long clause')}"
    return ExportedModel(after, [before.get(id(each), new) for each in after.constraints], claim)


def whole_model(game: Game, goal: Goal) -> Model:
    """Every part side by side. It has a solution exactly when the game has a strategy."""
    whole = Model()
    for part in game.parts:
        model, shift = part.encoding.formulate(part.encoding.exact_recipe(goal), goal).model, len(whole.highs)
        prefix = f"{part.name}/" if len(game.parts) > 1 else ""
        whole.names += [(f"{prefix}{group}", *indices) for group, *indices in model.names]
        whole.highs += model.highs
        whole.constraints += [
            Constraint(tuple((variable + shift, weight) for variable, weight in terms), bound)
            for terms, bound in model.constraints
        ]
    return whole


def dimacs(subject: ExportedModel) -> tuple[list[str], Iterator[str]]:
    """The notes that head the file, and its lines."""
    model, bare = subject.model, subject.model.copy()
    bare.constraints = []
    cnf = Cnf(bare)
    added = [""] * len(cnf.clauses)
    for what, run in groupby(zip_longest(subject.added, model.constraints), itemgetter(0)):
        cnf.require([constraint for _, constraint in run])
        added += [what or ""] * (len(cnf.clauses) - len(added))
    notes = [*subject.claim, *_notes(added, counted(len(added), "clause"))]

    def lines() -> Iterator[str]:
        yield f"c {SIGNATURE}. Variables above {cnf.offsets[-1]} stand for partial sums."
        yield from (f"c {_escaped(note)}" for note in notes)
        yield from (f"c {literal} {meaning}" for literal, meaning in _meanings(model))
        yield f"p cnf {cnf.size} {len(cnf.clauses)}"
        yield from (" ".join(map(str, (*clause, 0))) for clause in cnf.clauses)

    return notes, lines()


def opb(subject: ExportedModel) -> tuple[list[str], Iterator[str]]:
    """An integer is the sum of its 0/1 variables. Constraints are numbered as in a count."""
    model = subject.model
    offsets, size, own = literal_offsets(model), opb_size(model), len(model.constraints)
    notes = [*subject.claim, *_notes(subject.added, counted(size, "constraint"))]
    # The competition's `intsize` is the bits that the largest sum of a constraint's absolute values needs.
    sums = [
        abs(bound) + sum(abs(weight) * model.highs[variable] for variable, weight in terms)
        for terms, bound in model.constraints
    ]

    def lines() -> Iterator[str]:
        yield (
            f"* #variable= {max(offsets[-1], 1)} #constraint= {size} "
            f"#equal= 0 intsize= {max([*sums, 2 if size > own else 1]).bit_length()}"
        )
        yield f"* {SIGNATURE}."
        yield from (f"* {_escaped(note)}" for note in notes)
        if size > own:
            yield f"* Constraints {own + 1:,} to {size:,} keep each integer's 0/1 variables in order."
        yield from (f"* x{literal} {meaning}" for literal, meaning in _meanings(model))
        yield from (
            f"{opb_sum(offsets, terms) or '+0 x1'} >= {-bound} ;" for terms, bound in model.constraints
        )
        for low, high in pairwise(offsets):
            yield from (f"+1 x{bit} -1 x{bit + 1} >= 0 ;" for bit in range(low + 1, high))

    return notes, lines()


def opb_size(model: Model) -> int:
    return len(model.constraints) + sum(model.highs) - len(model.highs)


def opb_sum(offsets: Sequence[int], terms: Iterable[tuple[int, int]]) -> str:
    """Negated, since OPB has only "at least"."""
    return " ".join(f"{-w:+} x{bit + 1}" for v, w in terms for bit in range(offsets[v], offsets[v + 1]))


def _notes(added: Sequence[str], whole: str) -> list[str]:
    spans: dict[str, list[str]] = {}
    for what, run in groupby(enumerate(added, 1), itemgetter(1)):
        numbers = [number for number, _ in run]
        spans.setdefault(what, []).append(f"{numbers[0]:,} to {numbers[-1]:,}")
    notes = [
        f"synth's own {what}: {added.count(what):,} of {whole}, numbered {' and '.join(spans[what])}."
        for what in filter(None, spans)
    ]
    if not notes:
        return [f"synth added no symmetry breaking or other strengthening to the {whole}."]
    return [*notes, "An outside checker takes those on trust. `synth check` justifies them."]


def _meanings(model: Model) -> Iterator[tuple[int, str]]:
    for (group, *indices), high, offset in zip(
        model.names, model.highs, literal_offsets(model), strict=False
    ):
        meaning = _escaped(f"{group}[{', '.join(map(str, indices))}]")
        yield from ((offset + least, f"{meaning} >= {least}") for least in range(1, high + 1))


def _escaped(text: str) -> str:
    """Escapes keep users' text on its line, and the file in ASCII."""
    return text.encode("unicode_escape").decode()
