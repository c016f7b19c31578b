"""A diff in words: which tables are alike, where the others part, and how one side was relabelled."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, zip_longest
from math import log10
from typing import TYPE_CHECKING, Any

from synth.formats.document import listed
from synth.kernel.cells import Cell
from synth.kernel.errors import abridge, counted
from synth.kernel.tables import Column, Schema, Situation, Strategy, Table
from synth.prose.forms import named, shown
from synth.prose.story import story_of

if TYPE_CHECKING:
    from synth.families.relabelling import Relabelling
    from synth.strategies.comparison import Diff, Difference, Entry, Side, TableDiff
    from synth.strategies.standing import Standing

EXAMPLES, MAX_SENTENCES, MAX_VALUES = 2, 6, 8
_TRIED = {
    "game": "every symmetry of the game that renames rows and moves within each table, for an exact fit only",
    "none known": "none, as synth knows no symmetry of these tables",
    "too large": "none, as the game is too large",
    "illegal move": "none, as a table has a row or a move that the game does not offer",
}


def findings(diff: Diff) -> list[str]:
    # One or two rows that differ say more than any summary.
    if 0 < sum(table.differ for table in diff.tables.values()) <= EXAMPLES:
        return [*_examples(diff, EXAMPLES), *diff.summary]
    return [*diff.summary, *_examples(diff, 1)]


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
    lines = list(dict.fromkeys(f"Relabellings tried: {alignment.tried}." for alignment in parts.values()))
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
        for number, pasts in _swapped_rounds(details):
            when = f", after Bob's {', '.join(pasts)}" * bool(pasts)
            changes.append((f"Red and Black in round {number}{when}", "swapped"))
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


def why_losing(refusals: Sequence[str], lacks_a_table: bool, lost: int, plays: int) -> str:
    """Empty for a side that wins."""
    if refusal := " ".join(filter(None, refusals)):
        return refusal
    if lacks_a_table:
        return "It lacks a table, so it cannot win."
    return f"The tables fail in {lost:,} of {counted(plays, 'play')}." if lost else ""


def tried(relabelling: Relabelling) -> str:
    if relabelling.among != "deck":
        return _TRIED[relabelling.among]
    order = relabelling.order
    count = f"{order:,}" if order < 10**9 else f"about 10^{log10(order):.0f}"
    names = f"all {count} symmetries of the deck" if order > 1 else "the same names"
    doubt = "" if relabelling.best else ". None is exact, and the closest may have been missed"
    return f"{names}, with any swaps of colours and free bits{doubt}"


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
    changes += ["colours swapped"] * details.get("colours_swapped", False)
    rounds = defaultdict(list)
    for number, pasts in _swapped_rounds(details):
        rounds[f" after Bob's {abridge(pasts, 3)}" if pasts else ""].append(number)
    for when, numbers in rounds.items():
        changes.append(f"colours swapped in round{'s' * (len(numbers) > 1)} {abridge(numbers)}{when}")
    if flips := details.get("free_bits_flipped"):
        changes.append(f"{counted(len(flips), 'free bit')} flipped")
    return "; ".join(filter(None, changes)) or "nothing relabelled"


def _swapped_rounds(details: Mapping[str, Any]) -> Iterator[tuple[int, list[str]]]:
    """Each round's number, with the plays of Bob's that it takes, or none if it is always swapped."""
    for done, group in groupby(sorted(details.get("round_swapped_after", ()), key=len), len):
        pasts = list(group)
        yield done + 1, pasts if len(pasts) < 1 << done else []


def summary(
    a: Standing, b: Standing, images: Strategy, found: Mapping[str, TableDiff], is_published: bool
) -> tuple[list[str], list[str]]:
    """The tables that are alike, and the sentences, theirs first. `images` are B's rows in A's labels."""
    story, whose = story_of(a.part), "as published" if is_published else "alike on both sides"
    alike, unlike = {}, []
    for name in (name for name in found if name in a.written and name in b.written):
        ours, theirs, table = a.arising[name], images[name], found[name]
        looks = [_looks(ours), _looks(b.arising[name])]
        looking = f"Both look at {looks[0]}"
        if looks[0] != looks[1]:
            looking = f"A looks at {looks[0]}; B at {looks[1]}"
        both = sorted({*_looked_at(ours), *_looked_at(theirs)})
        if table.agree and (not table.rows or _projected(ours, both) == _projected(theirs, both)):
            relabelled = ", up to relabelling" * (theirs.rows != b.arising[name].rows)
            alike[name] = f"{story.doing(name)} {whose}{relabelled}. {looking}."
        elif table.agree or table.rows:
            unlike.append(f"{story.doing(name)} {_parting(table, ours)}. {looking}.")
    lines = [*_abridged(list(alike.values()), "the same"), *_abridged(unlike, "different")]
    for letter, one, other in (("A", a, b), ("B", b, a)):
        if lacking := [name for name in other.written if name not in one.written]:
            lines.append(f"Not compared, as {letter} has no such table: {abridge(lacking)}.")
    return list(alike), lines


def _abridged(sentences: list[str], verdict: str) -> list[str]:
    if len(sentences) <= MAX_SENTENCES:
        return sentences
    return [
        *sentences[: MAX_SENTENCES - 1],
        f"{len(sentences) - MAX_SENTENCES + 1} more tables are {verdict}.",
    ]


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


def _parting(table: TableDiff, ours: Table) -> str:
    if not table.differ:
        alone = counted(table.only_a + table.only_b, "situation")
        if not table.agree:
            return f"in no situation that both sides meet, and in {alone} that one does"
        return (
            f"alike in the {counted(table.agree, 'situation')} that both sides meet; one alone meets {alone}"
        )
    rows = [row for row in table.rows if row.kind == "differ"]
    phrases = (phrase for column in enumerate(ours.schema.seen) for phrase in _where(rows, ours, *column))
    where = ", and ".join(list(dict.fromkeys(phrases))[:2])
    shared = counted(table.agree + table.differ, "shared situation")
    text = (
        f"differently in {table.differ:,} of {shared}"
        + f", {'all ' * (len(rows) > 1)}where {where}" * bool(where)
    )
    # A few rows with wildcards may be behind them all.
    for letter, entries in (("A", [row.a for row in rows]), ("B", [row.b for row in rows])):
        numbers = Counter(entry.row for entry in entries if entry)
        if None not in numbers and len(numbers) <= 3 and len(numbers) < len(rows):
            text += f", by {letter}'s row{'s' * (len(numbers) > 1)} {abridge(sorted(filter(None, numbers)))}"
    return text


def _where(rows: Sequence[Difference], ours: Table, at: int, column: Column) -> Iterator[str]:
    """What confines the differences within one column, if anything does."""
    met = {row.situation[column.name] for row in rows}
    every: set[Cell] = {situation[at] for situation in ours.rows}
    # A name such as `large:K-red` starts with its kind.
    kinds = {cell.partition(":")[0] for cell in met}
    if len(met) <= MAX_VALUES and 2 * len(met) <= len(every):
        yield f"{column.name} is {listed([shown(cell) for cell in sorted(met)], 'or')}"
    elif column.lengths and (done := min(map(len, met))) > column.lengths[0]:
        yield f"the round is {done + 1}" + " or later" * (max(map(len, met)) > done)
    elif len(kinds) == 1 and any(cell.partition(":")[0] not in kinds for cell in every):
        yield f"{column.name} is {kinds.pop()}:..."
