"""What a search of every definition found: its record, and the files that list its groups."""

from dataclasses import dataclass, replace

from synth.formats.text import csv_bytes
from synth.kernel.cells import encode
from synth.kernel.errors import counted
from synth.kernel.game import Verdict
from synth.kernel.games.mulligan.cover import group_name, images, relaxed_spec
from synth.studies.design.audit import cover_file
from synth.studies.design.groups import decks_left, groups_left
from synth.studies.design.layout import COVER, GROUP_INDEX
from synth.studies.design.overlapping import Cover, Overlapping
from synth.studies.findings import DeckSize, DesignResult, design_result


@dataclass(frozen=True, kw_only=True)
class OverlappingResult(DesignResult):
    """`sizes` count every definition, and their `open` names the groups that hold the decks still open."""

    partitions: tuple[DeckSize, ...]


def overlapping_result(search: Overlapping) -> OverlappingResult:
    found, cards, floor = design_result(search.partitions), search.cards, search.floor
    covers = search.covers[: search.best[0]] if search.best else search.wanted
    if search.best:
        name, tiers = (
            group_name(search.best[1]),
            relaxed_spec(search.brief.rules, *search.best)["information"],
        )
        cases = {tier: stated["cases"] for tier, stated in tiers.items()}
        found = replace(found, deck=name, cases=cases, evidence=search.ledger.outcome(name).reason)
    reason = [f"Certificates rule out every deck with at most {counted(floor - 1, 'card')}."] * (floor > 1)
    if cards:
        standing = "is the smallest under any definition" if cards == floor else "is not proved smallest"
        verdict, reason = (
            Verdict.STRATEGY,
            [f"A deck of {counted(cards, 'card')} wins, and {standing}.", *reason],
        )
    elif floor > search.partitions.max_cards:
        verdict = Verdict.IMPOSSIBLE
    else:
        verdict, reason = Verdict.UNKNOWN, ["No deck was found.", *reason]
    outcomes = (search.ledger.outcome(name) for cover in search.wanted if cover.left for name in cover.tried)
    stuck = (each.reason for each in outcomes if not each.settled and not each.timed_out)
    found = replace(
        found,
        verdict=verdict,
        reason=" ".join(reason),
        cards=cards,
        smallest=cards == floor,
        at_least=floor,
        searched="overlapping",
        sizes=tuple(_size(search, cover) for cover in covers),
        obstacle=next(stuck, found.obstacle),
    )
    return OverlappingResult(**vars(found), partitions=design_result(search.partitions).sizes)


def group_files(search: Overlapping) -> dict[str, bytes]:
    rows = [["cards", "group", "verdict", "folder", "reason"]]
    for cover in search.covers:
        for name, group in sorted(cover.tried.items()):
            outcome, folder = search.ledger.outcome(name), search.ledger.evidence(name) or ""
            row = [outcome.verdict, folder, encode(outcome.reason)]
            if outcome.verdict == Verdict.STRATEGY and None in group:
                row = [
                    Verdict.UNKNOWN,
                    folder,
                    "The team wins the easier game, which says nothing of a deck.",
                ]
            rows.append([str(cover.cards), name, *row])
    proved = [search.having(cover, Verdict.IMPOSSIBLE) for cover in search.covers[: search.floor - 1]]
    return {GROUP_INDEX: csv_bytes(rows), **({COVER: cover_file(proved)} if proved else {})}


def _size(search: Overlapping, cover: Cover) -> DeckSize:
    winning = [search.best[1]] if search.best and search.best[0] == cover.cards else []
    settled = cover.ruled_out | images(winning, cover.cards)
    decks = decks_left(cover.cards, cover.tiers, set())
    left = groups_left(cover.cards, cover.tiers, search.order[:1], settled)
    return DeckSize(
        cover.cards, decks, decks - cover.left, tuple(map(group_name, winning)), tuple(map(group_name, left))
    )
