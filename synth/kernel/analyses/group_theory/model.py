"""The groupings that fit a player's knowledge, as a constraint model. Certificates rest on it."""

from collections.abc import Sequence

from synth.kernel.analyses.claims import requiring
from synth.kernel.analyses.group_theory.rules import (
    SOCIAL_GROUPS,
    Checkpoint,
    Fact,
    Guess,
    Knowledge,
    Question,
)
from synth.kernel.model import Linear, Model, total

RECIPE = {"name": "group-theory", "version": 1}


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
