"""The Mulligan game in words: its rules, made from its setting, and its plays, told round by round."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import count, groupby
from typing import Any

from synth.formats.document import Document, Items, Paragraph, listed
from synth.kernel.certificate import Certificate
from synth.kernel.checker import Count
from synth.kernel.errors import counted
from synth.kernel.game import MAIN
from synth.kernel.games.mulligan.setting import Card, Case, Setting
from synth.kernel.goal import Goal, Ignored
from synth.kernel.model import Recipe
from synth.kernel.referee import Play, Replay
from synth.kernel.tables import Strategy
from synth.prose.forms import Form
from synth.prose.narration import Line
from synth.prose.picks import symmetric_picks
from synth.prose.scheme import Scheme
from synth.prose.story import Story

_DOING = {
    "master_card": "Master picks",
    "master_plays": "Master plays",
    "slave_play": "Slave plays",
    "slave_guess": "Slave guesses",
}
COLOUR_NAMES = {"R": "Red", "B": "Black"}
_PUZZLE = "puzzling.stackexchange.com/questions/73445"
_CASINO = "IBM Ponder This, September 2013"


class MulliganStory(Story):
    @property
    def summary(self) -> str:
        setting = self.part.setting
        rounds = f"{counted(setting.rounds, 'round')} of Red or Black"
        if not setting.has_pick:
            return f"{rounds}, with {counted(setting.told[0].mulligans, 'Mulligan')}."
        tiers = [f"{size} {tier}" for tier, size in Counter(case.tier for case in setting.told).items()]
        cards = counted(len(setting.picks), "card")
        return f"{rounds}, and {cards} told as one of {listed(tiers, 'or')} cases."

    def rules_in_words(self, replay: Replay | None = None) -> Document:
        return self.rules_after(None)

    def rules_after(self, main: Any) -> Document:
        setting = self.part.setting
        steps = [
            f"Bob shows only the Master {'a card and ' * setting.has_guess}his plays for "
            f"{counted(setting.rounds, 'round')}, each Red (R) or Black (B)."
        ]
        if setting.has_pick:
            grants = _offers(setting.told, lambda case: f"granting {counted(case.mulligans, 'Mulligan')}")
            telling = "Bob tells both of them a case of his choice that holds the pick"
            steps.append(f"The Master picks a card. {telling}: {grants}.")
        else:
            steps[0] += f" The team has {counted(setting.told[0].mulligans, 'Mulligan')}."
        steps.append(
            "In each round all three play at once, and then see the plays. Unless all three match, it is a "
            "miss and costs a Mulligan. A miss with none left loses."
        )
        if setting.has_guess:
            costs = _offers(setting.guesses, lambda case: f"paying {_mulligans(case.cost)}")
            steps.append(
                f"The Slave must name a case that holds Bob's card, and be able to pay for it: {costs}."
            )
        source = _PUZZLE if setting.has_pick or setting.has_guess else _CASINO
        opening = (
            f"A Master and a Slave agree on a plan, and then play Bob without talking (source: {source}). "
            "A Mulligan is a spare life: it pays for one miss."
        )
        apart = [f"The {setting.name} is a separate game, which they must win too."] * (setting.name != MAIN)
        known = _decks(main.setting).values() if main else ()
        cards = [
            f"{whose} and cases are those of the main game." if deck in known else f"{whose} are {deck}"
            for whose, deck in _decks(setting).items()
        ]
        return [Paragraph(" ".join([opening] * (not main) + apart + cards)), Items(steps, numbered=True)]

    def argument(self, certificate: Certificate, goal: Goal) -> Document | None:
        from synth.prose.covering import argument

        return argument(self.part, certificate)

    def scope(self, recipe: Recipe, formulation: Any) -> str:
        if not (setting := self.part.setting).has_pick:
            mulligans = counted(setting.told[0].mulligans, "Mulligan")
            then = " and then guess Bob's card" if setting.has_guess else ""
            return f"The team cannot play {counted(setting.rounds, 'round')} on {mulligans}{then}."
        tiers = [tier for tier in setting.tiers if tier in recipe["tiers"]]
        when = "when Bob may tell" if tiers == setting.tiers else "even if Bob only ever tells"
        return f"The team loses {when} {' or '.join(map(_title, tiers))} information."

    def shortfall(self, recipe: Recipe, formulation: Any, count: Count) -> str:
        setting, deck = formulation.setting, formulation.deck
        cases = [case for listener in deck.listeners for case in listener.cases]
        tiers = " and ".join(dict.fromkeys(_title(case.tier) for case in cases))
        who = f"the {counted(len(cases), f'{tiers} case')}" if setting.has_pick else "the team"
        kept = sum(len(group.cards) for group in deck.bob_groups)
        among = f" among {counted(kept, 'essential card')}" if kept < len(setting.bob_cards) else ""
        return f"Bob has {count.choices:,} choices{among}; {who} can cover at most {count.covered:,}."

    def forms(self, used: Strategy, ignore: Ignored, derive: bool) -> dict[str, Form]:
        return Scheme(self.part.setting, used, ignore).forms(derive)

    def rules_apart(self, table: str, ours: Strategy, theirs: Strategy) -> tuple[int, int] | None:
        if table != (setting := self.part.setting).table("master_card"):
            return None
        rows = ours[table].rows, theirs[table].rows
        if (picks := symmetric_picks(setting, Scheme(setting, ours).words, *rows)) is None:
            return None
        apart = {picks.position(seen) for seen, pick in rows[0].items() if pick != rows[1][seen]}
        return len(apart & picks.orbits.rules.keys()), len(picks.orbits.rules)

    def doing(self, table: str) -> str:
        start = "The" if self.part.name == MAIN else f"In the {self.part.name}, the"
        doing = _DOING.get(table.rpartition("/")[2])
        return f"{start} {doing}" if doing else super().doing(table)

    def lines(self, play: Play) -> Iterable[Line]:
        return map(Line, count(1), _retell(self.part.setting, play)[0])

    def outcome(self, play: Play) -> dict[str, int | str]:
        """`mulligans_left` is counted after paying for the guess, and is negative if the team ran out."""
        return _retell(self.part.setting, play)[1]


story_of = MulliganStory


def _retell(setting: Setting, play: Play) -> tuple[list[str], dict[str, int | str]]:
    lines: list[str] = []
    facts: dict[str, int | str] = {}
    left = setting.told[0].mulligans
    bob_card, bob, master, now = None, "", "", 0
    for step in play:
        match step.call.name.rpartition("/")[2]:
            case "bob_card":
                bob_card = step.value
                lines.append(f"Bob's card is {bob_card}.")
            case "bob_plays":
                bob = step.value
                start = "" if setting.has_pick else f" The team has {counted(left, 'Mulligan')}."
                lines.append(f"Bob will play {bob}.{start}")
            case "master_card":
                lines.append(f"The Master picks {step.value}.")
            case "told":
                told = setting.told_by_name[step.value]
                left, facts["told_tier"] = told.mulligans, told.tier
                lines.append(f"Bob tells both of them {told.name}, and grants {counted(left, 'Mulligan')}.")
            case "master_plays":
                master = step.value
                lines.append(f"The Master will play {master}.")
            case "slave_play":
                left -= len(set(plays := bob[now] + master[now] + step.value)) > 1
                lines.append(round_in_words(now, plays, left))
                now += 1
            case "slave_guess":
                guess = setting.guess_by_name[step.value]
                result = "is right"
                if guess.cost > left:
                    result = f"costs {_mulligans(guess.cost)} with {left} left: the team dies"
                elif bob_card not in guess.cards:
                    result = f"does not hold {bob_card}: the team dies"
                elif guess.cost:
                    result += f" and costs {_mulligans(guess.cost)}: {left - guess.cost} left"
                left, facts["guess_tier"] = left - guess.cost, guess.tier
                lines.append(f"The Slave guesses {guess.name}, which {result}.")
    return lines, {**facts, "mulligans_left": left}


def round_in_words(now: int, plays: str, left: int, granted: int = 0) -> str:
    """`plays` are Bob's, the Master's and the Slave's, and leave that many Mulligans."""
    title = f"Round {now + 1}" + f", with {granted} granted" * bool(granted)
    miss = f"A miss: {left} left." if left >= 0 else "A miss with no Mulligan: the team dies."
    result = miss if len(set(plays)) > 1 else "All match."
    return "{}: Bob {}, Master {}, Slave {}. {}".format(title, *map(COLOUR_NAMES.get, plays), result)


def _mulligans(cost: int) -> str:
    return counted(cost, "Mulligan") if cost else "nothing"


def _decks(setting: Setting) -> dict[str, str]:
    sides = [("Bob's cards", setting.bob_cards, setting.guesses)] * setting.has_guess
    sides += [("The Master's cards", setting.picks, setting.told)] * setting.has_pick
    decks = {whose: _deck(cards, cases) for whose, cards, cases in sides}
    return {"The cards": decks["Bob's cards"]} if len(decks) > len(set(decks.values())) else decks


def _deck(cards: Sequence[Card], cases: Sequence[Case]) -> str:
    sentences = [f"{listed(cards)}."]
    for tier, members in groupby(cases, lambda case: case.tier):
        held = {case.name: [str(card) for card in cards if card in case.cards] for case in members}
        if all(each == [name.partition(":")[2]] for name, each in held.items()):
            sentences.append(f"Each is a {tier} case by itself, such as {next(iter(held))}.")
        else:
            contents = [f"{name} = {{{', '.join(each)}}}" for name, each in held.items()]
            sentences.append(f"The {tier} cases are {listed(contents)}.")
    return " ".join(sentences)


def _offers(cases: Sequence[Case], terms: Callable[[Case], str]) -> str:
    return ", or ".join(dict.fromkeys(f"a {case.tier} one, {terms(case)}" for case in cases))


def _title(tier: str) -> str:
    return tier[:1].upper() + tier[1:]
