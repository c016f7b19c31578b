"""What a proof shows, in a sentence or two, from what the kernel checked."""

from typing import Any

from synth.kernel.certificate import Refutation
from synth.kernel.checker import CASES, CLAUSAL, Count
from synth.kernel.encoding import Recipe
from synth.kernel.errors import counted
from synth.kernel.game import Game
from synth.prose.story import story_of

_COUNTED = {
    "rules-volume": "the plays that the adversary can force, against those that any tables can win",
    "rules-histories": "the histories that any tables can have, against the tasks that the adversary can set",
}


def why_impossible(game: Game, refutation: Refutation) -> str:
    certificate, part, _, formulation, size, _ = refutation
    fails = f"The {part.title} fails. " * (len(game.parts) > 1)
    if formulation is None:
        return fails + story_of(part).why_lost(size)
    if isinstance(size, int):
        whole, piece = {CLAUSAL: ("A refutation of", "step"), CASES: ("A proof in", "case")}[certificate.kind]
        evidence = f"{whole} {counted(size, piece)} shows it."
    else:
        evidence = _shortfall(certificate.recipe, formulation, size)
    return fails + f"{scope(certificate.recipe, formulation)} {evidence}".lstrip()


def scope(recipe: Recipe, formulation: Any) -> str:
    """What refuting the formulation shows, where that needs saying. The recipe says what kind it is."""
    if recipe["name"] in _COUNTED and not _plain_count(recipe, formulation):
        return f"It counts {_COUNTED[recipe['name']]}."
    if recipe["name"] == "rules-pairs":
        return "Whatever the earlier moves, two plays that need different last moves look alike."
    if recipe["name"] != "mulligan":
        return ""
    setting = formulation.counts.setting
    if not setting.has_pick:
        mulligans = counted(setting.told[0].mulligans, "Mulligan")
        then = " and then guess Bob's card" if setting.has_guess else ""
        return f"The team cannot play {counted(setting.rounds, 'round')} on {mulligans}{then}."
    tiers = [tier for tier in setting.tiers if tier in recipe["tiers"]]
    when = "when Bob may tell" if tiers == setting.tiers else "even if Bob only ever tells"
    return f"The team loses {when} {' or '.join(map(_title, tiers))} information."


def _shortfall(recipe: Recipe, formulation: Any, count: Count | None) -> str:
    if count and recipe["name"] == "mulligan":
        setting, deck = formulation.counts.setting, formulation.counts.deck
        cases = [case for listener in deck.listeners for case in listener.cases]
        tiers = " and ".join(dict.fromkeys(_title(case.tier) for case in cases))
        who = f"the {counted(len(cases), f'{tiers} case')}" if setting.has_pick else "the team"
        kept = sum(len(group.cards) for group in deck.bob_groups)
        among = f" among {counted(kept, 'essential card')}" if kept < len(setting.bob_cards) else ""
        return f"Bob has {count.choices:,} choices{among}; {who} can cover at most {count.covered:,}."
    if count and recipe["name"] not in ("rules", "rules-by-table"):
        count = _plain_count(recipe, formulation)
    if not count:
        return "Its constraints add up to a contradiction."
    if count.choices == 1:
        return "Whatever the team plays, the adversary has a way to win."
    # Choices that leave equal games are one task, and some tasks are not counted.
    return (
        f"The adversary can set the team at least {count.choices:,} different tasks; "
        f"any tables meet at most {count.covered:,} of those {count.choices:,}."
    )


def _plain_count(recipe: Recipe, formulation: Any) -> Count | None:
    """With no moves in the model, its first volume bound is a contradiction by itself."""
    if recipe["name"] != "rules-volume" or recipe["horizons"] != [0] or not formulation.bounds:
        return None
    _, (nodes, room) = formulation.bounds[min(formulation.bounds)]
    return Count(sum(formulation.volume.needs[at] for at in nodes), room)


def _title(tier: str) -> str:
    return tier[:1].upper() + tier[1:]
