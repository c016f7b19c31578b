"""A diff in a few sentences: which tables are alike, what each looks at, and where the others part."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from synth.formats.document import listed
from synth.kernel.cells import Cell
from synth.kernel.errors import abridge, counted
from synth.kernel.tables import Column, Strategy, Table
from synth.prose.forms import shown
from synth.prose.story import story_of
from synth.strategies.comparison import Difference, TableDiff
from synth.strategies.standing import Standing

MAX_SENTENCES, MAX_VALUES = 6, 8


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
