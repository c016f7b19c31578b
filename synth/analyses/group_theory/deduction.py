"""What follows from a player's knowledge.

An answer is possible if the rules accept a grouping that has it, and ruled out if a checker accepts a proof.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from synth.analyses.group_theory.model import GroupModel
from synth.analyses.group_theory.rules import (
    MAX_GUESSES,
    POINTS,
    Checkpoint,
    Fact,
    Grouping,
    Guess,
    Knowledge,
    Question,
)
from synth.analyses.refuting import refuted_by_clauses, requiring
from synth.analyses.splitting import refuted_by_cases
from synth.core.errors import Undecided
from synth.core.model import Linear, total
from synth.solvers import cpsat
from synth.solvers.answers import GaveUp, Solved

# A short try of each kind of proof, then a long one: (cases, conflicts).
EFFORTS = ((20, 3_000), (3_000, 100_000))
# The models are small and solved many times over, so preparing them costs more than it saves.
TUNING = "symmetry_level: 0 cp_model_probing_level: 0 cp_model_presolve: false linearization_level: 2"


@dataclass(frozen=True)
class Deduction:
    """`to_make` are the certain guesses not yet made, as many as are left, the most valuable first.

    `unproved` are the questions for which only the solver's word rules out the other answers.
    """

    possible: dict[Question, list[int | str]]
    made: list[Guess]
    to_make: list[Guess]
    unproved: list[Question]


@dataclass(frozen=True)
class Conflict:
    """Facts that cannot all hold, though they can with any one left out."""

    facts: tuple[Fact, ...]
    proved: bool


def points(guesses: Sequence[Guess]) -> int:
    return sum(POINTS[guess.question.kind] for guess in guesses)


def deduce(knowledge: Knowledge) -> Deduction | Conflict:
    groups = GroupModel(knowledge)
    first = _example(groups)
    if first is None:
        facts = _minimal_conflict(knowledge, (), knowledge.facts)
        return Conflict(facts, _ruled_out(GroupModel(replace(knowledge, facts=facts)), Linear(constant=1)))
    seen = _possible(groups, first)
    possible = {q: [a for a in knowledge.answers(q) if Guess(q, a) in seen] for q in knowledge.questions}
    unproved = [q for q in possible if not _ruled_out(groups, _other(groups, q, seen))]
    certain = [Guess(q, answers[0]) for q, answers in possible.items() if len(answers) == 1]
    certain = sorted(
        (guess for guess in certain if guess.question not in unproved), key=lambda g: -points([g])
    )
    new = [guess for guess in certain if guess not in knowledge.guesses]
    made = [guess for guess in certain if guess in knowledge.guesses]
    return Deduction(possible, made, new[: MAX_GUESSES - len(knowledge.guesses)], unproved)


def _example(groups: GroupModel, wanted: Linear | None = None) -> Grouping | None:
    """A grouping that fits, with `wanted` at 1 or more. None is the solver's word only."""
    answer = cpsat.solve(
        groups.model if wanted is None else requiring(groups.model, wanted, 1), tuning=TUNING
    )
    if isinstance(answer, GaveUp):
        raise Undecided(f"{answer.reason}.")
    if not isinstance(answer, Solved):
        return None
    grouping = groups.grouping(answer.values)
    if not groups.knowledge.allows(grouping):
        raise Undecided("The solver's grouping breaks the rules.")
    return grouping


def _other(groups: GroupModel, question: Question, seen: set[Guess]) -> Linear:
    """1 if the question has an answer not yet seen."""
    guesses = (Guess(question, answer) for answer in groups.knowledge.answers(question))
    return total(groups.right(guess) for guess in guesses if guess not in seen)


def _possible(groups: GroupModel, first: Grouping) -> set[Guess]:
    knowledge, seen = groups.knowledge, set[Guess]()

    def note(grouping: Grouping) -> None:
        seen.update(Guess(question, grouping.answer(question)) for question in knowledge.questions)

    def note_with_relatives(grouping: Grouping) -> None:
        note(grouping)
        for relative in filter(knowledge.allows, _relettered(grouping, seen)):
            note(relative)

    note_with_relatives(first)
    for question in knowledge.questions:
        while grouping := _example(groups, _other(groups, question, seen)):
            note_with_relatives(grouping)
    return seen


def _relettered(grouping: Grouping, seen: set[Guess]) -> Iterator[Grouping]:
    """Swapping two letters often shows a new answer, for far less than a solver's call."""
    for player, own in grouping.personal.items():
        for letter in grouping.sizes:
            if Guess(Question("personal", player), letter) not in seen:
                swap = {own: letter, letter: own}
                yield Grouping(
                    {p: swap.get(g, g) for p, g in grouping.personal.items()},
                    {p: frozenset(swap.get(g, g) for g in three) for p, three in grouping.social.items()},
                )


def _ruled_out(groups: GroupModel, wanted: Linear) -> bool:
    """Counting settles how many fit in the groups, and clauses settle chains of small steps."""
    model = requiring(groups.model, wanted, 1)
    checked = [fact for fact in groups.knowledge.facts if isinstance(fact, Checkpoint)]
    # With these settled the rest is a flow of players into groups, which a count always decides.
    pivotal = [
        *(groups.right(guess) for fact in checked for guess in fact.guesses),
        *groups.is_social.values(),
    ]
    preferred = [variable for each in (*pivotal, *groups.reaches.values()) for variable in each.terms]
    return any(
        refuted_by_cases(model, preferred, cases) or refuted_by_clauses(model, conflicts)
        for cases, conflicts in EFFORTS
    )


def _minimal_conflict(
    knowledge: Knowledge, kept: tuple[Fact, ...], facts: tuple[Fact, ...]
) -> tuple[Fact, ...]:
    """Junker's QuickXplain. `kept` can hold, but not along with all of `facts`."""

    def can_hold(more: tuple[Fact, ...]) -> bool:
        return _example(GroupModel(replace(knowledge, facts=kept + more))) is not None

    if len(facts) == 1:
        return facts
    early, late = facts[: len(facts) // 2], facts[len(facts) // 2 :]
    if not can_hold(early):
        return _minimal_conflict(knowledge, kept, early)
    late = _minimal_conflict(knowledge, kept + early, late)
    return _minimal_conflict(knowledge, kept + late, early) + late if can_hold(late) else late
