"""What `show`, `play` and `report` say around the tables, the story and the explanation."""

import shlex
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from synth.formats.document import Block, Document, Grid, Heading, Paragraph, Verbatim
from synth.formats.specs import flattened
from synth.formats.spelling import suggest
from synth.formats.tables import sorted_rows
from synth.kernel.calls import Call
from synth.kernel.cells import Cell
from synth.kernel.errors import abridge, counted
from synth.kernel.game import Game, Part
from synth.kernel.tables import Strategy, Table
from synth.prose.forms import Form
from synth.prose.story import story_of

if TYPE_CHECKING:
    from synth.strategies.checking import Evidence
    from synth.strategies.comparison import Difference
    from synth.strategies.standing import Standing

_LEGEND = "* is any value, and ? is any one play. The most specific row that fits gives the move."
_LISTED_OPTIONS = 16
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


def tables_in_words(standing: "Standing", tables: Strategy) -> Iterator[Block]:
    for name, table in tables.items():
        size, arising = counted(len(table.rows), "row"), len(standing.arising[name].rows)
        if standing.wins and arising != len(table.rows):
            size += f" for {counted(arising, 'situation')}"
        yield from (Heading(f"{name}.csv: {size}"), Grid(table.schema.header, sorted_rows(table)))


def finding(standings: Sequence["Standing"], has_wildcards: bool) -> Document:
    text = "These tables do not win, and those that fail are shown as written. `synth check` says why."
    if all(standing.wins for standing in standings):
        plays = sum(standing.replay.plays for standing in standings if standing.replay)
        text = f"These tables win all {counted(plays, 'play')}." if plays else "These tables win for ever."
    return [Paragraph(text), *[Paragraph(_LEGEND)] * has_wildcards]


def question(call: Call) -> str:
    options = abridge((cell or "(empty)" for cell in call.options.cells), _LISTED_OPTIONS)
    return f"Choose {call.name}: {options}"


def misfit(typed: str, call: Call, fitting: Sequence[Cell]) -> str:
    """Why an answer names no one option."""
    if fitting:
        return f"{typed} could be {abridge(fitting)}."
    return f"{typed:.60} is not an option. {suggest(typed, call.options.cells)}"


def ending(won: bool, fault: str) -> str:
    return "The team wins." if won else f"{fault} The team loses.".lstrip()


def banner(evidence: "Evidence") -> dict[str, str]:
    """The lines at the top of the page, by their names in its template."""
    check, certificate = evidence.check, evidence.certificate
    conditions = ["under the given rows"] * bool(certificate and certificate.given is not None)
    conditions += ["with columns ignored"] * bool(certificate and certificate.ignore)
    whose = ": the published answer" * evidence.is_published
    return {
        "game": evidence.game.name,
        "verdict": check.verdict,
        "title": f"{_TITLES[check.verdict]} {', '.join(conditions)}".strip() + whose,
        "meaning": _MEANINGS["conditional" if check.conditional else check.verdict],
        "reason": check.reason,
        "in_common": " ".join(check.in_common),
        "checked": check.hint or _CHECKED[check.verdict],
    }


def details(game: Game, rules_file: str) -> dict[str, Block]:
    """What the page folds away, by its title."""
    blocks: dict[str, Block] = {}
    if rows := [(key, _setting(value)) for key, value in flattened(game.parameters)]:
        blocks["Its parameters"] = Grid(("Parameter", "Value"), rows)
    if rules_file:
        blocks["Its rules file"] = Verbatim(rules_file)
    return blocks


def _setting(value: object) -> str:
    values = value if isinstance(value, list | tuple) else [value]
    return ", ".join(repr(each) if " " in str(each) else str(each) for each in values)


def confirmation(evidence: "Evidence", naming: str) -> Document:
    """`naming` is how a command names the game."""
    goal, is_proof = evidence.goal, evidence.certificate is not None
    flags = ["--given", "GIVEN"] * bool(goal.given)
    flags += [word for table, column in sorted(goal.ignore) for word in ("--ignore", f"{table}.{column}")]

    def command(verb: str, *place: str) -> Verbatim:
        return Verbatim(f"synth {verb} {naming} {shlex.join([*place, *flags])}")

    heading = Heading("Confirm it yourself")
    if evidence.is_published:
        text = "With synth installed, run this check of the published answer."
        return [heading, Paragraph(text), command("check", "published")]
    files = "proof" if is_proof else "CSV files"
    given = " GIVEN is a folder with the given rows, one CSV file for each table." * bool(goal.given)
    if not evidence.check.valid:
        text = f"With synth installed, put this result's {files} in a folder DIR, and run this check.{given}"
        return [heading, Paragraph(text), command("check", "DIR")]
    making = f"With synth installed, this writes a result of your own to a new folder, DIR.{given}"
    checking = f"This checks it with no solver. It checks this page's result too, if you have its {files}."
    solve = command("prove" if is_proof else "solve", "--out", "DIR")
    return [heading, Paragraph(making), solve, Paragraph(checking), command("check", "DIR")]


def looked_up(part: Part, table: Table, derived: Form) -> Form:
    """In place of directions that would make other moves than the table does."""
    name = table.schema.name
    text = f"{story_of(part).doing(name)} as the table {name} says, under Tables below."
    return Form([Paragraph(f"{derived.idea} {text}")], 0, table.move, working=derived.working)


def difference_note(row: "Difference") -> str:
    kind = {"differ": "differs", "only_a": "only in A", "only_b": "only in B"}[row.kind]
    entries = (("A", row.a), ("B", row.b))
    return ", ".join([kind, *(f"{side} row {entry.row}" for side, entry in entries if entry and entry.row)])
