"""One self-contained HTML page about a result. Its verdict is the checker's, never the folder's own."""

import base64
import hashlib
import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from synth.formats.document import Block, Document, Grid, Heading, Items
from synth.formats.privacy import without_paths
from synth.formats.tables import sorted_rows
from synth.kernel.errors import InputError, Rejected
from synth.kernel.game import Game
from synth.kernel.goal import Goal, Ignored
from synth.kernel.tables import Strategy, Table
from synth.prose import diff as diff_words
from synth.prose import pages as words
from synth.prose.explanation import game_in_words
from synth.prose.listing import item_column
from synth.prose.story import story_of
from synth.render.document import as_html
from synth.render.explanation import explanation_of, short_form
from synth.render.plays import Route, Row, routes_to, side
from synth.render.show import compact
from synth.strategies.checking import Check, Evidence, checked_evidence
from synth.strategies.comparison import Diff
from synth.strategies.diff import compare, contenders
from synth.strategies.loading import StrategySource, load_strategy
from synth.strategies.short import Short, ShortPart
from synth.strategies.standing import Standing, judge

_PAGE = Path(__file__).parent / "page"
_SCRIPTS = ("elements.js", "tables.js", "casino.js", "plays.js", "page.js")
# A block is folded away past this many lines, or characters.
_LONG_LINES, _LONG_TEXT = 40, 3_000


def report(
    game: Game,
    reference: StrategySource,
    given: Strategy,
    other: StrategySource | None = None,
    ignore: Ignored = frozenset(),
    naming: str = "GAME",
    rules_file: str = "",
) -> tuple[Check, bytes]:
    """The checker's finding, and the page. With `other`, the page also compares the two strategies.

    `naming` is how a command names the game, and `rules_file` is the text of a rules file.
    """
    evidence = checked_evidence(game, reference, Goal(given, ignore=ignore))
    check, standings = evidence.check, []
    # The check has refused bad input already. What is left without tables is a certificate, or invalid.
    with suppress(InputError, Rejected):
        strategy = evidence.strategy or load_strategy(game, reference)
        standings = [judge(part, strategy) for part in game.parts]
    diff = None if other is None else compare(contenders(game, reference), contenders(game, other))
    content = _content(game, standings, given, diff)
    banner, loss, details, document, confirm, content = without_paths(
        (
            words.banner(evidence),
            check.losing_play,
            words.details(game, rules_file),
            _explanation(evidence) if check.valid else game_in_words(game, game.parts[0]),
            words.confirmation(evidence, naming),
            content,
        )
    )
    folded = "".join(_folded(title, block) for title, block in details.items())
    # The game runs up to the second heading.
    end = next((at for at, block in enumerate(document) if at and isinstance(block, Heading)), len(document))
    script = "\n".join((_PAGE / name).read_text("utf-8") for name in _SCRIPTS)
    page = Template((_PAGE / "report.html").read_text("utf-8")).substitute(
        {name: escape(text) for name, text in banner.items()},
        story=as_html([Items(loss, numbered=True)]),
        opening=_section("game", document[:end], folded) + _section("explanation", document[end:]),
        confirm=_section("confirm", confirm),
        # No `<` may stand in a script element, or a user's name could close it.
        content=json.dumps(content, separators=(",", ":")).replace("<", "\\u003c"),
        style=(_PAGE / "report.css").read_text("utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return check, page.encode(errors="backslashreplace")


def _explanation(evidence: Evidence) -> Document:
    return explanation_of(evidence, Short(tuple(map(_literal, short_form(evidence).parts))))


def _literal(short: ShortPart) -> ShortPart:
    """The page plays the tables, so it may state no rule that makes other moves, even winning ones."""
    if short.is_literal:
        return short
    looked_up = {
        name: words.looked_up(short.part, short.original[name], form)
        for name, form in short.forms.items()
        if form.derived
    }
    replay = replace(short.replay, used=dict(short.original))
    return replace(short, forms={**short.forms, **looked_up}, replay=replay)


def _section(name: str, document: Document, more: str = "") -> str:
    match document:
        case [Heading(title), *body]:
            blocks = "\n".join(map(_block, body))
            return f'<section id="{name}" class="prose"><h2>{escape(title)}</h2>{blocks}{more}</section>'
    return ""


def _block(block: Block) -> str:
    match block:
        case Grid(_, rows) if len(rows) > _LONG_LINES:
            return _folded(f"Show the {len(rows):,} rows", block)
        case Items(items) if len(items) > _LONG_LINES or sum(map(len, items)) > _LONG_TEXT:
            return _folded("Show the whole list", block)
    return as_html([block])


def _folded(title: str, block: Block) -> str:
    return f"<details><summary>{title}</summary>{as_html([block])}</details>"


def _content(game: Game, standings: list[Standing], given: Strategy, diff: Diff | None) -> dict[str, Any]:
    """What the page's script shows."""
    parts, tables, routes = [], list[dict[str, Any]](), dict[Row, Route]()
    for standing in standings:
        part, sides, found = standing.part, [standing], {}
        if diff and part.name in diff.relabelling:
            sides.append(judge(part, diff.relabelled))
            rows = {
                (name, tuple(row.situation.values())): row.kind == "differ"
                for name, table in diff.tables.items()
                if name in part.schemas
                for row in table.rows
            }
            routes |= (found := routes_to(rows, *sides))
        a, *b = (side(each, dict.fromkeys(found.values())) for each in sides)
        if a:
            parts.append({"name": part.name, "title": part.title, "sides": [a, *filter(None, b)]})
        tables += _tables(standing, a.get("casino", {}).get("tables", ()) if a else ())
    return {
        "parts": parts,
        "tables": tables,
        "legend": story_of(game.parts[0]).legend,
        "given": [_table(table) for table in given.values() if table.rows],
        "diff": diff and _diff(game, diff, routes),
    }


def _table(table: Table) -> dict[str, Any]:
    name, header = table.schema.name, table.schema.header
    return {"name": name, "header": header, "rows": sorted_rows(table), "gather": item_column(table.rows)}


def _tables(standing: Standing, scripted: Collection[str]) -> Iterator[dict[str, Any]]:
    """The script works out the rows of the `scripted` tables."""
    part = standing.part.name
    for name, short in compact(standing).items():
        table = standing.arising[name] if standing.wins else short
        merged = sorted_rows(short) if len(short.rows) < len(table.rows) else None
        yield _table(Table(table.schema) if name in scripted else table) | {"merged": merged, "part": part}


def _diff(game: Game, diff: Diff, routes: Mapping[Row, Route]) -> dict[str, Any]:
    owners = {name: part.name for part in game.parts for name in part.schemas}
    tables = [
        {
            "name": name,
            "part": owners[name],
            "header": [*game.schemas[name].header[:-1], "note", "A", "B"],
            "rows": [
                [
                    *row.situation.values(),
                    words.difference_note(row),
                    row.a.move if row.a else "-",
                    row.b_move if row.b else "-",
                ]
                for row in table.rows
            ],
            "routes": [routes.get((name, tuple(row.situation.values()))) for row in table.rows],
        }
        for name, table in diff.tables.items()
        if table.rows
    ]
    return {
        "headline": diff_words.headline(diff),
        "summary": diff.summary,
        "notes": [*diff_words.side_lines(diff), *diff_words.relabelling_lines(diff)],
        "counts": diff_words.count_rows(diff),
        "outcomes": diff_words.outcome_rows(diff),
        "relabelling": diff_words.relabelling_rows(diff),
        "tables": tables,
    }
