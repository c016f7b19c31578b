"""`synth check` on the cover that `design --overlapping` stored. No solver is imported.

cover.json names the groups of each size from one card up, and `groups/NAME` beside it holds each certificate.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from synth.families.loader import GameSource, load_game, load_spec
from synth.formats.certificates import CERTIFICATE, read_certificate
from synth.formats.folders import read_folder
from synth.formats.text import read_text
from synth.kernel.certificate import Certificate
from synth.kernel.errors import InputError, Rejected, counted
from synth.kernel.game import Verdict
from synth.kernel.games.mulligan.cover import MAX_CARDS, Group, check_cover, definitions, group_name
from synth.strategies.checking import Check, check_folder
from synth.studies.design.brief import read_brief
from synth.studies.design.layout import COVER, GROUPS
from synth.studies.instances import SPEC


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    format: Literal[1]
    sizes: Annotated[list[list[str]], Field(min_length=1, max_length=MAX_CARDS)]


def cover_file(sizes: Sequence[Sequence[str]]) -> bytes:
    return f"{json.dumps({'format': 1, 'sizes': [sorted(names) for names in sizes]}, indent=2)}\n".encode()


def check_design(game: GameSource, settings: Mapping[str, Any], path: Path) -> Check:
    """`path` is a cover.json or its folder. A folder with a winning deck also has its tables replayed."""
    file = path / COVER if path.is_dir() else path
    if not (path / SPEC).is_file():
        return _check_cover(game, settings, file)
    hint = f"The tables are for the deck in {path / SPEC}. To check only the smaller decks, give {file}."
    try:
        tables = check_folder(load_game(game, settings), path, {})
    except InputError as error:
        raise InputError(f"{error}\n{hint}") from None
    if not tables:
        return replace(tables, hint=tables.hint and hint)
    cover = _check_cover(game, settings, file)
    return replace(tables, reason=f"{tables.reason} {cover.reason}") if cover else cover


def _check_cover(game: GameSource, settings: Mapping[str, Any], file: Path) -> Check:
    brief = read_brief(game, settings)
    try:
        sizes = _read_sizes(file, len(brief.tiers))
        load = partial(load_spec, "spec", source=brief.source)
        check_cover(brief.rules, sizes, partial(_certificate, file.parent / GROUPS), load)
    except Rejected as rejected:
        return Check(valid=False, verdict=Verdict.UNKNOWN, reason=str(rejected))
    reason = (
        f"Under these rules no deck of at most {counted(len(sizes), 'card')} wins, however the tiers are "
        f"defined: each lies in a group that a certificate rules out ({sum(map(len, sizes)):,} in all)."
    )
    # It says nothing of a larger deck, such as the game's own.
    return Check(valid=True, verdict=Verdict.IMPOSSIBLE, reason=reason, conditional=True)


def _read_sizes(file: Path, tiers: int) -> list[list[Group]]:
    try:
        sizes = _Stored.model_validate_json(read_text(file)).sizes
    except ValidationError as invalid:
        raise Rejected(f"{file} is no cover that this release reads. {invalid.errors()[0]['msg']}.") from None
    return [[_group(name, cards, tiers) for name in names] for cards, names in enumerate(sizes, 1)]


def _group(name: str, cards: int, tiers: int) -> Group:
    words, case = name.split("-"), f"[1-{cards}]+"
    if len(words) == tiers and all(re.fullmatch(rf"any|{case}(\.{case})*", word) for word in words):
        group = tuple(None if word == "any" else tuple(sorted(map(_case, word.split(".")))) for word in words)
        if all(tier is None or tier in definitions(cards) for tier in group):
            return group
    raise Rejected(f"{name!r:.80} is no group of {counted(cards, 'card')} in {counted(tiers, 'tier')}.")


def _case(word: str) -> int:
    return sum(1 << int(card) - 1 for card in set(word))


def _certificate(folder: Path, group: Group) -> Certificate:
    place = folder / group_name(group)
    if not (place / CERTIFICATE).is_file():
        raise Rejected(f"{place} holds no {CERTIFICATE}.")
    return read_certificate(read_folder(place))
