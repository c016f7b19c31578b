"""The rules of Group Theory, written plainly. Every grouping that a solver offers is judged here."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

SOCIAL_GROUPS = 3
MAX_GUESSES = 20
CHECKPOINTS = (3, 7, 12, 18)
POINTS = {"size": 6, "personal": 2}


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
