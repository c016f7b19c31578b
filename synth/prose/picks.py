"""The Master's picks as a few rules, where he treats rounds or colours alike."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from synth.families.mulligan.symmetric_picks import (
    Freedom,
    Orbits,
    Position,
    bases,
    card_words,
    finest_tier,
    first_cards,
    plain_rule,
    recoloured,
)
from synth.formats.document import Document, Grid, Paragraph, listed
from synth.kernel.cells import Cell, encode
from synth.kernel.games.mulligan.setting import Card, Setting
from synth.kernel.tables import Situation
from synth.prose.forms import Form

_PLAIN = {
    "plays": "the pick is Bob's plays",
    "card": "the pick is the word of Bob's card",
    "odd round": "change Bob's play in the round that differs from the other {} in the card's word",
}
_NUMBERS = dict(enumerate(["two", "three", "four", "five"], 2))


def symmetric_picks(
    setting: Setting, words: Mapping[str, str], *tables: Mapping[Situation, Cell]
) -> "SymmetricPicks | None":
    """The fewest rules found by a symmetry that all the tables share. `words` are the Slave's, by case."""
    named = card_words(setting, words)
    if not named or any(len(rows) < len(setting.bob_cards) << setting.rounds for rows in tables):
        return None
    found = [SymmetricPicks(setting, named, base, tables) for base in bases(setting, words)]
    true = [each for each in found if each.orbits.freedoms and all(map(each.states, tables))]
    return min(true, key=lambda each: len(each.orbits.rules), default=None)


class SymmetricPicks:
    """Words are read with the colours swapped in the rounds where `base` has R."""

    def __init__(
        self,
        setting: Setting,
        named: Mapping[Card, str],
        base: str,
        tables: Sequence[Mapping[Situation, Cell]],
    ) -> None:
        self.setting, self.base = setting, base
        self.named = {encode(card): recoloured(word, base) for card, word in named.items()}
        self.cards = first_cards(self.named)
        by_word = [{self.position(seen): self.named[pick] for seen, pick in rows.items()} for rows in tables]
        self.orbits = Orbits(setting.rounds, by_word)

    def position(self, situation: Situation) -> Position:
        *card, bob = situation
        return recoloured(bob, self.base), self.named[card[0]] if card else ""

    def states(self, rows: Mapping[Situation, Cell]) -> bool:
        """Whether the picks go by words alone, where cards share one."""
        by_word = {self.position(seen): self.cards[self.named[pick]] for seen, pick in rows.items()}
        return all(by_word[self.position(seen)] == pick for seen, pick in rows.items())

    def form(self) -> Form:
        """A rule for each orbit or, if those are many, a row of picks for each orbit of Bob's plays."""
        kinds = [each.kind for each in self.orbits.freedoms]
        whole = any(
            len(each.rounds) == self.setting.rounds for each in self.orbits.freedoms if each.kind == "reorder"
        )
        alike = ["all rounds"] * whole + ["both colours"] * ("swap" in kinds)
        first = "first " * (len(self.cards) < len(self.named))
        seen = "Bob's plays and the word of Bob's card together" if self.setting.has_guess else "Bob's plays"
        text = (
            f"The Master {f'treats {listed(alike)} alike' if alike else 'has a symmetry'}. A card's word is "
            f"that of its {first}{finest_tier(self.setting)} case. He must "
            f"{listed([*map(self._freedom, self.orbits.freedoms)])} as needed, in {seen}, to match a rule; "
            "any way to do so ends in the same pick. He undoes the changes on the rule's pick, and picks "
            f"the {first}card with that word."
        )
        if swapped := [at for at, colour in enumerate(self.base, 1) if colour == "R"]:
            text += (
                f" But first he swaps R with B in round{'s' * (len(swapped) > 1)} {listed(swapped)} of Bob's "
                "plays and of every card's word, and uses only the words that result."
            )
        by_row = self._is_long()
        grid = self._rows() if by_row else self._rules()
        return Form(
            [Paragraph(text), *grid],
            len({bob for bob, _ in self.orbits.rules} if by_row else self.orbits.rules),
            lambda situation: self.cards[self.orbits.pick(self.position(situation))],
            self._working,
        )

    def _is_long(self) -> bool:
        return self.setting.has_guess and len(self.orbits.rules) > min(16, 1 << self.setting.rounds)

    def _freedom(self, freedom: Freedom) -> str:
        some = f"rounds {listed([at + 1 for at in freedom.rounds])}"
        return {
            "reorder": f"reorder {'the rounds' if len(freedom.rounds) == self.setting.rounds else some}",
            "rotate": "move the first round to the end",
            "reverse": "reverse the rounds",
            "swap": "swap R with B",
        }[freedom.kind]

    def _rules(self) -> Document:
        bobs, cards = zip(*self.orbits.rules, strict=True)
        rows = [["Bob's plays", *bobs], ["Card's word", *cards], ["Pick", *self.orbits.rules.values()]]
        grid = Grid(["Rule", *(str(at + 1) for at in range(len(bobs)))], [row for row in rows if all(row)])
        numbers = defaultdict(list)
        for at, (position, pick) in enumerate(self.orbits.rules.items(), 1):
            if kind := plain_rule(position, pick):
                numbers[_PLAIN[kind].format(_NUMBERS.get(self.setting.rounds - 1, "rounds"))].append(at)
        said = [f"in rule{'s' * (len(at) > 1)} {listed(at)}, {it}" for it, at in numbers.items()]
        return [grid, *[Paragraph(f"Put another way: {'; '.join(said)}.")] * bool(said)]

    def _rows(self) -> Document:
        words, bobs = sorted(self.cards), dict.fromkeys(bob for bob, _ in self.orbits.rules)
        rows = [[bob, *(self.orbits.pick((bob, word)) for word in words)] for bob in bobs]
        text = "Each row is a rule for Bob's plays, with the pick under the word of Bob's card."
        return [Paragraph(text), Grid(["Bob", *words], rows)]

    def _working(self, situation: Situation) -> str:
        start, change = self.orbits.ways[position := self.position(situation)]
        card = f"the word of {situation[0]} is {position[1]}, and " * bool(position[1])
        name = f"the row {start[0]}" if self._is_long() else f"rule {[*self.orbits.rules].index(start) + 1}"
        back = change.inverse()
        steps = [f"the rounds in the order {', '.join(str(at + 1) for at in back.order)}"]
        steps = steps * (list(back.order) != sorted(back.order))
        if not (steps := steps + ["the colours swapped"] * back.swaps):
            return f"{card}that is {name}, which gives {self.orbits.rules[start]}"
        return (
            f"{card}with {listed(steps)}, {listed([*filter(None, position)])} read{'s' * (not start[1])} "
            f"{listed([*filter(None, start)])}: {name}, whose pick {self.orbits.rules[start]}, "
            f"changed back, is {self.orbits.pick(position)}"
        )
