"""A diff in words, on one screen."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import groupby, zip_longest

from synth.kernel.cells import Cell
from synth.kernel.errors import abridge, counted
from synth.prose.forms import named, shown
from synth.render.layout import aligned
from synth.strategies.comparison import Diff, Difference, Entry, Side

EXAMPLES = 2


def diff_lines(diff: Diff) -> list[str]:
    outcomes = outcome_rows(diff)
    # One or two rows that differ say more than any summary.
    is_slip = 0 < sum(table.differ for table in diff.tables.values()) <= EXAMPLES
    return [
        headline(diff),
        *([*_examples(diff, EXAMPLES), *diff.summary] if is_slip else [*diff.summary, *_examples(diff, 1)]),
        *side_lines(diff),
        "",
        *aligned(count_rows(diff), right_from=1),
        *(["", *aligned(outcomes)] if outcomes else []),
        *relabelling_lines(diff),
    ]


def headline(diff: Diff) -> str:
    tables = diff.tables.values()
    agree, differ = sum(table.agree for table in tables), sum(table.differ for table in tables)
    if diff.same:
        return f"The same up to relabelling, in all {counted(agree, 'arising row')}."
    if differ > EXAMPLES or not differ:
        opening = "Different"
        if diff.alike:
            opening = f"Partly the same: alike in {abridge(diff.alike)}, but different elsewhere"
        if all(alignment.complete for alignment in diff.relabelling.values()):
            return f"{opening}, even up to relabelling."
        return f"{opening} as written. No relabelling was tried."
    alone = sum(table.only_a + table.only_b for table in tables)
    return (
        f"Different: {counted(differ, 'row')} {'differs' if differ == 1 else 'differ'}, "
        f"{agree:,} agree{'s' * (agree == 1)}, and {alone:,} arise{'s' * (alone == 1)} on one side only."
    )


def side_lines(diff: Diff) -> list[str]:
    return [
        f"{letter} is {side.name}. {side.reason}"
        + (f" Not compared: {counted(side.unused, 'row')} never used." if side.unused else "")
        for letter, side in (("A", diff.a), ("B", diff.b))
    ]


def count_rows(diff: Diff) -> list[tuple[str, ...]]:
    counts = [
        (name, *(f"{count:,}" for count in (table.agree, table.differ, table.only_a, table.only_b)))
        for name, table in diff.tables.items()
    ]
    return [("Table", "Agree", "Differ", "Only in A", "Only in B"), *counts]


def outcome_rows(diff: Diff) -> list[tuple[str, str, str]]:
    """With a header, unless there is nothing to compare."""
    ours, theirs = _totals(diff.a), _totals(diff.b)
    rows = [(fact.replace("_", " "), ours.get(fact, "-"), theirs.get(fact, "-")) for fact in ours | theirs]
    return [("Plays won, by", "A", "B"), *rows] if rows else []


def relabelling_lines(diff: Diff) -> list[str]:
    parts = diff.relabelling
    tried = dict.fromkeys(alignment.tried for alignment in parts.values())
    lines = [f"Relabellings tried: {words}." for words in tried]
    for name, alignment in parts.items():
        lines.append(f"Chosen for B{f' ({name})' if len(parts) > 1 else ''}: {alignment.chosen}.")
    if way := diff.b.convention or diff.a.convention:
        lines.append(f"Of the published answer's conventions, all were tried. Closest: {_describe(way)}.")
    return lines


def relabelling_rows(diff: Diff) -> list[tuple[str, ...]]:
    """Every change that was made to B, after a header."""
    rows: list[tuple[str, ...]] = [("Part", "In B", "Becomes")]
    for part, alignment in diff.relabelling.items():
        details = alignment.details
        changes = [*details.get("cards", {}).items(), *details.get("cases", {}).items()]
        changes += details.get("rows", ())
        changes += [("Red and Black, in every round", "swapped")] * details.get("colours_swapped", False)
        for done, group in groupby(sorted(details.get("round_swapped_after", ()), key=len), len):
            pasts = list(group)
            when = f", after Bob's {', '.join(pasts)}" * (len(pasts) < 1 << done)
            changes.append((f"Red and Black in round {done + 1}{when}", "swapped"))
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


def _place(entry: Entry) -> str:
    return entry.file if entry.row is None else f"{entry.file} row {entry.row}"


def _examples(diff: Diff, most: int) -> list[str]:
    """Rows that differ come first, and from as many tables as possible."""

    def of_kind(kind: str) -> list[Difference]:
        by_table = [[row for row in table.rows if row.kind == kind] for table in diff.tables.values()]
        return [row for rows in zip_longest(*by_table) for row in rows if row]

    differing = of_kind("differ")[:most]
    # Beside rows that differ, the rows on one side only are their consequences.
    alone = [] if differing else of_kind("only_a")[:1] + of_kind("only_b")[:1]
    return [f"  {line}" for row in differing + alone for line in _example(row)]


def _example(row: Difference) -> list[str]:
    if row.a and row.b:
        own = (row.b.situation, row.b.move) != (row.situation, row.b_move)
        b_move = shown(str(row.b_move))
        as_written = f": {','.join(map(shown, row.b.situation.values()))} -> {shown(row.b.move)}" * own
        return [
            f"{_place(row.a)}: {_describe(row.situation)} -> {shown(row.a.move)}",
            f"  but B{', relabelled,' if own else ''} has {b_move} ({_place(row.b)}{as_written})",
        ]
    return [
        f"Only in {letter}: {_place(entry)}: {_describe(entry.situation)} -> {shown(entry.move)}"
        for letter, entry in (("A", row.a), ("B", row.b))
        if entry
    ]


def _totals(side: Side) -> dict[str, str]:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for facts in side.outcomes.values():
        for fact, counts in facts.items():
            totals[fact].update(counts)
    return {fact: ", ".join(f"{value}: {n:,}" for value, n in each.items()) for fact, each in totals.items()}
