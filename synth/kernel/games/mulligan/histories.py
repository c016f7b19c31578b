"""The counting model of the Mulligan game. docs/soundness.md proves it sound.

Variables, for a listener, Bob's plays, and a past of the Master's:

    R[listener, bob_so_far, past, j]     histories with j Mulligans left in which the Slave now plays Red
    B[listener, bob_so_far, past, j]     the same for Black
    send[group, bob_plays, picks]        how many of a group of Bob's cards the Master answers with picks
    guess[listener, bob_plays, past, c]  1 if a finished history guesses the case c
    own[listener, bob_plays, past, g]    how many guess the own case of a card in Bob's group g
    released[table, situation]           1 if a row of `near` may be departed from
    choice[table, seen..., move]         1 if a table that ignores columns makes that move on seeing that much
    word[listener, plays]                how many of a listener's cases have the Slave make those plays

The past `*` counts all the histories that no row names. With every history named this is the plain model.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Set
from itertools import product
from math import comb
from operator import ne
from typing import Any, NamedTuple, TypeAlias

from synth.kernel.games.mulligan.moves import COLUMNS, Moves
from synth.kernel.games.mulligan.reductions import BobGroup, Listener, PickGroup, ReducedDeck
from synth.kernel.games.mulligan.setting import COLOURS, OTHER_COLOUR, Case, Setting, sequences
from synth.kernel.model import Formulation, Linear, Model, total

UNNAMED = "*"
# For each past, and each number of Mulligans left, the terms that add up to the histories alive.
Alive: TypeAlias = dict[str, dict[int, list[Linear]]]
History: TypeAlias = tuple[str, str, str]
# Pairs of a kind of table, such as "slave_play", and a column that it ignores.
Hidden: TypeAlias = Set[tuple[str, str]]


class Guesses(NamedTuple):
    """What the finished histories of one past guess."""

    shared: dict[Case, Linear]
    own: dict[BobGroup, Linear]

    def covering(self, group: BobGroup) -> Linear:
        shared, size = self.shared, len(group.cards)
        terms = {at: size for case in group.shared if case in shared for at in shared[case].terms}
        return Linear(terms | self.own[group].terms if group in self.own else terms)


class CountingModel(Formulation):
    """Rows of `given` bind, and all but `within` rows of `near`. Rows need a deck that is not reduced.

    With `by_words`, the Slave plays one word for each case.
    """

    def __init__(
        self,
        setting: Setting,
        deck: ReducedDeck,
        given: Moves,
        near: Moves,
        within: int,
        named: Iterable[History],
        hidden: Hidden = frozenset(),
        by_words: bool = False,
    ) -> None:
        self.setting, self.deck, self.given, self.near, self.hidden = setting, deck, given, near, hidden
        self.model = Model()
        self.send: dict[tuple[BobGroup, str, PickGroup], Linear] = {}
        self.splits: dict[tuple[Listener, str, str], dict[str, dict[int, Linear]]] = {}
        self.guesses: dict[tuple[Listener, str], dict[str, Guesses]] = {}
        self.choices: dict[tuple[Hashable, ...], dict[Any, Linear]] = {}
        self.words: dict[Listener, dict[str, Linear]] = {}
        self.named = {
            (told, bob[:length], master[:length])
            for told, bob, master in (*named, *_named_by(given, near))
            for length in range(len(bob) + 1)
        }
        self._bob_cards = sum(len(group.cards) for group in deck.bob_groups)
        self._shared = list(dict.fromkeys(case for group in deck.bob_groups for case in group.shared))
        self._restricted = {table for table, _ in hidden}
        self._released: list[Linear] = []

        self._pick_cards()
        for listener in deck.listeners:
            picks = [group for group in deck.pick_groups if listener in group.listeners]
            for bob, alive in (self._play_words if by_words else self._play_rounds)(listener).items():
                guesses = {past: self._guess(listener, bob, past, levels) for past, levels in alive.items()}
                self.guesses[listener, bob] = guesses
                self._cover(listener, bob, picks, guesses)
        self.model.at_most(total(self._released), within)

    def past_after(self, listener: Listener, bob: str, master: str) -> str:
        return master if (listener.cases[0].name, bob, master) in self.named else UNNAMED

    def seen(self, table: str, situation: tuple[Any, ...]) -> tuple[Hashable, ...]:
        """What a table goes by there. The Slave always knows the round."""
        pairs = zip(COLUMNS[table], situation, strict=True)
        seen = [value for column, value in pairs if (table, column) not in self.hidden]
        return (table, *seen, len(situation[1])) if table == "slave_play" else (table, *seen)

    def _pick_cards(self) -> None:
        """The Master answers every choice of Bob's."""
        model = self.model
        for bob in sequences(self.setting.rounds):
            for group in self.deck.bob_groups:
                sends = {
                    picks: model.integer(("send", group.label, bob, picks.label), len(group.cards))
                    for picks in self.deck.pick_groups
                }
                self.send.update({(group, bob, picks): sent for picks, sent in sends.items()})
                model.at_most(len(group.cards), total(sends.values()), demand=True)
                for card, slack in self._with_choices("master_card", (group.cards[0], bob)):
                    model.at_most(total(sent for p, sent in sends.items() if p.cards[0] != card), slack)

    def _play_rounds(self, listener: Listener) -> dict[str, Alive]:
        start = {listener.mulligans: [Linear(constant=len(listener.cases))]}
        frontier: dict[str, Alive] = {"": {self.past_after(listener, "", ""): start}}
        for _ in range(self.setting.rounds):
            following: dict[str, Alive] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
            for bob, alive in frontier.items():
                for past, levels in alive.items():
                    split = self.splits[listener, bob, past] = self._split(listener, bob, past, levels)
                    for play in COLOURS:
                        after = following[bob + play]
                        matched = after[self.past_after(listener, bob + play, past + play)]
                        missed = after[self.past_after(listener, bob + play, past + OTHER_COLOUR[play])]
                        for left in split[play]:
                            right, wrong = split[play][left], split[OTHER_COLOUR[play]][left]
                            matched[left].append(right)
                            if left > 0:
                                matched[left - 1].append(wrong)
                                missed[left - 1] += [right, wrong]
            frontier = following
        return frontier

    def _play_words(self, listener: Listener) -> dict[str, Alive]:
        """Where the word misses, the Master may play either colour. Elsewhere he pays to miss."""
        rounds, size = self.setting.rounds, len(listener.cases)
        words = {word: self.model.integer(("word", listener.label, word), size) for word in sequences(rounds)}
        self.words[listener] = words
        self.model.equal(total(words.values()), size)
        finished: dict[str, Alive] = {bob: {UNNAMED: defaultdict(list)} for bob in words}
        for bob, word in product(words, words):
            wrong = sum(map(ne, word, bob))
            for paid in range(min(listener.mulligans, rounds) - wrong + 1):
                ways = comb(rounds - wrong, paid) << wrong
                finished[bob][UNNAMED][listener.mulligans - wrong - paid].append(words[word] * ways)
        return finished

    def _split(
        self, listener: Listener, bob: str, past: str, levels: dict[int, list[Linear]]
    ) -> dict[str, dict[int, Linear]]:
        """Each history that is still in use plays one colour."""
        model = self.model
        split: dict[str, dict[int, Linear]] = {colour: {} for colour in COLOURS}
        choices_ahead = self._bob_cards << (self.setting.rounds - len(bob))
        for left in sorted(levels, reverse=True):
            misses = listener.mulligans - left
            most = len(listener.cases) * comb(len(bob), misses) << misses if past == UNNAMED else 1
            for colour in COLOURS:
                name = (colour, listener.label, bob, past, left)
                split[colour][left] = model.integer(name, min(most, choices_ahead))
            model.at_most(split["R"][left] + split["B"][left], total(levels[left]))
        situation = listener.cases[0].name, bob, past
        for play, slack in self._rows("slave_play", situation):
            model.at_most(total(split[OTHER_COLOUR[play]].values()), slack)
        # A colour that is not chosen is played by none of the histories that a past counts.
        for colour, choice in self._choice("slave_play", situation).items():
            for count in split[colour].values():
                model.at_most(count, choice * model.highest(count))
        return split

    def _guess(self, listener: Listener, bob: str, past: str, levels: dict[int, list[Linear]]) -> Guesses:
        """Each finished history makes one guess, which it can afford."""
        model, richest = self.model, max(levels, default=-1)
        shared = {
            case: model.integer(("guess", listener.label, bob, past, case.name), 1)
            for case in self._shared
            if case.cost <= richest
        }
        own = {
            group: model.integer(("own", listener.label, bob, past, group.label), len(group.cards))
            for group in self.deck.bob_groups
            if group.own and group.own[0].cost <= richest
        }
        priced = [(case.cost, made) for case, made in shared.items()]
        priced += [(group.own[0].cost, made) for group, made in own.items()]
        for cost in sorted({price for price, _ in priced}):
            model.at_most(
                total(made for price, made in priced if price >= cost),
                total(term for left, terms in levels.items() if left >= cost for term in terms),
            )
        for name, slack in self._with_choices("slave_guess", (listener.cases[0].name, bob, past)):
            model.at_most(total(made for case, made in shared.items() if case.name != name), slack)
        return Guesses(shared, own)

    def _cover(
        self, listener: Listener, bob: str, picks: list[PickGroup], guesses: dict[str, Guesses]
    ) -> None:
        """Each card of Bob's that may come to this listener is guessed by some history."""
        agreements = []
        for group in self.deck.bob_groups:
            arriving = Linear({at: 1 for pick in picks for at in self.send[group, bob, pick].terms})
            covers = {at: -n for made in guesses.values() for at, n in made.covering(group).terms.items()}
            self.model.limit(arriving.terms | covers, 0)
            if not (self.given.master_plays or self.near.master_plays or "master_plays" in self._restricted):
                continue
            situation = group.cards[0], bob, listener.cases[0].name
            rows = list(self._rows("master_plays", situation))
            for plays, slack in self._with_choices("master_plays", situation, rows):
                covered = guesses[plays].covering(group) if plays in guesses else 0
                self.model.at_most(arriving, slack + covered)
            if choice := self._choice("master_plays", situation):
                agreements += [(arriving, slack + choice.get(plays, 0)) for plays, slack in rows]
        # Two histories may both carry a card, so a row and a choice must be told to agree.
        for arriving, agreed in agreements:
            self.model.at_most(arriving, agreed)

    def _rows(self, table: str, situation: tuple[Hashable, ...]) -> Iterator[tuple[Any, Linear]]:
        """The moves that rows ask for here, each with a 0/1 amount by which it may be broken."""
        if situation in (rows := getattr(self.given, table)):
            yield rows[situation], Linear()
        if situation in (rows := getattr(self.near, table)):
            self._released.append(self.model.integer(("released", table, *situation), 1))
            yield rows[situation], self._released[-1]

    def _with_choices(
        self, table: str, situation: tuple[Hashable, ...], rows: list[tuple[Any, Linear]] | None = None
    ) -> Iterator[tuple[Any, Linear]]:
        """A choice is a row too, which binds if it is made."""
        yield from self._rows(table, situation) if rows is None else rows
        yield from ((move, 1 - made) for move, made in self._choice(table, situation).items())

    def _choice(self, table: str, situation: tuple[Any, ...]) -> dict[Any, Linear]:
        """A 0/1 variable for each move, if the table ignores a column."""
        if table not in self._restricted:
            return {}
        if (seen := self.seen(table, situation)) not in self.choices:
            moves = self.setting.moves(table)
            self.choices[seen] = {move: self.model.integer(("choice", *seen, move), 1) for move in moves}
            self.model.equal(total(self.choices[seen].values()), 1)
        return self.choices[seen]


def _named_by(*tables: Moves) -> Iterator[History]:
    for moves in tables:
        yield from (*moves.slave_play, *moves.slave_guess)
        yield from ((told, bob, plays) for (_, bob, told), plays in moves.master_plays.items())
