"""`synth check` on what `design` stored: the deck's tables, the cover, the indexes and the report.

cover.json names the groups of each size from one card up, and `groups/NAME` beside it holds each certificate.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from synth.families.loader import GameSource, load_game, load_spec
from synth.formats.certificates import CERTIFICATE, read_certificate
from synth.formats.document import Grid
from synth.formats.folders import read_folder
from synth.formats.records import Verdict
from synth.formats.shapes import Shape, validate
from synth.formats.studies import COVER, GROUP_INDEX, INDEX, REPORT, SPEC
from synth.formats.text import read_text, split_rows
from synth.kernel.certificate import Certificate
from synth.kernel.errors import InputError, Rejected
from synth.kernel.games.mulligan.cover import MAX_CARDS, Group, check_cover, group_name
from synth.prose import studies as prose
from synth.strategies.checking import Check, check_folder
from synth.studies.design.brief import Brief, read_brief
from synth.studies.design.decks import CASE_NAMES
from synth.studies.design.groups import group_named
from synth.studies.design.search import Design
from synth.studies.design.sizes import Cover
from synth.studies.instances import Outcome, recheck

# What a line of a report claims, however a release words the rest. Some lines only say what was not done.
_CLAIM = re.compile(r"\d+|: strategy|wins,|not proved|smallest|any definition|partitions")
_NO_CLAIM = ("More time", "Decks of over", "Left open", "Searched", "Skipped", "Not searched")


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
            floor = _check_summary(brief, path, groups)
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
    check_cover(brief.rules, groups, partial(_certificate, file.parent / Cover.folder), load)
    return groups


def _check_summary(brief: Brief, folder: Path, covered: list[list[Group]]) -> int:
    """Rebuilds the search from the verdicts that the indexes claim. Returns its floor, or raises Rejected."""
    design = Design(brief, len(CASE_NAMES), (folder / GROUP_INDEX).is_file(), folder)
    for index, sizes in ((INDEX, design.partitions), (GROUP_INDEX, design.covers))[: 1 + bool(design.covers)]:
        for number, row in split_rows(read_text(folder / index), ",", index)[1:]:
            cards, name, verdict, *_ = *row, "", ""
            if index == INDEX and cards == str(len(sizes) + 1):
                design.list_next_size()
            size = next((it for it in sizes if str(it.cards) == cards), None)
            group = size.group(name) if isinstance(size, Cover) else None
            if not size or not (group or name in size.decks) or verdict not in tuple(Verdict):
                raise Rejected(f"{index} row {number} names no deck of that size, or no verdict.")
            if verdict == Verdict.UNKNOWN:
                continue
            if any(group in each for each in covered[size.cards - 1 : size.cards]):
                size.enter(name, Outcome(Verdict.IMPOSSIBLE))
            else:
                size.enter(name, recheck(cell := design.cell(size, name), cell.load()) or Outcome())
            if size.outcomes[name].verdict != verdict:
                raise Rejected(f"{index} row {number} gives {name} as {verdict}, but no evidence shows that.")
    if (folder / REPORT).is_file():
        true = set()
        for block in prose.report(design.result()):
            lines = map(" ".join, block.rows) if isinstance(block, Grid) else [block.text]
            true |= {tuple(_CLAIM.findall(line)) for line in lines}
        for number, line in enumerate(read_text(folder / REPORT).split("\n"), 1):
            if not line.startswith(_NO_CLAIM) and tuple(_CLAIM.findall(line)) not in true:
                raise Rejected(f"{REPORT} line {number} is not what the evidence shows: {line!r:.200}")
    return design.floor


def _certificate(folder: Path, group: Group) -> Certificate:
    place = folder / group_name(group)
    if not (place / CERTIFICATE).is_file():
        raise Rejected(f"{place} holds no {CERTIFICATE}.")
    return read_certificate(read_folder(place))
