"""What a search says: its stages, what to try when time runs out, and what its improvements came to."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import groupby
from pathlib import PurePath
from typing import TYPE_CHECKING

from synth.formats.document import Block, Document, Items, Paragraph
from synth.kernel.errors import abridge, counted

if TYPE_CHECKING:
    from synth.runtime.progress import Progress
    from synth.search.conflicts import Conflict, GivenRow
    from synth.search.near import Nearest
    from synth.search.solve import Request

SHOWN_ROWS = 20
_LONGER = "Try a longer --time-limit"


class Stage(StrEnum):
    READING = "Reading the game"
    EXPLORING = "Exploring the rules"
    ROWS = "Reading the given rows"
    BUILDING = "Building the model"
    SEARCHING = "Searching"
    SOLVING_CASES = "Solving the cases"
    CHECKING_CASES = "Checking the cases"
    CHECKING = "Checking the certificate"
    REPLAYING = "Replaying the tables"
    SIMPLIFYING = "Looking for a simpler strategy"
    BLAMING = "Looking for the given rows to blame"


def searching(solvers: Sequence[str], within: int | None = None) -> str:
    bound = "" if within is None else f" within distance {within}"
    return f"{Stage.SEARCHING}{bound} with {', '.join(dict.fromkeys(solvers))}"


def advice(request: "Request", reached: "Progress") -> str:
    """What to try, after time ran out with no answer."""
    work, solver = request.work, request.effort.solver
    match reached.step:
        case None | Stage.READING | Stage.ROWS:
            return f"{_LONGER}."
        case Stage.EXPLORING if reached.obstacle:
            return f"{_LONGER}, or change the rules so that equal states merge."
        case Stage.EXPLORING:
            return f"{_LONGER} or a smaller game, or carry less from turn to turn, so that more states merge."
        case Stage.BUILDING:
            return f"{_LONGER} or a smaller game."
        case Stage.CHECKING_CASES if work:
            return f"Every case is solved, and kept in {work}. Checking them takes one run with more time."
        case Stage.SOLVING_CASES if work:
            return f"The finished cases are kept in {work}, and the same command goes on from them."
        case Stage.CHECKING | Stage.CHECKING_CASES | Stage.REPLAYING:
            return "There was an answer to check, so a somewhat longer --time-limit may be enough."
    if solver == "auto" and not reached.size:
        # A game with no model may take no rows.
        return f"{_LONGER} or a smaller game."
    other = f"{_LONGER}, or {'fix some rows with --given' if solver == 'auto' else '--solver auto'}."
    if reached.size and work is None and request.near is None and solver != "cp":
        return f"{other} With --work DIR, a long search keeps its finished cases and can be resumed."
    return other


def simplicity(finished: bool) -> str:
    if finished:
        return "No simpler strategy was found, but one may exist."
    return "The search for a simpler strategy was cut short, and this is the simplest that it had found."


def solved_afresh(search: "Nearest") -> str:
    where = f" for the {search.part.title}" * (len(search.game.parts) > 1)
    floor = f"At least {counted(search.floor, 'move')} must change. " * (search.floor > 0)
    return (
        f"Nothing near your tables was found{where}, so these were solved afresh."
        f" {floor}A longer --time-limit may find nearer ones."
    )


def conflict_in_words(conflict: "Conflict") -> Document:
    rows = conflict.rows
    if not rows:
        return [Paragraph("No given row is to blame: the verdict is the same without them.")]
    if len(rows) == 1:
        claim = "This given row cannot hold" + ", even alone" * conflict.minimal
    else:
        spare = "though the rest can if any one is dropped" if conflict.minimal else "and fewer might do"
        claim = f"These {len(rows):,} given rows cannot hold together, {spare}"
    blocks: list[Block] = [Paragraph(f"{claim}.")]
    for file, listed in groupby(rows[:SHOWN_ROWS], key=lambda row: row.file):
        blocks += [Paragraph(f"In {PurePath(file).name}:"), Items(list(map(_given_row, listed)))]
    if (hidden := len(rows) - SHOWN_ROWS) > 0:
        blocks.append(Paragraph(f"With --json, {counted(hidden, 'more row')} can be seen."))
    return blocks


def _given_row(row: "GivenRow") -> str:
    place = f"row {row.line}: " if row.line else ""
    unless = f", except as in row{'s' * (len(row.unless) > 1)} {abridge(row.unless)}" if row.unless else ""
    return f"{place}{row.situation} -> {row.move}{unless}"
