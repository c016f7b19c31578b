"""Saying exactly what a design search covered, ruled out and left open."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from synth.kernel.cells import encode
from synth.kernel.errors import abridge, counted
from synth.render.layout import NOT_KEPT, aligned
from synth.studies.design.layout import GROUP_INDEX
from synth.studies.design.smallest import INDEX, MAX_DECKS
from synth.studies.design.summary import OverlappingResult
from synth.studies.findings import DeckSize, DesignResult
from synth.studies.instances import SPEC

SCOPE = (
    "Searched: decks in which each tier's cases are a partition, up to renaming cards and cases.",
    "Skipped: decks with two cards that share their case in every tier. Nothing told or guessed parts",
    "  such twins, so the deck has the same verdict as the smaller one without one of them.",
    "Not searched: decks with overlapping cases, which are not partitions. Nothing here rules them out.",
)
OVERLAPPING_SCOPE = (
    "Searched: decks in which each tier's cases are any sets that hold every card, up to renaming cards.",
    "Skipped: decks with a case inside another of its tier. Such a case only helps Bob, so if the deck wins,",
    "  it also wins without that case.",
)


def report(design: DesignResult) -> list[str]:
    lines = [f"Verdict: {design.verdict}. {design.reason}"]
    for tier, cases in (design.cases or {}).items():
        sets = " ".join("{" + ", ".join(map(str, cards)) + "}" for cards in cases.values())
        lines.append(f"  {encode(tier)}: {sets}")
    lines += [f"  {design.evidence}"] * bool(design.evidence)
    lines += ["", *_rules(design.rules), "", *_sizes(design.sizes, design.cards)]
    tried, scope = len(design.sizes), list(SCOPE)
    if isinstance(design, OverlappingResult):
        scope = list(OVERLAPPING_SCOPE)
        if larger := design.partitions[tried:]:
            only = f"Of the decks of over {counted(tried, 'card')}, only partitions were tried:"
            lines += [only, "", *_sizes(larger, design.cards)]
            tried += len(larger)
    lines += [f"More time would not settle some: {design.obstacle}"] * bool(design.obstacle)
    why = f": the next size has over {MAX_DECKS:,} decks, which is the limit" if design.too_many else ""
    return [*lines, f"Decks of over {counted(tried, 'card')} were not tried{why}.", *scope]


def next_steps(design: DesignResult, game: str, settings: Sequence[str]) -> list[str]:
    if (out := design.out) is None:
        return [NOT_KEPT]
    lines = [f"{out / INDEX} lists each deck and its evidence."]
    if isinstance(design, OverlappingResult):
        lines = [f"{out / GROUP_INDEX} lists each group of decks and its evidence."]
        if not design.deck and design.at_least > 1:
            flags = [word for setting in settings for word in ("--set", setting)]
            lines += ["Next:", f"  {shlex.join(['synth', 'check', game, str(out), *flags])}"]
    check = shlex.join(["synth", "check", str(out / SPEC), str(out)])
    won = [f"Wrote {out / SPEC} and its tables. Next:", f"  {check}"] if design.deck else []
    return [*lines, *won]


def _sizes(sizes: Sequence[DeckSize], winner: int | None) -> list[str]:
    if not sizes:
        return []
    counts = [
        (it.cards, it.decks, it.ruled_out, len(it.winning), it.decks - it.ruled_out - len(it.winning))
        for it in sizes
    ]
    lines = [*aligned([("cards", "decks", "ruled out", "win", "open"), *counts], right_from=0), ""]
    for size in (size for size in sizes if size.open):
        needless = winner is not None and size.cards >= winner
        which = "none would be smaller than the deck found" if needless else abridge(size.open)
        lines.append(f"Left open at {counted(size.cards, 'card')}: {which}.")
    return lines


def _rules(rules: Mapping[str, Any]) -> list[str]:
    lines = [f"Rules: {counted(rules['rounds'], 'round')}."]
    for name, tier in rules["information"].items():
        granted = counted(tier["mulligans"], "Mulligan")
        lines.append(f"  Tier {encode(name)} grants {granted}, and costs {tier['guess_cost']} to guess.")
    if prologue := rules.get("prologue"):
        granted = counted(prologue["mulligans"], "Mulligan")
        lines.append(f"  The prologue has {counted(prologue['rounds'], 'round')} and {granted}.")
    if epilogue := rules.get("epilogue"):
        granted = ", ".join(f"{encode(name)} {count}" for name, count in epilogue["mulligans"].items())
        lines.append(f"  The epilogue has {counted(epilogue['rounds'], 'round')}, and Mulligans: {granted}.")
    return lines
