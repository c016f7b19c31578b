"""`synth check` on what `design` stored: the deck's tables, the cover, the indexes and the report.

cover.json names the groups of each size from one card up, and `groups/NAME` beside it holds each certificate.
"""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from synth.families.loader import GameSource, load_game, load_spec
from synth.formats.certificates import CERTIFICATE, read_certificate
from synth.formats.folders import read_folder
from synth.formats.records import Verdict
from synth.formats.shapes import Shape, validate
from synth.formats.studies import COVER, DECKS, GROUPS, INDEX, SPEC
from synth.formats.text import read_text
from synth.kernel.certificate import Certificate, check_certificate
from synth.kernel.errors import InputError, Rejected
from synth.kernel.games.mulligan.cover import MAX_CARDS, Group, check_cover, group_name
from synth.kernel.goal import Goal
from synth.prose import studies as prose
from synth.strategies.checking import Check, check_folder
from synth.studies.design.brief import Brief, read_brief
from synth.studies.design.decks import EMPTY, deck_name, grown
from synth.studies.design.groups import group_named
from synth.studies.design.summary import check_summary


class _CoverFile(Shape):
    format: Literal[1]
    sizes: list[list[str]]


def check_design(game: GameSource, settings: Mapping[str, Any], path: Path) -> Check:
    """`path` is a cover.json or a design's folder."""
    cover, tables = path / COVER if path.is_dir() else path, None
    if (path / SPEC).is_file():
        hint = prose.other_deck(path / SPEC, cover if cover.is_file() else None)
        try:
            tables = check_folder(load_game(game, settings), path)
        except InputError as error:
            raise InputError(f"{error}\n{hint}") from None
        if not tables:
            return replace(tables, hint=tables.hint and hint)
    brief, said = read_brief(game, settings), []
    try:
        groups = _check_cover(brief, cover) if cover.is_file() else []
        if groups:
            said.append(prose.cover_holds(len(groups), sum(map(len, groups))))
        floor = len(groups) + 1
        if (path / INDEX).is_file():
            claimed = check_summary(brief, path, groups)
            floor = floor if groups else claimed
            _check_partitions(brief, path / DECKS, 0 if groups else floor - 1)
            said.append(prose.summary_holds(None if groups else floor))
    except Rejected as rejected:
        return Check(valid=False, verdict=Verdict.UNKNOWN, reason=str(rejected))
    if tables:
        return replace(tables, reason=" ".join([tables.reason, *said]))
    # It says nothing of a larger deck, such as the game's own.
    verdict = Verdict.IMPOSSIBLE if floor > 1 else Verdict.UNKNOWN
    return Check(valid=True, verdict=verdict, reason=" ".join(said), conditional=True)


def _check_cover(brief: Brief, file: Path) -> list[list[Group]]:
    try:
        sizes = validate(_CoverFile, json.loads(read_text(file)), COVER).sizes
    except (InputError, ValueError, TypeError, RecursionError):
        sizes = []
    if not 1 <= len(sizes) <= MAX_CARDS:
        raise Rejected(f"{file} is no cover that this release reads.")
    groups = [[group_named(name, n, len(brief.tiers)) for name in it] for n, it in enumerate(sizes, 1)]
    load = partial(load_spec, "spec", source=brief.source)
    check_cover(brief.rules, groups, lambda it: _certificate(file.parent / GROUPS / group_name(it)), load)
    return groups


def _check_partitions(brief: Brief, folder: Path, most: int) -> None:
    """Raises Rejected unless every deck of partitions with at most so many cards loses."""
    decks = {EMPTY}
    for _ in range(most):
        for deck in (decks := set(grown(decks, len(brief.tiers)))):
            game = load_spec("spec", brief.document(deck), brief.source)
            check_certificate(game, _certificate(folder / deck_name(deck)), Goal())


def _certificate(place: Path) -> Certificate:
    if not (place / CERTIFICATE).is_file():
        raise Rejected(f"{place} holds no {CERTIFICATE}.")
    return read_certificate(read_folder(place))
