"""What a proof shows, in a sentence or two, from what the kernel checked."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from synth.kernel.certificate import CASES, CLAUSAL, COUNTING, Refutation
from synth.kernel.checker import Count
from synth.kernel.errors import counted

if TYPE_CHECKING:
    from synth.kernel.encoding import Formulation, Recipe
    from synth.kernel.game import Game
    from synth.kernel.games.casino.endless import EndlessCasino
    from synth.kernel.games.casino.part import Casino
    from synth.kernel.games.mulligan.encoding import MulliganFormulation
    from synth.kernel.games.rules.horizon import VolumeFormulation
    from synth.kernel.tables import Strategy


def why_impossible(game: Game, refutation: Refutation) -> str:
    certificate, part, _, formulation, size, _ = refutation
    fails = f"The {part.title} fails." if len(game.parts) > 1 else ""
    if formulation is None:
        sentences = [_OWN_KINDS[certificate.kind](part, size)]
    else:
        sentences = [scope(certificate.recipe, formulation), _evidence(refutation)]
    return " ".join(filter(None, [fails, *sentences]))


def scope(recipe: Recipe, formulation: Formulation) -> str:
    """What refuting the formulation shows, where that needs saying."""
    return _SCOPES[recipe["name"]](recipe, formulation) if recipe["name"] in _SCOPES else ""


def rate(part: EndlessCasino) -> str:
    return f"{counted(part.granted, 'Mulligan')} for every {counted(part.rounds, 'round')}"


def for_ever(part: EndlessCasino, strategy: Strategy) -> str:
    """What a cycle shows. Raises Rejected unless it can be played for ever."""
    return f"From a reserve of {part.cycle(strategy).reserve:,}, the team plays for ever on {rate(part)}."


def _evidence(refutation: Refutation) -> str:
    certificate, _, _, formulation, size, _ = refutation
    if isinstance(size, int):
        whole, piece = {CLAUSAL: ("A refutation of", "step"), CASES: ("A proof in", "case")}[certificate.kind]
        return f"{whole} {counted(size, piece)} shows it."
    assert certificate.kind == COUNTING
    shortfall = _SHORTFALLS.get(certificate.recipe["name"])
    said = shortfall(certificate.recipe, formulation, size) if shortfall and size else ""
    return said or "Its constraints add up to a contradiction."


def _mulligan_scope(recipe: Recipe, formulation: MulliganFormulation) -> str:
    setting = formulation.counts.setting
    if not setting.has_pick:
        mulligans = counted(setting.told[0].mulligans, "Mulligan")
        then = " and then guess Bob's card" if setting.has_guess else ""
        return f"The team cannot play {counted(setting.rounds, 'round')} on {mulligans}{then}."
    tiers = [tier for tier in setting.tiers if tier in recipe["tiers"]]
    names = " or ".join(map(_title, tiers))
    if tiers == setting.tiers:
        return f"The team loses when Bob may tell {names} information."
    return f"The team loses even if Bob only ever tells {names} information."


def _mulligan_shortfall(recipe: Recipe, formulation: MulliganFormulation, count: Count) -> str:
    setting, deck = formulation.counts.setting, formulation.counts.deck
    cases = [case for listener in deck.listeners for case in listener.cases]
    tiers = " and ".join(dict.fromkeys(_title(case.tier) for case in cases))
    who = f"the {counted(len(cases), f'{tiers} case')}" if setting.has_pick else "the team"
    kept = sum(len(group.cards) for group in deck.bob_groups)
    among = f" among {counted(kept, 'essential card')}" if kept < len(setting.bob_cards) else ""
    return f"Bob has {count.choices:,} choices{among}; {who} can cover at most {count.covered:,}."


def _title(tier: str) -> str:
    return tier[:1].upper() + tier[1:]


def _tasks_shortfall(recipe: Recipe, formulation: Formulation, count: Count) -> str:
    if count.choices == 1:
        return "Whatever the team plays, the adversary has a way to win."
    # Choices that leave equal games are one task, and some tasks are not counted.
    return (
        f"The adversary can set the team at least {count.choices:,} different tasks; "
        f"any tables meet at most {count.covered:,} of those {count.choices:,}."
    )


def _plain_count(recipe: Recipe, formulation: VolumeFormulation) -> Count | None:
    """With no moves in the model, its first volume bound is a contradiction by itself."""
    if recipe["horizons"] != [0] or not formulation.bounds:
        return None
    _, (nodes, room) = formulation.bounds[min(formulation.bounds)]
    return Count(sum(formulation.volume.needs[at] for at in nodes), room)


def _volume_scope(recipe: Recipe, formulation: VolumeFormulation) -> str:
    if _plain_count(recipe, formulation):
        return ""
    return "It counts the plays that the adversary can force, against those that any tables can win."


def _volume_shortfall(recipe: Recipe, formulation: VolumeFormulation, _: Count) -> str:
    count = _plain_count(recipe, formulation)
    return _tasks_shortfall(recipe, formulation, count) if count else ""


def _histories_scope(recipe: Recipe, formulation: Formulation) -> str:
    return "It counts the histories that any tables can have, against the tasks that the adversary can set."


def _casino_bounds(part: Casino, missed: int) -> str:
    return (
        f"The team cannot play {counted(part.rounds, 'round')} on {counted(part.mulligans, 'Mulligan')}. "
        f"Whatever it does, it loses to at least {missed:,} of Bob's {1 << part.rounds:,} sequences."
    )


def _casino_weights(part: EndlessCasino, _: None) -> str:
    return f"No reserve lets the team play for ever on {rate(part)}."


# By the name of the recipe, or of the kind of proof.
_SCOPES: dict[str, Callable[[Recipe, Any], str]] = {
    "mulligan": _mulligan_scope,
    "rules-volume": _volume_scope,
    "rules-histories": _histories_scope,
}
_SHORTFALLS: dict[str, Callable[[Recipe, Any, Count], str]] = {
    "mulligan": _mulligan_shortfall,
    "rules": _tasks_shortfall,
    "rules-by-table": _tasks_shortfall,
    "rules-volume": _volume_shortfall,
}
_OWN_KINDS: dict[str, Callable[[Any, Any], str]] = {
    "casino-bounds": _casino_bounds,
    "casino-weights": _casino_weights,
}
