"""The decks of one size: partitions, which are listed one by one, or any cases, which are tried in groups."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import Any

from synth.kernel.game import Verdict
from synth.kernel.games.mulligan.cover import Group, group_name, images, relaxed_spec
from synth.prose.studies import EASIER_GAME
from synth.studies.design.brief import Brief
from synth.studies.design.decks import Candidate, case_counts, deck_name
from synth.studies.design.groups import decks_left, groups_left
from synth.studies.findings import DeckSize
from synth.studies.instances import Outcome

FIRST_BUDGET, GROWTH = 3.0, 4
BATCH = 200


class Size(ABC):
    """`budget` is how long each game gets on the next pass, and `winner` names a deck that wins."""

    folder: str

    def __init__(self, brief: Brief, cards: int) -> None:
        self.brief, self.cards, self.budget = brief, cards, FIRST_BUDGET
        self.outcomes, self.winner = dict[str, Outcome](), ""

    def enter(self, name: str, outcome: Outcome) -> None:
        self.outcomes[name] = outcome
        if outcome.verdict == Verdict.STRATEGY:
            self.winner = name

    def having(self, verdict: Verdict) -> list[str]:
        return [name for name, outcome in self.outcomes.items() if outcome.verdict == verdict]

    def worth_trying(self, name: str) -> bool:
        return name not in self.outcomes or self.outcomes[name].timed_out

    @abstractmethod
    def names(self) -> list[str]:
        """The rows of its index."""

    @abstractmethod
    def spec(self, name: str) -> dict[str, Any]: ...

    @abstractmethod
    def left(self) -> int:
        """How many decks are not ruled out."""

    @abstractmethod
    def work(self) -> int:
        """How many decks another pass would be for."""

    @abstractmethod
    def batches(self) -> Iterator[tuple[Sequence[str], float]]:
        """One pass: games by name, and the seconds for each. Enter a batch before taking the next."""

    @abstractmethod
    def tally(self) -> DeckSize: ...


class Partitions(Size):
    folder = "decks"

    def __init__(self, brief: Brief, cards: int, decks: set[Candidate]) -> None:
        super().__init__(brief, cards)
        first, *others = brief.by_need

        def promise(deck: Candidate) -> tuple[list[int], Candidate]:
            # A tier with few Mulligans needs many cases, and the others need few.
            cases = case_counts(deck)
            return [-cases[first], *(cases[tier] for tier in others)], deck

        self.decks = {deck_name(deck): deck for deck in sorted(decks, key=promise)}

    def names(self) -> list[str]:
        return list(self.decks)

    def spec(self, name: str) -> dict[str, Any]:
        return self.brief.document(self.decks[name])

    def left(self) -> int:
        return len(self.decks) - len(self.having(Verdict.IMPOSSIBLE))

    def work(self) -> int:
        return sum(map(self.worth_trying, self.decks))

    def batches(self) -> Iterator[tuple[Sequence[str], float]]:
        yield list(filter(self.worth_trying, self.decks)), self.budget

    def tally(self) -> DeckSize:
        unsettled = tuple(name for name in self.decks if not self.outcomes.get(name, Outcome()).settled)
        decks = len(self.decks)
        return DeckSize(
            self.cards, decks, decks - self.left(), tuple(self.having(Verdict.STRATEGY)), unsettled
        )


class Cover(Size):
    """Groups that define one tier come first, and single decks last. `ruled_out` has every renaming."""

    folder = "groups"

    def __init__(self, brief: Brief, cards: int) -> None:
        super().__init__(brief, cards)
        self.tiers, self.groups, self.ruled_out = len(brief.tiers), dict[str, Group](), set[Group]()

    def enter(self, name: str, outcome: Outcome) -> None:
        if outcome.verdict == Verdict.IMPOSSIBLE:
            self.ruled_out |= images([self.groups[name]], self.cards)
        if outcome.verdict == Verdict.STRATEGY and None in self.groups[name]:
            outcome = Outcome(reason=EASIER_GAME)
        super().enter(name, outcome)

    def names(self) -> list[str]:
        return sorted(self.outcomes)

    def spec(self, name: str) -> dict[str, Any]:
        return relaxed_spec(self.brief.rules, self.cards, self.groups[name])

    def left(self) -> int:
        return decks_left(self.cards, self.tiers, self.ruled_out)

    def work(self) -> int:
        """None, unless it was never tried, or a group that ran out of time holds a deck not yet ruled out."""
        late = images((self.groups[name] for name in self.outcomes if self.worth_trying(name)), self.cards)
        left = self.left()
        return left * (not self.outcomes or decks_left(self.cards, self.tiers, self.ruled_out | late) < left)

    def batches(self) -> Iterator[tuple[Sequence[str], float]]:
        for defined in range(1, self.tiers + 1):
            for fixed in combinations(self.brief.by_need, defined):
                listed = groups_left(self.cards, self.tiers, fixed, frozenset(self.ruled_out))
                fresh, late = filter(self.worth_trying, map(self.named, listed)), list[str]()
                while batch := list(islice(fresh, BATCH)):
                    yield batch, self.budget
                    late += filter(self.worth_trying, batch)
                # More time for a few groups is cheaper than a first try at each of their decks.
                seconds = self.budget * GROWTH
                while late and seconds * len(late) < self.budget * self.left():
                    yield late, seconds
                    late, seconds = list(filter(self.worth_trying, late)), seconds * GROWTH

    def tally(self) -> DeckSize:
        winning = self.having(Verdict.STRATEGY)
        settled = self.ruled_out | images(map(self.groups.__getitem__, winning), self.cards)
        decks = decks_left(self.cards, self.tiers, set())
        unsettled = map(group_name, groups_left(self.cards, self.tiers, self.brief.by_need[:1], settled))
        return DeckSize(self.cards, decks, decks - self.left(), tuple(winning), tuple(unsettled))

    def named(self, group: Group) -> str:
        self.groups[name := group_name(group)] = group
        return name
