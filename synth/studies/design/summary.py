"""Whether a design's indexes and its report say only what the evidence shows. It can only refuse."""

import re
from pathlib import Path

from synth.formats.document import Grid
from synth.formats.records import Verdict
from synth.formats.studies import GROUP_INDEX, INDEX, REPORT
from synth.formats.text import read_text, split_rows
from synth.kernel.errors import Rejected
from synth.kernel.games.mulligan.cover import Group
from synth.prose import studies as prose
from synth.studies.design.brief import Brief
from synth.studies.design.decks import CASE_NAMES
from synth.studies.design.search import Design
from synth.studies.design.sizes import Cover
from synth.studies.instances import Outcome, recheck

# What a line of a report claims, however a release words the rest. Some lines only say what was not done.
_CLAIM = re.compile(r"\d+|: strategy|wins,|not proved|smallest|any definition|partitions")
_NO_CLAIM = ("More time", "Decks of over", "Left open", "Searched", "Skipped", "Not searched")


def check_summary(brief: Brief, folder: Path, covered: list[list[Group]]) -> int:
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
