"""The decks of one size: partitions, which are listed one by one, or any cases, which are tried in groups."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice
from typing import Any

from synth.formats.records import Verdict
from synth.formats.studies import DECKS, GROUPS
from synth.kernel.games.mulligan.cover import Group, group_name, images, relaxed_spec
from synth.prose.studies import EASIER_GAME
from synth.studies.design.brief import Brief
from synth.studies.design.decks import Candidate, deck_name
from synth.studies.design.groups import decks_left, group_named, groups_left
from synth.studies.findings import DeckSize
from synth.studies.instances import Outcome

FIRST_BUDGET, GROWTH = 3.0, 4
BATCH = 200


class Size:
    """Partitions. `outcomes` are the rows of the index, and `budget` is a game's seconds on the next pass."""

    folder = DECKS

    def __init__(self, brief: Brief, cards: int, decks: Iterable[Candidate] = ()) -> None:
        self.brief, self.cards, self.budget, self.winner = brief, cards, FIRST_BUDGET, ""
        self.decks = {deck_name(deck): deck for deck in sorted(decks, key=brief.promise)}
        self.outcomes = dict.fromkeys(self.decks, Outcome(timed_out=True))

    def enter(self, name: str, outcome: Outcome) -> None:
        self.outcomes[name] = outcome
        if outcome.verdict == Verdict.STRATEGY:
            self.winner = name

    def having(self, verdict: Verdict) -> tuple[str, ...]:
        return tuple(name for name, outcome in self.outcomes.items() if outcome.verdict == verdict)

    def worth_trying(self, name: str) -> bool:
        return name not in self.outcomes or self.outcomes[name].timed_out

    def spec(self, name: str) -> dict[str, Any]:
        return self.brief.document(self.decks[name])

    def left(self) -> int:
        """How many decks are not ruled out."""
        return len(self.decks) - len(self.having(Verdict.IMPOSSIBLE))

    def work(self) -> int:
        """How many decks another pass would be for."""
        return sum(map(self.worth_trying, self.decks))

    def batches(self) -> Iterator[tuple[Sequence[str], float]]:
        """One pass: games by name, and the seconds for each. Enter a batch before taking the next."""
        yield list(filter(self.worth_trying, self.decks)), self.budget

    def tally(self) -> DeckSize:
        decks, unsettled = len(self.decks), tuple(it for it in self.decks if not self.outcomes[it].settled)
        return DeckSize(self.cards, decks, decks - self.left(), self.having(Verdict.STRATEGY), unsettled)


class Cover(Size):
    """Groups that define one tier come first, and single decks last. `ruled_out` has every renaming."""

    folder = GROUPS

    def __init__(self, brief: Brief, cards: int) -> None:
        super().__init__(brief, cards)
        self.tiers, self.ruled_out = len(brief.tiers), set[Group]()

    def group(self, name: str) -> Group:
        return group_named(name, self.cards, self.tiers)

    def enter(self, name: str, outcome: Outcome) -> None:
        if outcome.verdict == Verdict.IMPOSSIBLE:
            self.ruled_out |= images([self.group(name)], self.cards)
        easier = outcome.verdict == Verdict.STRATEGY and None in self.group(name)
        super().enter(name, Outcome(reason=EASIER_GAME, easier=True) if easier else outcome)

    def spec(self, name: str) -> dict[str, Any]:
        return relaxed_spec(self.brief.rules, self.cards, self.group(name))

    def left(self) -> int:
        return decks_left(self.cards, self.tiers, self.ruled_out)

    def work(self) -> int:
        """None, unless it was never tried, or a group that ran out of time holds a deck not yet ruled out."""
        late, left = self._besides(filter(self.worth_trying, self.outcomes)), self.left()
        return left * (not self.outcomes or decks_left(self.cards, self.tiers, late) < left)

    def batches(self) -> Iterator[tuple[Sequence[str], float]]:
        for defined in range(1, self.tiers + 1):
            for fixed in combinations(self.brief.by_need, defined):
                listed = groups_left(self.cards, self.tiers, fixed, frozenset(self.ruled_out))
                fresh, late = filter(self.worth_trying, map(group_name, listed)), list[str]()
                while batch := list(islice(fresh, BATCH)):
                    yield batch, self.budget
                    late += filter(self.worth_trying, batch)
                # More time for a few groups is cheaper than a first try at each of their decks.
                seconds = self.budget * GROWTH
                while late and seconds * len(late) < self.budget * self.left():
                    yield late, seconds
                    late, seconds = list(filter(self.worth_trying, late)), seconds * GROWTH

    def tally(self) -> DeckSize:
        decks, winning = decks_left(self.cards, self.tiers, set()), self.having(Verdict.STRATEGY)
        unsettled = groups_left(self.cards, self.tiers, self.brief.by_need[:1], self._besides(winning))
        return DeckSize(self.cards, decks, decks - self.left(), winning, tuple(map(group_name, unsettled)))

    def _besides(self, names: Iterable[str]) -> set[Group]:
        return self.ruled_out | images(map(self.group, names), self.cards)
