"""One self-contained HTML page about a result. Its verdict is the checker's, never the folder's own."""

import base64
import hashlib
import json
import os
import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import replace
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from synth.families.story import story_of
from synth.formats.document import Block, Document, Grid, Heading, Paragraph, Verbatim
from synth.formats.specs import flattened
from synth.formats.tables import sorted_rows
from synth.kernel.errors import InputError, Rejected
from synth.kernel.game import Game, Goal, Ignored
from synth.kernel.tables import Strategy, Table
from synth.render import diff_text
from synth.render.document import as_html
from synth.render.explanation import explanation_of
from synth.render.grouping import item_column
from synth.render.play_tree import play_tree
from synth.render.show import compact
from synth.strategies.checking import Check, Evidence, checked_evidence
from synth.strategies.comparison import Diff, Difference
from synth.strategies.diff import Contender, compare, contenders
from synth.strategies.loading import PUBLISHED, StrategySource, load_strategy, source_path
from synth.strategies.standing import Standing, judge

SIGNATURE = b'<meta name="generator" content="synth report">'
_PAGE = Path(__file__).parent / "page"
_SCRIPTS = ("elements.js", "tables.js", "plays.js", "page.js")
_TITLES = {"strategy": "A winning strategy", "impossible": "Impossible", "unknown": "Invalid"}
_MEANINGS = {
    "strategy": "The team can agree on a plan that wins this game, whatever its adversary does.",
    "impossible": "Whatever plan the team agrees on, its adversary has a way to beat it.",
    "conditional": "Every plan that keeps to the conditions below can be beaten by the team's adversary.",
    "unknown": "This result failed its check, so it does not show whether the game can be won.",
}
_CHECKED = {
    "strategy": "Checked against the game's rules by synth, a strategy synthesizer, when it made this page.",
    "impossible": "synth, a strategy synthesizer, checked the proof with no solver when it made this page.",
    "unknown": "Checked by synth, a strategy synthesizer, when it made this page.",
}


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
    given = {name: _unplaced(table) for name, table in given.items()}
    evidence = checked_evidence(game, reference, Goal(given, ignore=ignore))
    check, standings = evidence.check, []
    # The check has refused bad input already. What is left without tables is a certificate, or invalid.
    with suppress(InputError, Rejected):
        strategy = evidence.strategy or load_strategy(game, reference)
        standings = [judge(part, strategy) for part in game.parts if part.family != "endless"]
    diff = None if other is None else compare(_contenders(game, reference), _contenders(game, other))
    content = {
        "parts": [part for each in standings if (part := _plays(each, diff))],
        "tables": [table for each in standings for table in _tables(each)],
        "given": [_table(table) for table in given.values() if table.rows],
        "diff": diff and _diff(game, diff),
    }
    folder = source_path(reference)

    def public(text: str) -> str:
        """The checker names files by their whole paths."""
        return escape(
            text.replace(f"{folder}{os.sep}", "").replace(str(folder), folder.name)
            if folder and folder.name
            else text
        )

    script = "\n".join((_PAGE / name).read_text("utf-8") for name in _SCRIPTS)
    page = Template((_PAGE / "report.html").read_text("utf-8")).substitute(
        game=escape(game.name),
        verdict=check.verdict,
        title=_TITLES[check.verdict] + _conditions(evidence),
        meaning=_MEANINGS["conditional" if check.conditional else check.verdict],
        reason=public(check.reason),
        story="".join(f"<li>{public(line)}</li>" for line in check.losing_play),
        in_common=public(" ".join(check.in_common)),
        checked=public(check.hint or _CHECKED[check.verdict]),
        opening="\n".join(_opening(evidence, rules_file)),
        confirm=_section(
            "confirm", "Confirm it yourself", as_html(_confirmation(evidence, naming, reference))
        ),
        # No `<` may stand in a script element, or a user's name could close it.
        content=json.dumps(content, separators=(",", ":")).replace("<", "\\u003c"),
        style=(_PAGE / "report.css").read_text("utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return check, page.encode(errors="backslashreplace")


def _unplaced(table: Table) -> Table:
    """The same table, which messages will name without its folder."""
    table = copy(table)
    table.source = ""
    return table


def _contenders(game: Game, source: StrategySource) -> list[Contender]:
    path = source_path(source)
    return [replace(each, name=path.resolve().name) if path else each for each in contenders(game, source)]


def _conditions(evidence: Evidence) -> str:
    if not (certificate := evidence.certificate) or not certificate.conditional:
        return ""
    given, ignored = certificate.given is not None, bool(certificate.ignore)
    return " under the given rows" * given + "," * (given and ignored) + " with columns ignored" * ignored


def _opening(evidence: Evidence, rules_file: str) -> Iterator[str]:
    """The game and then the explanation, as sections."""
    game = evidence.game
    rules = story_of(game.parts[0]).rules_in_words()
    document = explanation_of(evidence) if evidence.check.valid else [Heading("The game"), *rules]
    headings = [(at, escape(block.text)) for at, block in enumerate(document) if isinstance(block, Heading)]
    end = headings[1][0] if headings[1:] else len(document)
    parameters = list(_parameters(game.parameters))
    details: dict[str, Block | None] = {
        "Its parameters": Grid(("Parameter", "Value"), parameters) if parameters else None,
        "Its exact rules, in Python": Verbatim(rules_file) if rules_file else None,
    }
    folded = "".join(
        f"<details><summary>{title}</summary>{as_html([block])}</details>"
        for title, block in details.items()
        if block
    )
    yield _section("game", headings[0][1], as_html(document[1:end]) + folded)
    if headings[1:]:
        yield _section("explanation", headings[1][1], as_html(document[end + 1 :]))


def _section(name: str, title: str, body: str) -> str:
    return f'<section id="{name}" class="prose"><h2>{title}</h2>{body}</section>'


def _confirmation(evidence: Evidence, naming: str, reference: StrategySource) -> Document:
    goal, is_proof = evidence.goal, evidence.certificate is not None
    flags = ["--given", "GIVEN"] * bool(goal.given)
    flags += [word for table, column in sorted(goal.ignore) for word in ("--ignore", f"{table}.{column}")]
    if reference == PUBLISHED:
        command = f"synth check {naming} {shlex.join([PUBLISHED, *flags])}"
        return [Paragraph("With synth installed, run this check of the published answer."), Verbatim(command)]
    holds = f"DIR is the folder that holds the {'proof' if is_proof else 'tables'}"
    holds += ", and GIVEN holds the given rows, one CSV file for each table" * bool(goal.given)
    blocks = [Paragraph(f"With synth installed, run this check, which uses no solver. {holds}.")]
    verb = "prove" if is_proof else "solve"
    check, again = (
        Verbatim(f"synth {command} {naming} {shlex.join([*place, *flags])}")
        for command, place in (("check", ["DIR"]), (verb, ["--out", "DIR"]))
    )
    afresh: list[Block] = [Paragraph("If you do not have that folder, first make one of your own."), again]
    return [*blocks, check, *afresh * evidence.check.valid]


def _plays(standing: Standing, diff: Diff | None) -> dict[str, Any] | None:
    part = standing.part
    if not (tree := play_tree(standing)):
        return None
    other = play_tree(judge(part, diff.relabelled)) if diff and part.name in diff.relabelling else None
    return {"name": part.name, **tree, "other": other}


def _table(table: Table) -> dict[str, Any]:
    schema = table.schema
    return {
        "name": schema.name,
        "header": schema.header,
        "rows": sorted_rows(table),
        "gather": item_column(table),
    }


def _tables(standing: Standing) -> Iterator[dict[str, Any]]:
    for name, short in compact(standing).items():
        table = standing.arising[name] if standing.wins else short
        yield _table(table) | {"merged": sorted_rows(short) if len(short.rows) < len(table.rows) else None}


def _diff(game: Game, diff: Diff) -> dict[str, Any]:
    def note(row: Difference) -> str:
        entries = (("A", row.a), ("B", row.b))
        places = [f"{side} row {entry.row}" for side, entry in entries if entry and entry.row]
        return ", ".join(
            [{"differ": "differs", "only_a": "only in A", "only_b": "only in B"}[row.kind], *places]
        )

    tables = [
        {
            "name": name,
            "header": [*game.schemas[name].header[:-1], "note", "A", "B"],
            "rows": [
                [
                    *row.situation.values(),
                    note(row),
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
        "headline": diff_text.headline(diff),
        "summary": diff.summary,
        "notes": [*diff_text.side_lines(diff), *diff_text.relabelling_lines(diff)],
        "counts": diff_text.count_rows(diff),
        "outcomes": diff_text.outcome_rows(diff),
        "relabelling": diff_text.relabelling_rows(diff),
        "tables": tables,
    }


def _parameters(parameters: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for key, value in flattened(parameters):
        yield key, ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
