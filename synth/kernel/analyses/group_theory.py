"""Group Theory: its rules, written plainly, and the model of the groupings that fit a player's knowledge.

An answer is possible if the rules accept a grouping that has it, and ruled out if a proof on the model holds.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from synth.kernel.certificate import Certificate, check_proof
from synth.kernel.errors import Rejected
from synth.kernel.model import Linear, Model, require_recipe, requiring, total

SOCIAL_GROUPS = 3
MAX_GUESSES = 20
CHECKPOINTS = (3, 7, 12, 18)
POINTS = {"size": 6, "personal": 2}
RECIPE = {"name": "group-theory", "version": 1}


class Question(NamedTuple):
    """The size of the group with some letter, or the letter of some player's personal group."""

    kind: Literal["size", "personal"]
    about: str


class Guess(NamedTuple):
    question: Question
    answer: int | str


@dataclass(frozen=True)
class Grouping:
    """Who is in which group."""

    personal: Mapping[str, str]
    social: Mapping[str, frozenset[str]]

    @cached_property
    def sizes(self) -> Counter[str]:
        return Counter([*self.personal.values(), *(each for three in self.social.values() for each in three)])

    def answer(self, question: Question) -> int | str:
        return self.sizes[question.about] if question.kind == "size" else self.personal[question.about]


@dataclass(frozen=True)
class Membership:
    """`relation` is the key under which the file lists the letter."""

    player: str
    relation: Literal["groups", "not_in", "social", "personal"]
    letter: str

    def holds(self, grouping: Grouping) -> bool:
        personal = grouping.personal[self.player] == self.letter
        social = self.letter in grouping.social[self.player]
        member = personal or social
        return {"groups": member, "not_in": not member, "social": social, "personal": personal}[self.relation]


@dataclass(frozen=True)
class Checkpoint:
    """`guesses` are those since the last checkpoint, up to guess number `after`."""

    after: int
    guesses: tuple[Guess, ...]
    wrong: int

    def holds(self, grouping: Grouping) -> bool:
        return sum(grouping.answer(question) != answer for question, answer in self.guesses) == self.wrong


Fact: TypeAlias = Membership | Checkpoint


@dataclass(frozen=True)
class Knowledge:
    """What one player knows. `groups` are their own, and `guesses` those that they have made."""

    players: tuple[str, ...]
    letters: tuple[str, ...]
    groups: tuple[str, ...]
    facts: tuple[Fact, ...]
    guesses: tuple[Guess, ...]

    @property
    def questions(self) -> list[Question]:
        sizes = [Question("size", letter) for letter in self.groups]
        return sizes + [Question("personal", player) for player in self.players]

    def answers(self, question: Question) -> Iterable[int | str]:
        return range(1, len(self.players) + 1) if question.kind == "size" else self.letters

    def shown_by(self, groupings: Sequence[Grouping]) -> dict[Question, list[int | str]]:
        shown = {question: {each.answer(question) for each in groupings} for question in self.questions}
        return {q: [answer for answer in self.answers(q) if answer in shown[q]] for q in self.questions}

    def allows(self, grouping: Grouping) -> bool:
        sizes = grouping.sizes
        return (
            grouping.personal.keys() == grouping.social.keys() == set(self.players)
            and sizes.keys() == set(self.letters)
            and all(sizes[letter] == 1 for letter in grouping.personal.values())
            and all(len(letters) == SOCIAL_GROUPS for letters in grouping.social.values())
            and all(sizes[letter] > 1 for letters in grouping.social.values() for letter in letters)
            and all(fact.holds(grouping) for fact in self.facts)
        )


class GroupModel:
    """`personal[p, g]` and `social[p, g]`: g is such a group of p's. `reaches[g, n]`: g has n or more."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.model = model = Model()
        players, letters = knowledge.players, knowledge.letters
        self.personal = {(p, g): model.integer(("personal", p, g), 1) for p in players for g in letters}
        self.social = {(p, g): model.integer(("social", p, g), 1) for p in players for g in letters}
        self.is_social = {g: model.integer(("is_social", g), 1) for g in letters}
        self.reaches: dict[tuple[str, int], Linear] = {}
        for p in players:
            model.equal(total(self.personal[p, g] for g in letters), 1)
            model.equal(total(self.social[p, g] for g in letters), SOCIAL_GROUPS)
        for g, is_social in self.is_social.items():
            model.equal(total(self.personal[p, g] for p in players), 1 - is_social)
            model.at_most(2 * is_social, total(self.social[p, g] for p in players))
            for p in players:
                model.at_most(self.social[p, g], is_social)
        for g in knowledge.groups:
            self._count_members(g)
        for fact in knowledge.facts:
            self._require(fact)

    def right(self, guess: Guess) -> Linear:
        """1 if the guess is right, else 0."""
        (_, about), answer = guess
        if isinstance(answer, str):
            return self.personal[about, answer]
        if not 1 <= answer <= len(self.knowledge.players):
            return Linear()
        return self.reaches[about, answer] - self.reaches[about, answer + 1]

    def other_than(self, question: Question, answers: Sequence[int | str]) -> Model:
        """The model of the groupings in which the question has none of these answers."""
        others = (Guess(question, each) for each in self.knowledge.answers(question) if each not in answers)
        return requiring(self.model, total(map(self.right, others)), 1)

    def _count_members(self, g: str) -> None:
        players, reaches = self.knowledge.players, self.reaches
        reaches[g, 1], reaches[g, 2] = Linear(constant=1), self.is_social[g]
        for n in range(3, len(players) + 1):
            reaches[g, n] = self.model.integer(("reaches", g, n), 1)
            self.model.at_most(reaches[g, n], reaches[g, n - 1])
        reaches[g, len(players) + 1] = Linear()
        size_if_social = self.is_social[g] + total(reaches[g, n] for n in range(2, len(players) + 1))
        self.model.equal(total(self.social[p, g] for p in players), size_if_social)

    def _require(self, fact: Fact) -> None:
        if isinstance(fact, Checkpoint):
            # Any count past the number of guesses is as false as the first such.
            self.model.equal(
                total(1 - self.right(g) for g in fact.guesses), min(fact.wrong, len(fact.guesses) + 1)
            )
            return
        personal, social = self.personal[fact.player, fact.letter], self.social[fact.player, fact.letter]
        if fact.relation == "not_in":
            self.model.at_most(personal + social, 0)
        else:
            self.model.at_most(
                1, {"groups": personal + social, "social": social, "personal": personal}[fact.relation]
            )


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
            require_recipe(proofs[question].recipe, RECIPE)
            check_proof(groups.other_than(question, answers), proofs[question])
    return possible


def check_conflict(
    knowledge: Knowledge, facts: tuple[Fact, ...], groupings: Sequence[Grouping], proof: Certificate
) -> None:
    """Raises Rejected unless the facts cannot all hold, though they can with any one left out."""
    require_recipe(proof.recipe, RECIPE)
    check_proof(GroupModel(replace(knowledge, facts=facts)).model, proof)
    for fact in facts:
        others = replace(knowledge, facts=tuple(other for other in facts if other != fact))
        if not any(map(others.allows, groupings)):
            number = knowledge.facts.index(fact) + 1
            raise Rejected(f"No grouping shows that the conflict needs this fact: number {number}.")
