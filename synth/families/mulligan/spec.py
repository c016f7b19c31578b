"""The shape of a Mulligan spec, and the game that it describes."""

# `validate` copies each default.
# ruff: noqa: RUF012

from collections.abc import Mapping
from typing import Any, Literal

from synth.families.mulligan.deck import Deck, SpecMistake, read_deck, tier_cases
from synth.formats.shapes import Count, Shape, as_document, validate
from synth.formats.spelling import suggest
from synth.kernel.errors import InputError, TooLarge
from synth.kernel.game import Game
from synth.kernel.games.mulligan.rules import MulliganPart
from synth.kernel.games.mulligan.setting import Case, Setting
from synth.kernel.goal import digest_of

MAX_ROUNDS = 14
MAX_CASES = 2_000
MAX_PLAYS = 500_000
MAX_VARIABLES = 1_000_000


class Tier(Shape):
    by: list[str] | None = None
    cases: dict[str, Any] = {}
    mulligans: Count
    guess_cost: Count = 0


class Prologue(Shape):
    rounds: Count
    mulligans: Count


class Epilogue(Shape):
    rounds: Count
    mulligans: dict[str, Count]


class Spec(Shape):
    game: Literal["mulligan"]
    rounds: Count
    deck: dict[str, list[Any]]
    derived: dict[str, dict[str, Any]] = {}
    information: dict[str, Tier]
    prologue: Prologue | None = None
    epilogue: Epilogue | None = None


def load(name: str, document: Mapping[str, Any], source: str) -> Game:
    spec = validate(Spec, document, source)
    try:
        settings = _settings(spec, read_deck(spec.deck, spec.derived))
        for setting in settings:
            _check_size(setting)
    except SpecMistake as mistake:
        raise (TooLarge if mistake.too_large else InputError)(f"{source}: {mistake}") from None
    digest = digest_of([_essence(setting) for setting in settings])
    return Game(name, as_document(spec), digest, tuple(map(MulliganPart, settings)))


def _settings(spec: Spec, deck: Deck) -> list[Setting]:
    cards, cases = tuple(deck.cards), _cases(spec, deck)
    settings = [Setting(spec.rounds, cases, cards, cases, cards)]
    if spec.prologue:
        nothing = (Case(mulligans=spec.prologue.mulligans),)
        settings.insert(
            0, Setting(spec.prologue.rounds, nothing, guesses=cases, bob_cards=cards, name="prologue")
        )
    if spec.epilogue:
        granted = spec.epilogue.mulligans
        for tier in (*granted, *spec.information):
            if tier not in spec.information:
                raise SpecMistake(
                    f"epilogue.mulligans.{tier}", f"unknown tier. {suggest(tier, spec.information)}"
                )
            if tier not in granted:
                raise SpecMistake(
                    f"epilogue.mulligans.{tier}", "this key is missing. Give every tier a number."
                )
        told = tuple(case._replace(mulligans=granted[case.tier]) for case in cases)
        settings.append(Setting(spec.epilogue.rounds, told, cards, name="epilogue"))
    return settings


def _cases(spec: Spec, deck: Deck) -> tuple[Case, ...]:
    if not spec.information:
        raise SpecMistake("information", "there is no tier. Add one, such as [information.large].")
    cases: dict[str, Case] = {}
    for name, tier in spec.information.items():
        key = f"information.{name}"
        if len(cases) + len(tier.cases) > MAX_CASES:
            raise SpecMistake(key, f"there are over {MAX_CASES:,} cases, which is the limit.", too_large=True)
        for label, cards in tier_cases(deck, key, tier.by, tier.cases):
            case = Case(f"{name}:{label}", name, cards, tier.mulligans, tier.guess_cost)
            if cases.setdefault(case.name, case) is not case:
                raise SpecMistake(key, f"two cases are both named {case.name}. Rename one.")
    return tuple(cases.values())


def _check_size(setting: Setting) -> None:
    key = setting.table("rounds").replace("/", ".")
    if setting.rounds > MAX_ROUNDS:
        raise SpecMistake(
            key, f"{setting.rounds:,} rounds is past the limit of {MAX_ROUNDS}.", too_large=True
        )
    choices = len(setting.bob_cards) << setting.rounds
    plays = choices * max(map(len, setting.tellable.values()))
    # Before any reduction: each choice of Bob's meets each pick, and each case that may be told.
    variables = choices * (len(setting.picks) + len(setting.told))
    for size, limit, what in ((plays, MAX_PLAYS, "plays"), (variables, MAX_VARIABLES, "variables")):
        if size > limit:
            problem = f"the game is too large: about {size:,} {what}, past the limit of {limit:,}."
            raise SpecMistake(key, f"{problem} Use fewer rounds, cards or cases.", too_large=True)


def _essence(setting: Setting) -> object:
    """What the game is, however its spec was ordered or spelt."""
    told = sorted([case.name, case.mulligans, sorted(map(str, case.cards))] for case in setting.told)
    guesses = sorted([case.name, case.cost, sorted(map(str, case.cards))] for case in setting.guesses)
    return [setting.name, setting.rounds, told, guesses]
