"""A Mulligan strategy as a person would state it: a word for each case, a grid of picks, and a code."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import combinations
from typing import NamedTuple

from synth.families.decision_lists import DecisionList, Rule, decision_list
from synth.formats.document import Block, Document, Grid, Items, Paragraph, listed
from synth.kernel.cells import Cell, encode
from synth.kernel.errors import counted
from synth.kernel.games.mulligan.rules import schemas
from synth.kernel.games.mulligan.setting import COLOURS, OTHER_COLOUR, Card, Case, Setting, sequences
from synth.kernel.literals import decode
from synth.kernel.tables import Situation, Strategy
from synth.prose.forms import Form, shown, side_by_side
from synth.prose.picks import symmetric_picks

_IDEA = (
    "The rest is a code. The Master often has several ways to survive the rounds, since his colour is free "
    "when the Slave misses, and he can miss on purpose. The way that he takes signals a case that holds "
    "Bob's card."
)
_CANDIDATES = (
    "A card is a candidate if, had Bob shown it instead, the Master's pick would be in the case told."
)
_SIGNALS = (
    "The signals are all the words that the Master can play and survive, given Bob's plays and the Slave's. "
    "List those that leave the most Mulligans first, and equals in alphabetical order."
)
_PAIRING = (
    "Until no candidate is left, give the next signal the case with the most candidates, of those that it "
    "leaves enough to pay for, and strike them off. {} The Master plays the signal that struck off Bob's "
    "card, and the Slave names its case."
)
# The first serves where any two cases are disjoint or nested.
_TIES = (
    "Ties go to the case whose first candidate is earlier in the list of cards above, then to the cheaper.",
    "If cases tie, write out the candidates of each, in the order of the list of cards above: at the first "
    "difference, the earlier card wins. If there is no difference, the cheaper case wins.",
)


class Signal(NamedTuple):
    master: str
    slave: str
    left: int


class Scheme:
    """`used` has the rows that arise under a winning strategy."""

    def __init__(self, setting: Setting, used: Strategy, ignore: Collection[tuple[str, str]] = ()) -> None:
        self.setting = setting
        self._rows = {name.rpartition("/")[2]: table.rows for name, table in used.items()}
        hidden = [(setting.table("slave_play"), f"{who}_so_far") in ignore for who in ("bob", "master")]
        rounds: dict[tuple[str, int], list[tuple[str, Cell]]] = defaultdict(list)
        for (*told, bob, master), play in self._rows["slave_play"].items():
            rounds[_name(*told), len(bob)].append((bob + master, play))
        heard = {situation[-1] for situation in self._rows["master_plays"]}
        self._told = [case for case in setting.told if encode(case.name) in heard or not setting.has_pick]
        self._rounds = {key: _round(rows, key[1], hidden) for key, rows in rounds.items()}
        self._code = cache(lambda told, bob: self._greedy(told, bob) or self._written_code(told, bob))
        self.words = {case.name: self._word(case) for case in self._told}
        picks = symmetric_picks(setting, self.words, self._rows.get("master_card", {}))
        self._symmetric = picks.form() if picks else None

    def forms(self, derive: bool) -> dict[str, Form]:
        setting, forms = self.setting, {"slave_play": self._words()}
        if setting.has_pick:
            forms["master_card"] = self._symmetric or self._picks()
        if derive and setting.has_guess:
            forms["master_plays"] = self._code_form()
            forms["slave_guess"] = Form([], 0, self._guess, derived=True)
        elif derive:
            text = "The Master knows what the Slave will do, and plays any word with which they survive."
            forms["master_plays"] = Form([Paragraph(text)], 0, self._rows["master_plays"].get, derived=True)
        return {setting.table(kind): form for kind, form in forms.items()}

    def _example(self) -> Document:
        """A play whose code is small, and yet shows every step."""

        def interest(choice: tuple[Case, str]) -> tuple[object, ...]:
            signals, code = self._signals(*choice), self._code(*choice)
            levels = len({signal.left for signal in signals})
            replies = len({signal.slave for signal in signals})
            grouped = len(code) < len(self._candidates(*choice))
            some = len(self._candidates(*choice)) < len(self.setting.bob_cards)
            plain = code == self._greedy(*choice)
            # The longest working has both a reordering and a swap.
            changed = len(self._working(self._candidates(*choice)[-1], choice[1]))
            short = len(signals) < 8, len(code) > 1, replies > 1
            return plain, *short, grouped, levels, some, len(code), changed

        told, bob = max(self._occasions(), key=interest)
        signals, code = self._signals(told, bob), self._code(told, bob)
        word = self._word(told)
        played = max((s for s in reversed(signals) if s.master in code), key=lambda s: s.slave != word)
        case, candidates = code[played.master], self._candidates(told, bob)
        cards = [card for card in reversed(candidates) if _taking(code, card) == played.master]
        card = max(cards, key=lambda card: len(self._working(card, bob)))
        opening = f"Bob shows {card} and {bob}. "
        if self.setting.has_pick:
            working = self._working(card, bob)
            opening += f"{working[0].upper()}{working[1:]}, so the" if working else "The"
            opening += f" Master picks {self._pick(card, bob)}. Bob tells {told.name}. "
        opening += (
            f"The team has {counted(told.mulligans, 'Mulligan')}, and the candidates are "
            f"{'all the cards' if len(candidates) == len(self.setting.bob_cards) else listed(candidates)}."
        )
        lines = [
            ["Mulligans left", *(str(signal.left) for signal in signals)],
            ["Its case", *(code[s.master].name if s.master in code else "-" for s in signals)],
        ]
        if any(signal.slave != word for signal in signals):
            lines.insert(0, ["Slave plays", *(signal.slave for signal in signals)])
            opening += " To find the signals, try both colours in each round, and drop any word that loses."
        opening += " The Slave can make this table too, so the Master's plays show him the case."
        rounds = range(self.setting.rounds)
        misses = [now + 1 for now in rounds if not bob[now] == played.master[now] == played.slave[now]]
        ending = f"So the Master plays {played.master}, and the Slave {played.slave}"
        if changes := [f"{bob[:n]}/{played.master[:n]}" for n in rounds if played.slave[n] != word[n]]:
            ending += f" (not {word}, as an exception fits {listed(changes)})"
        missing = f"miss in round{'s' * (len(misses) > 1)} {listed(misses)}" if misses else "never miss"
        ending += f". They {missing}, and the Slave names {case.name}."
        return [Paragraph(opening), Grid(["Signal", *(s.master for s in signals)], lines), Paragraph(ending)]

    def _working(self, card: Card, bob: str) -> str:
        return self._symmetric.working((encode(card), bob)) if self._symmetric else ""

    def _word(self, told: Case) -> str:
        return "".join(self._rounds[told.name, now].default for now in range(self.setting.rounds))

    def _slave(self, situation: Situation) -> Cell | None:
        *told, bob, master = situation
        plays = self._rounds.get((_name(*told), len(bob)))
        return plays.move(bob + master) if plays else None

    def _exceptions(self, told: Case) -> Iterator[str]:
        for now in range(self.setting.rounds):
            rules = self._rounds[told.name, now].rules
            plays = (
                "".join(str(rule.conditions.get(slot, "?")) for slot in range(2 * now)) for rule in rules
            )
            yield from sorted(f"{each[:now]}/{each[now:]}" for each in plays)

    def _words(self) -> Form:
        words = self.words
        exceptions = {case.name: [*self._exceptions(case)] for case in self._told}
        count = sum(map(len, exceptions.values()))
        word = "the word for the case told" if self.setting.has_pick else shown(words[""])
        opening = f"The Slave plays {word}, a letter a round."
        blocks: list[Block] = []
        if count:
            opening += (
                " But he plays the other colour, for one round, whenever all the plays so far fit at least "
                "one exception; two that fit do not cancel. For example, R?/BR is for round 3, when Bob has "
                "played R and then either colour, and the Master B and then R."
            )
            lines = [
                f"{name}: {words[name]}" + f", except after {', '.join(each)}" * bool(each) if name
                else f"Exceptions: {', '.join(each)}"
                for name, each in exceptions.items()
            ]  # fmt: skip
            blocks = [Items(lines)]
        elif self._symmetric:
            # The Master looks cards up here too.
            names = [_card_alone(case) or case.name for case in self._told]
            if case := next(filter(_card_alone, self._told), None):
                opening += f" Here {_card_alone(case)} means {case.name}."
            blocks = [Grid(["Case", *names], [["Word", *words.values()]])]
        elif self.setting.has_pick:
            blocks = [side_by_side(["Told", "Word"], list(words.items()))]
        return Form([Paragraph(opening), *blocks], len(words) + count, self._slave)

    def _pick(self, card: Card, bob: str) -> Card:
        if not self.setting.has_pick:
            return None
        pick = decode(self._rows["master_card"][(encode(card),) * self.setting.has_guess + (bob,)])
        assert isinstance(pick, str | int)
        return pick

    def _picks(self) -> Form:
        cards, words = self.setting.bob_cards, sorted(sequences(self.setting.rounds))
        lines = [[bob, *(str(self._pick(card, bob)) for card in cards)] for bob in words]
        if self.setting.has_guess:
            opening = "The Master picks the card in the row for Bob's plays, under Bob's card."
            grid = Grid(["Bob", *map(str, cards)], lines)
        else:
            opening, grid = "The Master picks by Bob's plays.", side_by_side(["Bob", "Pick"], lines)
        return Form([Paragraph(opening), grid], len(lines), self._rows["master_card"].get)

    def _occasions(self) -> Iterator[tuple[Case, str]]:
        words = sorted(sequences(self.setting.rounds))
        return ((told, bob) for told in self._told for bob in words if self._candidates(told, bob))

    def _candidates(self, told: Case, bob: str) -> list[Card]:
        return [card for card in self.setting.bob_cards if self._pick(card, bob) in told.cards]

    def _signals(self, told: Case, bob: str) -> list[Signal]:
        signals = [Signal("", "", told.mulligans)]
        for now, colour in enumerate(bob):
            signals = [
                Signal(master + play, f"{slave}{reply}", after)
                for master, slave, left in signals
                for reply in [self._rounds[told.name, now].move(bob[:now] + master)]
                for play in COLOURS
                if (after := left - (not colour == play == reply)) >= 0
            ]
        return sorted(signals, key=lambda signal: (-signal.left, signal.master))

    def _greedy(self, told: Case, bob: str) -> dict[str, Case] | None:
        """The case that each signal takes as the page describes it, unless that leaves a candidate out."""
        waiting, code = dict(enumerate(self._candidates(told, bob))), {}
        for signal in self._signals(told, bob):
            cases = (case for case in self.setting.guesses if case.cost <= signal.left)
            held = {case: [at for at, card in waiting.items() if card in case.cards] for case in cases}
            if any(held.values()):
                code[signal.master] = best = min(held, key=lambda c: (-len(held[c]), held[c], c.cost))
                waiting = {at: card for at, card in waiting.items() if card not in best.cards}
        return None if waiting else code

    def _written_code(self, told: Case, bob: str) -> dict[str, Case]:
        """Where the greedy code fails, as it can if cases overlap, the tables' own code stands."""
        heard, code = (encode(told.name),) * self.setting.has_pick, dict[str, Case]()
        for card in self._candidates(told, bob):
            if _taking(code, card) is None:
                master = self._rows["master_plays"][encode(card), bob, *heard]
                guess = self._rows["slave_guess"][*heard, bob, master]
                code[master] = self.setting.guess_by_name[_name(guess)]
        return code

    def _code_form(self) -> Form:
        first = _CANDIDATES if self.setting.has_pick else "Every card is a candidate."
        pairs = combinations([case.cards for case in self.setting.guesses], 2)
        overlap = any(one & other and one - other and other - one for one, other in pairs)
        text = "The Master's own plays are a code. He works it out before the rounds, and the Slave after."
        steps = [first, _SIGNALS, _PAIRING.format(_TIES[overlap])]
        blocks: list[Block] = [Paragraph(text), Items(steps, numbered=True)]
        special = [
            f"{told.name} {bob}: ".lstrip()
            + ", ".join(f"{master} gets {each.name}" for master, each in self._code(told, bob).items())
            for told, bob in self._occasions()
            if not self._greedy(told, bob)
        ]
        if special:
            text = "After these cases and plays of Bob's, the signals get the cases below instead."
            blocks += [Paragraph(text), Items(special)]
        blocks.append(Paragraph(_as_functions(self.setting)))
        form = Form(blocks, len(special), self._signal, derived=True, example=self._example, idea=_IDEA)
        return replace(form, working=self._meaning)

    def _meaning(self, situation: Situation) -> str:
        """By the tables, as it is told only where they stand in for the code."""
        _, bob, *told = situation
        guess = self._rows["slave_guess"][*told, bob, self._rows["master_plays"][situation]]
        return f"here that is the signal for {_name(guess)}"

    def _signal(self, situation: Situation) -> Cell | None:
        card, bob, *told = situation
        return _taking(self._code(self.setting.told_by_name[_name(*told)], bob), decode(card))

    def _guess(self, situation: Situation) -> Cell | None:
        *told, bob, master = situation
        case = self._code(self.setting.told_by_name[_name(*told)], bob).get(master)
        return encode(case.name) if case else None


def _as_functions(setting: Setting) -> str:
    calls = [f"{name}({', '.join(schema.header[:-1])})" for name, schema in schemas(setting).items()]
    values = setting.bob_cards[0], setting.guesses[0].name, ("RB" * setting.rounds)[: setting.rounds], "R"
    return (
        f"As functions, these are {listed(calls)}. "
        f"Arguments and results look like {listed([*map(repr, values)], 'or')}, and '' before round 1."
    )


def _name(case: Cell = "") -> str:
    """Where nothing is told, a situation has no cell for it."""
    return str(decode(case)) if case else ""


def _card_alone(case: Case) -> str:
    """The card that a case is named for, if it holds no other."""
    card = case.name.partition(":")[2]
    return card if [*map(str, case.cards)] == [card] else ""


def _taking(code: Mapping[str, Case], card: object) -> str | None:
    """The signal that first takes the card."""
    return next((master for master, case in code.items() if card in case.cards), None)


def _round(rows: list[tuple[str, Cell]], now: int, hidden: list[bool]) -> DecisionList:
    """The colour with the fewest exceptions, which look at one player's plays alone if that is no longer."""
    bob, master = range(0 if hidden[0] else now), range(now, now if hidden[1] else 2 * now)
    best = DecisionList([Rule({}, "")] * (len(rows) + 1), "")
    for slots in (bob, master, [*bob, *master]):
        for colour in (rows[0][1], OTHER_COLOUR[rows[0][1]]):
            if best.rules:
                best = decision_list(rows, slots, colour, len(best.rules) - 1) or best
    return best
