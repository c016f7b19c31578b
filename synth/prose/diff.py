"""A diff in words: which tables are alike, where the others part, and how one side was relabelled."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from synth.formats.document import listed
from synth.kernel.cells import Cell
from synth.kernel.errors import abridge, counted, figure
from synth.kernel.tables import Schema, Situation, Strategy, Table
from synth.prose.forms import named, shown
from synth.prose.story import story_of

if TYPE_CHECKING:
    from synth.strategies.comparison import Diff, Difference, Entry, TableDiff
    from synth.strategies.standing import Standing

EXAMPLES, MAX_SENTENCES, MAX_VALUES = 2, 5, 8
_CONVENTIONS = "The published answer leaves a few details open, and they were settled to fit best."
TRIED = {
    "deck": "renaming the cards as the deck allows, swapping colours, and reversing the Master's signals",
    "game": "every symmetry of the game that renames rows and moves within each table, for an exact fit only",
    "none known": "none, as synth knows no symmetry of these tables",
    "too large": "none, as the game is too large",
    "illegal move": "none, as a table has a row or a move that the game does not offer",
}


def findings(diff: Diff) -> list[str]:
    """What is the same and what is not. One or two rows that differ say more than any summary."""
    rows = [row for table in diff.tables.values() for row in table.rows]
    differing = [row for row in rows if row.kind == "differ"]
    if diff.same or 0 < len(differing) <= EXAMPLES:
        return [headline(diff), *(line for row in differing for line in _example(row)), *diff.summary]
    # Beside rows that differ, the rows on one side only are their consequences.
    first, *rest = *diff.summary, *_example((differing or rows)[0])
    return [f"Different. {first}", *rest]


def headline(diff: Diff) -> str:
    tables = diff.tables.values()
    agree, differ = sum(table.agree for table in tables), sum(table.differ for table in tables)
    if diff.same:
        return f"The same up to relabelling, in all {counted(agree, 'arising row')}."
    alone = sum(table.only_a + table.only_b for table in tables)
    return (
        f"Different: {counted(differ, 'row')} {'differs' if differ == 1 else 'differ'}, "
        f"{agree:,} agree{'s' * (agree == 1)}, and {alone:,} arise{'s' * (alone == 1)} on one side only."
    )


def side_lines(diff: Diff) -> list[str]:
    return [
        f"{letter}: {side.name}. {side.reason}"
        + (f" Not compared: {counted(side.unused, 'row')} never used." if side.unused else "")
        for letter, side in (("A", diff.a), ("B", diff.b))
    ]


def count_rows(diff: Diff) -> list[tuple[str, ...]]:
    counts = [
        (name, *(f"{count:,}" for count in (table.agree, table.differ, table.only_a, table.only_b)))
        for name, table in diff.tables.items()
    ]
    return [("Table", "Agree", "Differ", "Only in A", "Only in B"), *counts]


def outcome_rows(diff: Diff) -> list[tuple[str, ...]]:
    """With a header, unless there is nothing to compare."""
    totals: dict[str, tuple[Counter[str], ...]] = defaultdict(lambda: (Counter(), Counter()))
    for at, side in enumerate((diff.a, diff.b)):
        for facts in side.outcomes.values():
            for fact, counts in facts.items():
                totals[fact.replace("_", " ")][at].update(counts)
    rows = [
        (fact, *(", ".join(f"{value}: {n:,}" for value, n in counts.items()) or "-" for counts in sides))
        for fact, sides in totals.items()
    ]
    return [("Plays won, by", "A", "B"), *rows] if rows else []


def relabelling_lines(diff: Diff) -> list[str]:
    parts = diff.relabelling
    lines = list(dict.fromkeys(f"Relabellings tried: {alignment.tried}." for alignment in parts.values()))
    for name, alignment in parts.items():
        doubt = "" if alignment.best or not alignment.details else " A closer fit may have been missed."
        lines.append(f"Chosen for B{f' ({name})' if len(parts) > 1 else ''}: {alignment.chosen}.{doubt}")
    return lines + [_CONVENTIONS] * bool(diff.a.convention or diff.b.convention)


def relabelling_rows(diff: Diff) -> list[tuple[str, ...]]:
    """Every change that was made to B, after a header."""
    rows: list[tuple[str, ...]] = [("Part", "In B", "Becomes")]
    for part, alignment in diff.relabelling.items():
        details = alignment.details
        changes = [*details.get("cards", {}).items(), *details.get("cases", {}).items()]
        changes += details.get("rows", ())
        changes += [("Red and Black in every round", "swapped")] * details.get("colours_swapped", False)
        changes += [
            (f"Red and Black in round {now}" + f" after Bob's {listed(pasts, 'or')}" * bool(pasts), "swapped")
            for now, pasts in _swaps(details).items()
        ]
        changes += [
            (
                f"The Master's signal in round {len(bob)}, when (in A's colours) "
                + f"{told} is told, " * bool(told)
                + f"Bob has played {bob}"
                + f" and the Master {master}" * bool(master),
                "reversed",
            )
            for told, bob, master in details.get("free_bits_flipped", ())
        ]
        rows += [(part, *change) for change in changes]
    return [row[len(diff.relabelling) == 1 :] for row in rows]


def _describe(situation: Mapping[str, Cell]) -> str:
    return named(situation.items()) or "nothing seen"


def _example(row: Difference) -> list[str]:
    def place(entry: Entry) -> str:
        return entry.file if entry.row is None else f"{entry.file} row {entry.row}"

    def rule(entry: Entry) -> str:
        return f"{place(entry)}: {_describe(entry.situation)} -> {shown(entry.move)}"

    if not (row.a and row.b):
        return [
            f"  Only in {letter}: {rule(entry)}" for letter, entry in (("A", row.a), ("B", row.b)) if entry
        ]
    if (row.b.situation, row.b.move) == (row.situation, row.b_move):
        return [f"  {rule(row.a)}", f"    but B has {shown(row.b.move)} ({place(row.b)})"]
    return [f"  {rule(row.a)}", f"    but B, relabelled, has {shown(str(row.b_move))} ({rule(row.b)})"]


def why_losing(refusals: Sequence[str], lacks_a_table: bool, lost: int, plays: int) -> str:
    """Empty for a side that wins."""
    if refusal := " ".join(filter(None, refusals)):
        return refusal
    if lacks_a_table:
        return "It lacks a table, so it cannot win."
    return f"The tables fail in {figure(lost)} of {counted(plays, 'play')}." if lost else ""


def spelt_out(details: Mapping[str, Any], schemas: Mapping[str, Schema]) -> Mapping[str, Any]:
    """The same details, with any rows in words."""

    def words(table: str, situation: Situation, move: Cell) -> str:
        seen = dict(zip(schemas[table].header, situation, strict=False))
        return f"{table}: {_describe(seen)} -> {shown(move)}"

    if "rows" not in details:
        return details
    return {**details, "rows": [[words(*old), words(*new)] for old, new in details["rows"]]}


def chosen(details: Mapping[str, Any]) -> str:
    if rows := details.get("rows"):
        example = "for example, [{}] becomes [{}]".format(*rows[0])
        return f"a symmetry of the game that changes {counted(len(rows), 'row')}; {example}"
    moved = details.get("cards") or details.get("cases", {})
    changes = [abridge((f"{old} -> {new}" for old, new in moved.items()), 2)]
    changes += [f"colours swapped {when}" for when in [_swapped_when(details)] if when]
    changes += ["some of the Master's signals reversed"] * bool(details.get("free_bits_flipped"))
    return "; ".join(filter(None, changes)) or "nothing relabelled"


def _swaps(details: Mapping[str, Any]) -> dict[int, list[str]]:
    """The rounds whose colours are swapped, each with Bob's plays before it, unless those do not matter."""
    swaps = defaultdict(list)
    for past in sorted(details.get("round_swapped_after", ()), key=len):
        swaps[len(past) + 1].append(past)
    return {now: pasts if len(pasts) < 1 << (now - 1) else [] for now, pasts in swaps.items()}


def _swapped_when(details: Mapping[str, Any]) -> str:
    def rounds(numbers: Sequence[int]) -> list[str]:
        return [f"in round{'s' * (len(numbers) > 1)} {listed(numbers)}"] * bool(numbers)

    swaps = _swaps(details)
    pasts = [past for each in swaps.values() for past in each]
    after = f"Bob's {pasts[0]}" if len(pasts) == 1 else "some of Bob's plays"
    whens = ["in every round"] * details.get("colours_swapped", False)
    whens += rounds([now for now in swaps if not swaps[now]])
    whens += [f"{when} after {after}" for when in rounds([now for now in swaps if swaps[now]])]
    return ", and ".join(whens)


def summary(
    a: Standing, b: Standing, images: Strategy, found: Mapping[str, TableDiff], details: Mapping[str, Any]
) -> list[str]:
    """A sentence on each table, with those that are the same first. `images` are B's rows in A's labels."""
    changes = {
        "the cards are renamed": details.get("cards") or details.get("cases"),
        "colours are swapped": _swapped_when(details),
    }
    once = " and ".join(change for change, is_made in changes.items() if is_made) or "B is relabelled"
    said: dict[str, list[str]] = {"the same": [], "different": []}
    story = story_of(a.part)
    for name, table in found.items():
        if name not in a.written or name not in b.written or not (table.agree or table.rows):
            continue
        ours, theirs, doing = a.arising[name], images[name], story.doing(name)
        one, other = _looks(ours), _looks(b.arising[name])
        looking = f"Both look at {one}" if one == other else f"A looks at {one}; B at {other}"
        both = sorted({*_looked_at(ours), *_looked_at(theirs)})
        if table.agree and (not table.rows or _projected(ours, both) == _projected(theirs, both)):
            relabelled = f" once {once}" * (theirs.rows != b.arising[name].rows)
            said["the same"].append(f"{doing} the same way in both{relabelled}. {looking}.")
        else:
            rules = story.rules_apart(name, a.arising, images) if a.wins and b.wins and table.differ else None
            said["different"].append(f"{doing} {_parting(table, ours, rules)}. {looking}.")
    lines = []
    for verdict, sentences in said.items():
        if (rest := len(sentences) - MAX_SENTENCES) > 1:
            sentences[MAX_SENTENCES:] = [f"{rest} more tables are {verdict}."]
        lines += sentences
    for letter, mine, yours in (("A", a, b), ("B", b, a)):
        if lacking := [name for name in yours.written if name not in mine.written]:
            lines.append(f"Not compared, as {letter} has no such table: {abridge(lacking)}.")
    return lines


def _projected(table: Table, kept: Sequence[int]) -> dict[object, Cell] | None:
    """The moves by those columns and the round, which is always known. None if that is too little."""
    moves: dict[object, Cell] = {}
    clock = [at for at, column in enumerate(table.schema.seen) if column.lengths][:1]
    for situation, move in table.rows.items():
        key = *(situation[at] for at in kept), *(len(situation[at]) for at in clock)
        if moves.setdefault(key, move) != move:
            return None
    return moves


def _looked_at(table: Table) -> list[int]:
    """Columns that settle the move, of which none can be spared."""
    kept = list(range(len(table.schema.seen)))
    for spared in kept[::-1]:
        if _projected(table, rest := [at for at in kept if at != spared]) is not None:
            kept = rest
    return kept


def _looks(table: Table) -> str:
    seen, kept = table.schema.seen, _looked_at(table)
    words = [seen[at].name for at in kept]
    moves = {(tuple(situation[at] for at in kept), move) for situation, move in table.rows.items()}
    words += ["the round"] * (len(dict(moves)) < len(moves))
    return "only " * (bool(words) and len(kept) < len(seen)) + listed(words)


def _parting(table: TableDiff, ours: Table, rules: tuple[int, int] | None) -> str:
    shared = counted(table.agree + table.differ, "shared situation")
    if not (rows := [row for row in table.rows if row.kind == "differ"]):
        return f"alike in {shared}, and one side alone meets {len(table.rows):,} more"
    # A column confines the differences if they are at few of its values.
    phrases = []
    for at, column in enumerate(ours.schema.seen):
        met = sorted({shown(row.situation[column.name]) for row in rows})
        if len(met) <= min(MAX_VALUES, len({situation[at] for situation in ours.rows}) // 2):
            phrases.append(f"{column.name} is {listed(met, 'or')}")
    by_rule = f"{rules[0]:,} of {counted(rules[1], 'rule')}, and so in " if rules else ""
    text = f"differently in {by_rule}{len(rows):,} of {shared}"
    if phrases:
        text += f", {'all ' * (len(rows) > 1)}where {', and '.join(phrases[:2])}"
    # A few rows with wildcards may be behind them all.
    for letter, entries in (("A", [row.a for row in rows]), ("B", [row.b for row in rows])):
        numbers = {entry.row or 0 for entry in entries if entry}
        if all(numbers) and len(numbers) < min(4, len(rows)):
            text += f", by {letter}'s row{'s' * (len(numbers) > 1)} {abridge(sorted(numbers))}"
    return text
