"""What a sweep or a design covered, ruled out and left open, in words."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from synth.formats.document import Grid, Paragraph
from synth.formats.specs import set_flags
from synth.formats.studies import GROUP_INDEX, INDEX, PICTURE, SPEC, TABLE
from synth.kernel.cells import encode
from synth.kernel.errors import abridge, counted
from synth.prose.verdicts import NOT_KEPT

if TYPE_CHECKING:
    from synth.studies.findings import DeckSize, DesignResult, SweepResult

EASIER_GAME = "The team wins the easier game, which says nothing of a deck."
_SCOPES = {
    "partitions": (
        "Searched: decks in which each tier's cases are a partition, up to renaming cards and cases.",
        "Skipped: decks with two cards that share their case in every tier. Nothing told or guessed parts",
        "  such twins, so the deck has the same verdict as the smaller one without one of them.",
        "Not searched: decks with overlapping cases, which are not partitions. Nothing here rules them out.",
    ),
    "overlapping": (
        "Searched: decks in which each tier's cases are any sets that hold every card, up to renaming cards.",
        "Skipped: decks with a case inside another of its tier. Such a case only helps Bob, so a deck that",
        "  wins also wins without that case.",
    ),
}


def sweep_steps(sweep: "SweepResult", game: str) -> list[str]:
    if sweep.out is None:
        return [NOT_KEPT]
    lines = [f"Wrote {sweep.out / TABLE} and {sweep.out / PICTURE}."]
    if reused := sum(cell.reused for cell in sweep.cells):
        lines.append(f"Checked again, and kept: {counted(reused, 'stored cell')}.")
    if redone := sweep.redone:
        lines.append(f"Decided afresh, as what was stored did not pass for this game: {abridge(redone)}.")
    if sweep.counts["unknown"]:
        lines.append("Run it again, perhaps with a longer --time-limit, to retry only the unknown cells.")
    for cell in [cell for cell in sweep.cells if cell.folder][:1]:
        check = _check(game, cell.folder, *(f"--ignore={name}" for name in sweep.ignore))
        lines += ["Each decided cell is a result of its own:", f"{check} {set_flags(cell.parameters)}"]
    return lines


def conclusion(cards: int | None, floor: int, max_cards: int, overlapping: bool) -> str:
    """A deck of `cards` wins, and certificates rule out every deck with fewer than `floor`."""
    decks = "every deck" if overlapping else "every deck of partitions"
    proved = [f"Certificates rule out {decks} with at most {counted(floor - 1, 'card')}."] * (floor > 1)
    if cards is None:
        return " ".join(proved if floor > max_cards else ["No deck was found.", *proved])
    among = "under any definition" if overlapping else "whose tiers are partitions"
    standing = f"is the smallest {among}" if cards == floor else "is not proved smallest"
    return " ".join([f"A deck of {counted(cards, 'card')} wins, and {standing}.", *proved])


def report(design: "DesignResult") -> Iterator[Paragraph | Grid]:
    """`check` compares the figures in each line of a stored report with these, so keep them together."""
    lines = [f"Verdict: {design.verdict}. {design.reason}"]
    for tier, cases in (design.cases or {}).items():
        sets = " ".join("{" + ", ".join(map(str, cards)) + "}" for cards in cases.values())
        lines.append(f"  {encode(tier)}: {sets}")
    lines += [f"  {design.evidence}"] * bool(design.evidence)
    yield from map(Paragraph, [*lines, "", *_rules(design.rules), ""])
    yield from _sizes(design.sizes, design.cards)
    tried = len(design.sizes)
    if larger := (design.partitions or ())[tried:]:
        only = f"Of the decks of over {counted(tried, 'card')}, only partitions were tried:"
        yield from (Paragraph(only), Paragraph(""), *_sizes(larger, design.cards))
    lines = [f"More time would not settle some: {design.obstacle}"] * bool(design.obstacle)
    why = f": the next size has over {design.too_many:,} decks, which is the limit" if design.too_many else ""
    lines.append(f"Decks of over {counted(tried + len(larger), 'card')} were not tried{why}.")
    yield from map(Paragraph, [*lines, *_SCOPES[design.searched]])


def design_steps(design: "DesignResult", game: str, settings: Sequence[str]) -> list[str]:
    if (out := design.out) is None:
        return [NOT_KEPT]
    listed, index = ("group of decks", GROUP_INDEX) if design.searched == "overlapping" else ("deck", INDEX)
    lines = [f"{out / index} lists each {listed} and its evidence."]
    if design.deck:
        return [*lines, f"Wrote {out / SPEC} and its tables. Next:", _check(out / SPEC, out)]
    flags = [word for setting in settings for word in ("--set", setting)]
    return [*lines, "Next:", _check(game, out, *flags)] if design.at_least > 1 else lines


def other_deck(spec: Path, cover: Path | None) -> str:
    return (
        f"The tables are for the deck in {spec}."
        + f" To check only the smaller decks, give {cover}." * bool(cover)
    )


def cover_holds(cards: int, groups: int) -> str:
    return (
        f"Under these rules no deck of at most {counted(cards, 'card')} wins, however the tiers are "
        f"defined: each lies in a group that a certificate rules out ({groups:,} in all)."
    )


def summary_holds(floor: int | None) -> str:
    """With a `floor`, no deck of partitions with fewer cards wins."""
    below = (
        f"No deck of partitions with at most {counted(floor - 1, 'card')} wins. "
        if floor and floor > 1
        else ""
    )
    return f"{below}Evidence bears out each verdict in the index, and the report's figures."


def _check(*words: object) -> str:
    return "  " + shlex.join(["synth", "check", *map(str, words)])


def _sizes(sizes: Sequence["DeckSize"], winner: int | None) -> Iterator[Paragraph | Grid]:
    counts = [
        (it.cards, it.decks, it.ruled_out, len(it.winning), it.decks - it.ruled_out - len(it.winning))
        for it in sizes
    ]
    if sizes:
        yield Grid(("cards", "decks", "ruled out", "win", "open"), [list(map(str, row)) for row in counts])
        yield Paragraph("")
    for size in (size for size in sizes if size.open):
        needless = winner is not None and size.cards >= winner
        which = "none would be smaller than the deck found" if needless else abridge(size.open)
        yield Paragraph(f"Left open at {counted(size.cards, 'card')}: {which}.")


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
