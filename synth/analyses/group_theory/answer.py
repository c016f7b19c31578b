"""A deduction's or a conflict's answer, from a search or from stored evidence."""

from collections.abc import Mapping, Sequence

from synth.analyses.evidence import EVIDENCE, Stored, table_file
from synth.analyses.records import ConflictAnswer, DeductionAnswer
from synth.formats.shapes import Shape, validate
from synth.kernel.analyses.group_theory import (
    MAX_GUESSES,
    POINTS,
    Fact,
    Grouping,
    Guess,
    Knowledge,
    Question,
    check_conflict,
    check_possible,
)
from synth.kernel.errors import InputError, Rejected
from synth.prose.analyses import fact_text, guess_row


class _Groupings(Shape):
    """A grouping lists each player's personal group first. A conflict cites facts by number."""

    format: int
    kind: str
    groupings: list[dict[str, list[str]]]
    conflict: list[int] | None = None


def deduction_answer(
    knowledge: Knowledge, possible: Mapping[Question, list[int | str]], evidence: Mapping[str, bytes]
) -> DeductionAnswer:
    certain = [Guess(question, answers[0]) for question, answers in possible.items() if len(answers) == 1]
    certain.sort(key=lambda guess: -_points([guess]))
    left = MAX_GUESSES - len(knowledge.guesses)
    made = [guess for guess in certain if guess in knowledge.guesses]
    to_make = [guess for guess in certain if guess not in made][:left]
    rows = tuple(guess_row(question, answers, made, to_make) for question, answers in possible.items())
    return DeductionAnswer(
        sizes={about: answers for (kind, about), answers in possible.items() if kind == "size"},
        personal={about: answers for (kind, about), answers in possible.items() if kind == "personal"},
        certain=tuple(_entry(it) | {"points": _points([it]), "made": it in made} for it in made + to_make),
        points=_points(made + to_make),
        new_points=_points(to_make),
        guesses_left=left,
        rows=rows,
        files={"possible.csv": table_file([("guess", "possible", "status"), *rows]), **evidence},
    )


def conflict_answer(facts: Sequence[Fact], evidence: Mapping[str, bytes]) -> ConflictAnswer:
    texts = tuple(map(fact_text, facts))
    return ConflictAnswer(
        conflict=texts, files={"conflict.csv": table_file(zip(("fact", *texts))), **evidence}
    )


def confirm(knowledge: Knowledge, stored: Stored) -> DeductionAnswer | ConflictAnswer:
    try:
        evidence = validate(_Groupings, dict(stored.content), EVIDENCE)
    except InputError as invalid:
        raise Rejected(str(invalid)) from None
    groupings = [
        Grouping({p: it[0] for p, it in each.items() if it}, {p: frozenset(it[1:]) for p, it in each.items()})
        for each in evidence.groupings
    ]
    if evidence.conflict is None:
        proofs = {q: proof for n, q in enumerate(knowledge.questions, 1) if (proof := stored.certificate(n))}
        return deduction_answer(knowledge, check_possible(knowledge, groupings, proofs), {})
    proof = stored.certificate("conflict")
    if proof is None or not all(1 <= number <= len(knowledge.facts) for number in evidence.conflict):
        raise Rejected("The conflict has no proof, or cites a fact that this file lacks.")
    facts = tuple(knowledge.facts[number - 1] for number in evidence.conflict)
    check_conflict(knowledge, facts, groupings, proof)
    return conflict_answer(facts, {})


def _points(guesses: Sequence[Guess]) -> int:
    return sum(POINTS[guess.question.kind] for guess in guesses)


def _entry(guess: Guess) -> dict[str, int | str]:
    """As a file would list it."""
    (kind, about), answer = guess
    return {"group": about, "size": answer} if kind == "size" else {"player": about, "group": answer}
