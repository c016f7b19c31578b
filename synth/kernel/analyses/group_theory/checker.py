"""An answer is possible if the rules accept a grouping that has it, and ruled out if a proof holds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from synth.kernel.analyses.claims import check_claim
from synth.kernel.analyses.group_theory.model import RECIPE, GroupModel
from synth.kernel.analyses.group_theory.rules import Fact, Grouping, Knowledge, Question
from synth.kernel.certificate import Certificate
from synth.kernel.errors import Rejected


def check_possible(
    knowledge: Knowledge, groupings: Sequence[Grouping], proofs: Mapping[Question, Certificate]
) -> dict[Question, list[int | str]]:
    """Each question's possible answers, and no others. Raises Rejected."""
    if not groupings or not all(map(knowledge.allows, groupings)):
        raise Rejected("The groupings given as examples do not all fit the rules and the facts.")
    groups, possible = GroupModel(knowledge), knowledge.shown_by(groupings)
    for question, answers in possible.items():
        if set(answers) != set(knowledge.answers(question)):
            if question not in proofs:
                raise Rejected(
                    f"No proof rules out the other values for the {question.kind} guess on {question.about}."
                )
            check_claim(groups.other_than(question, answers), RECIPE, proofs[question])
    return possible


def check_conflict(
    knowledge: Knowledge, facts: tuple[Fact, ...], groupings: Sequence[Grouping], proof: Certificate
) -> None:
    """Raises Rejected unless the facts cannot all hold, though they can with any one left out."""
    check_claim(GroupModel(replace(knowledge, facts=facts)).model, RECIPE, proof)
    for fact in facts:
        others = replace(knowledge, facts=tuple(other for other in facts if other != fact))
        if not any(map(others.allows, groupings)):
            number = knowledge.facts.index(fact) + 1
            raise Rejected(f"No grouping shows that the conflict needs this fact: number {number}.")
