"""What a report says around the explanation: the verdict for a stranger, and how to confirm it."""

import shlex
from typing import TYPE_CHECKING

from synth.formats.document import Block, Document, Grid, Heading, Paragraph, Verbatim
from synth.formats.specs import flattened
from synth.kernel.game import Game

if TYPE_CHECKING:
    from synth.strategies.checking import Evidence
    from synth.strategies.comparison import Difference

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


def banner(evidence: "Evidence") -> dict[str, str]:
    """The lines at the top of the page, by their names in its template."""
    check, certificate = evidence.check, evidence.certificate
    conditions = ["under the given rows"] * bool(certificate and certificate.given is not None)
    conditions += ["with columns ignored"] * bool(certificate and certificate.ignore)
    return {
        "game": evidence.game.name,
        "verdict": check.verdict,
        "title": f"{_TITLES[check.verdict]} {', '.join(conditions)}".strip(),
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


def confirmation(evidence: "Evidence", naming: str, is_published: bool) -> Document:
    """`naming` is how a command names the game."""
    goal, is_proof = evidence.goal, evidence.certificate is not None
    flags = ["--given", "GIVEN"] * bool(goal.given)
    flags += [word for table, column in sorted(goal.ignore) for word in ("--ignore", f"{table}.{column}")]

    def command(verb: str, *place: str) -> Verbatim:
        return Verbatim(f"synth {verb} {naming} {shlex.join([*place, *flags])}")

    heading = Heading("Confirm it yourself")
    if is_published:
        text = "With synth installed, run this check of the published answer."
        return [heading, Paragraph(text), command("check", "published")]
    holds = f"DIR is the folder that holds the {'proof' if is_proof else 'tables'}"
    holds += ", and GIVEN holds the given rows, one CSV file for each table" * bool(goal.given)
    afresh: list[Block] = [
        Paragraph("If you do not have that folder, first make one of your own."),
        command("prove" if is_proof else "solve", "--out", "DIR"),
    ]
    opening = Paragraph(f"With synth installed, run this check, which uses no solver. {holds}.")
    return [heading, opening, command("check", "DIR"), *afresh * evidence.check.valid]


def difference_note(row: "Difference") -> str:
    kind = {"differ": "differs", "only_a": "only in A", "only_b": "only in B"}[row.kind]
    entries = (("A", row.a), ("B", row.b))
    return ", ".join([kind, *(f"{side} row {entry.row}" for side, entry in entries if entry and entry.row)])
