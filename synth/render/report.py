"""One self-contained HTML page about a result. Its verdict is the checker's, never the folder's own."""

import base64
import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from itertools import chain, count, islice
from pathlib import Path
from string import Template
from typing import Any

from synth.formats.document import Document, Heading, Items
from synth.formats.privacy import without_paths
from synth.formats.tables import sorted_rows
from synth.kernel.errors import InputError, Rejected
from synth.kernel.game import Game, Goal, Ignored
from synth.kernel.tables import Strategy, Table
from synth.prose import diff as diff_words
from synth.prose import pages as words
from synth.prose.explanation import game_in_words
from synth.prose.listing import item_column
from synth.prose.story import story_of
from synth.render.document import as_html
from synth.render.explanation import explanation_of
from synth.render.show import compact
from synth.strategies.checking import Check, checked_evidence
from synth.strategies.comparison import Diff
from synth.strategies.diff import compare, contenders
from synth.strategies.loading import PUBLISHED, StrategySource, load_strategy
from synth.strategies.playing import Player, Position
from synth.strategies.standing import Standing, judge

_PAGE = Path(__file__).parent / "page"
_SCRIPTS = ("elements.js", "tables.js", "plays.js", "page.js")
MAX_PLAYS, SAMPLE_PLAYS, SAMPLE_STEPS = 10_000, 400, 30_000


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
    content = {
        "parts": [part for each in standings if (part := _plays(each, diff))],
        "tables": [table for each in standings for table in _tables(each)],
        "given": [_table(table) for table in given.values() if table.rows],
        "diff": diff and _diff(game, diff),
    }
    banner, loss, details, document, confirm, content = without_paths(
        (
            words.banner(evidence),
            check.losing_play,
            words.details(game, rules_file),
            explanation_of(evidence) if check.valid else game_in_words(game, game.parts[0]),
            words.confirmation(evidence, naming, reference == PUBLISHED),
            content,
        )
    )
    folded = "".join(
        f"<details><summary>{title}</summary>{as_html([block])}</details>" for title, block in details.items()
    )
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


def _section(name: str, document: Document, more: str = "") -> str:
    match document:
        case [Heading(title), *body]:
            heading = f"<h2>{escape(title)}</h2>"
            return f'<section id="{name}" class="prose">{heading}{as_html(body)}{more}</section>'
    return ""


def _plays(standing: Standing, diff: Diff | None) -> dict[str, Any] | None:
    part = standing.part
    if not (tree := _play_tree(standing)):
        return None
    other = _play_tree(judge(part, diff.relabelled)) if diff and part.name in diff.relabelling else None
    return {"name": part.name, **tree, "other": other}


def _table(table: Table) -> dict[str, Any]:
    name, header = table.schema.name, table.schema.header
    return {"name": name, "header": header, "rows": sorted_rows(table), "gather": item_column(table.rows)}


def _tables(standing: Standing) -> Iterator[dict[str, Any]]:
    for name, short in compact(standing).items():
        table = standing.arising[name] if standing.wins else short
        yield _table(table) | {"merged": sorted_rows(short) if len(short.rows) < len(table.rows) else None}


def _diff(game: Game, diff: Diff) -> dict[str, Any]:
    tables = [
        {
            "name": name,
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


def _play_tree(standing: Standing) -> dict[str, Any] | None:
    """A strategy's plays as one tree of the adversary's choices, for the page to click through.

    A node has `story`, as indices into `lines`, and then `ask` and `next`, or else `won` and `facts`.
    """
    # A game without end has no count of plays.
    if standing.replay is None or not standing.replay.plays:
        return None
    player, sampled = Player(standing.part, standing.written), standing.replay.plays > MAX_PLAYS
    columns = (column for schema in standing.part.schemas.values() for column in schema.seen)
    ranks = {each.name: {cell: at for at, cell in enumerate(each.cells)} for each in columns}
    lines: dict[tuple[str, str], int] = {}
    nodes: list[dict[str, Any]] = []
    # For each node, the plays that pass through it, and how many steps they take before its own pick.
    groups = [([*(_sample(player, standing) if sampled else player.every_play())], -1)]
    for positions, start in groups:
        play, won, _, fault = positions[0]
        end = next((at for at in range(start + 1, len(play)) if play[at].call.kind != "decide"), len(play))
        story = [lines.setdefault(line, len(lines)) for line in player.story(play[:end], max(start, 0))]
        if end == len(play):
            facts = story_of(standing.part).outcome(play) if won else {}
            nodes.append({"story": story, "won": won, "fault": fault, "facts": facts})
            continue
        call, after = play[end].call, defaultdict(list)
        for position in positions:
            after[position.play[end].cell].append(position)
        # The choices stand in the tables' own order.
        rank = ranks.get(call.name, {})
        cells = sorted(after, key=lambda cell: (rank.get(cell, len(rank)), call.options.index[cell]))
        nodes.append({"story": story, "ask": call.name, "next": [*zip(cells, count(len(groups)))]})
        groups += [(after[cell], end) for cell in cells]
    return {"nodes": nodes, "lines": list(lines), "plays": f"{standing.replay.plays:,}", "sampled": sampled}


def _sample(player: Player, standing: Standing) -> Iterator[Position]:
    """A losing play if there is one, and then plays at random."""
    loss = standing.replay and standing.replay.loss
    steps = 0
    first = [player.retrace(loss.play)] if loss else []
    for position in islice(chain(first, player.random_plays()), SAMPLE_PLAYS):
        yield position
        if (steps := steps + len(position.play)) > SAMPLE_STEPS:
            return
