"""What follows from a player's knowledge: a grouping for each possible answer, and proofs for the rest."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from synth.analyses.evidence import evidence_file, proof_folder
from synth.analyses.group_theory.answer import conflict_answer, deduction_answer
from synth.analyses.records import ConflictAnswer, DeductionAnswer
from synth.analyses.refutation import settle
from synth.formats.certificates import certificate_files
from synth.kernel.analyses.group_theory import (
    RECIPE,
    Checkpoint,
    Grouping,
    GroupModel,
    Guess,
    Knowledge,
    Question,
)
from synth.kernel.certificate import Certificate
from synth.kernel.errors import Undecided
from synth.kernel.model import Model
from synth.solvers.engine import GaveUp


def deduce(knowledge: Knowledge) -> DeductionAnswer | ConflictAnswer:
    groups = GroupModel(knowledge)
    first = _example(groups, groups.model)
    if isinstance(first, Certificate):
        return _conflict(knowledge, first)
    examples: list[Grouping] = []
    seen, proofs = set[Guess](), dict[str, bytes]()

    def note(grouping: Grouping) -> None:
        for each in filter(knowledge.allows, _with_relatives(grouping, seen)):
            examples.append(each)
            seen.update(Guess(question, each.answer(question)) for question in knowledge.questions)

    note(first)
    for number, question in enumerate(knowledge.questions, 1):
        answers = list(knowledge.answers(question))
        while (shown := [answer for answer in answers if Guess(question, answer) in seen]) != answers:
            found = _example(groups, groups.other_than(question, shown))
            if isinstance(found, Certificate):
                proofs |= certificate_files(found, proof_folder(number))
                break
            note(found)
    return deduction_answer(knowledge, knowledge.shown_by(examples), _evidence(examples) | proofs)


def _example(groups: GroupModel, model: Model) -> Grouping | Certificate:
    """`model` is that of `groups`, or a stricter one."""
    knowledge, effort = groups.knowledge, 1
    # With these variables settled, the rest is a flow of players into groups, which a count decides.
    guessed = [
        groups.right(it) for fact in knowledge.facts if isinstance(fact, Checkpoint) for it in fact.guesses
    ]
    pivots = [v for it in (*guessed, *groups.is_social.values(), *groups.reaches.values()) for v in it.terms]
    while isinstance(answer := settle(model, pivots, effort), GaveUp):
        effort *= 4
    if isinstance(answer, Certificate):
        return replace(answer, recipe=RECIPE)
    social = [pair for pair, chosen in groups.social.items() if chosen.value(answer.values)]
    grouping = Grouping(
        dict(pair for pair, chosen in groups.personal.items() if chosen.value(answer.values)),
        {player: frozenset(g for p, g in social if p == player) for player in knowledge.players},
    )
    if not knowledge.allows(grouping):
        raise Undecided("The solver's grouping breaks the rules.")
    return grouping


def _with_relatives(grouping: Grouping, seen: set[Guess]) -> Iterator[Grouping]:
    """Swapping two letters often shows a new answer, for far less than a solver's call."""
    yield grouping
    for player, own in grouping.personal.items():
        for letter in grouping.sizes:
            if Guess(Question("personal", player), letter) not in seen:
                swap = {own: letter, letter: own}
                yield Grouping(
                    {p: swap.get(g, g) for p, g in grouping.personal.items()},
                    {p: frozenset(swap.get(g, g) for g in three) for p, three in grouping.social.items()},
                )


def _conflict(knowledge: Knowledge, proof: Certificate) -> ConflictAnswer:
    """Drops ever shorter runs of facts while the rest conflict. A grouping shows that a run must stay."""
    facts, size, examples = knowledge.facts, len(knowledge.facts), list[Grouping]()
    while size > 1:
        size = (size + 1) // 2
        for at in reversed(range(0, len(facts), size)):
            rest = replace(knowledge, facts=facts[:at] + facts[at + size :])
            if any(map(rest.allows, examples)):
                continue
            if isinstance(found := _example(groups := GroupModel(rest), groups.model), Certificate):
                facts, proof = rest.facts, found
            else:
                examples.append(found)
    needed = [each for each in examples if sum(not fact.holds(each) for fact in facts) == 1]
    evidence = _evidence(needed, conflict=[knowledge.facts.index(fact) + 1 for fact in facts])
    return conflict_answer(facts, evidence | certificate_files(proof, proof_folder("conflict")))


def _evidence(groupings: Iterable[Grouping], **more: object) -> dict[str, bytes]:
    letters = [{p: [own, *sorted(each.social[p])] for p, own in each.personal.items()} for each in groupings]
    return evidence_file("deduction", **more, groupings=letters)
