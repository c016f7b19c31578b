"""Comparing two strategies: replay both, relabel one to fit the other, and then go row by row."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product, starmap
from math import prod
from typing import NamedTuple

from synth.families.family import family_of
from synth.families.relabelling import Relabelling, RowMap
from synth.formats.records import Verdict
from synth.kernel.cells import Cell
from synth.kernel.errors import InputError
from synth.kernel.game import Game
from synth.kernel.games.mulligan.setting import sequences
from synth.kernel.tables import Situation, Strategy, Table
from synth.prose import diff as words
from synth.prose.checks import winning_reason
from synth.prose.story import story_of
from synth.strategies.comparison import Alignment, Diff, Difference, Entry, Side, TableDiff
from synth.strategies.loading import PUBLISHED, StrategySource, load_strategy, source_name
from synth.strategies.playing import Player
from synth.strategies.published import Way, published_answer
from synth.strategies.standing import Standing, judge

MAX_OUTCOME_PLAYS = 20_000
MAX_SPELT_OUT = 100_000


@dataclass(frozen=True)
class Contender:
    """One side, with a standing for each part. A published answer gives a contender for each convention."""

    name: str
    standings: Sequence[Standing]
    way: Way | None = None


class _Fit(NamedTuple):
    """A pair of sides, with a relabelling for each part, and the number of rows that those leave apart."""

    a: Contender
    b: Contender
    relabellings: list[Relabelling]
    misfits: int


def contender(game: Game, name: str, strategy: Strategy, way: Way | None = None) -> Contender:
    return Contender(name, [judge(part, strategy) for part in game.parts], way)


def contenders(game: Game, reference: StrategySource, name: str = "") -> list[Contender]:
    if not all(family_of(part).finite for part in game.parts):
        raise InputError(
            "An endless game has no list of plays to compare. Read each side with `synth explain`."
        )
    if reference != PUBLISHED:
        strategy = load_strategy(game, reference)
        # A result in memory has no file to cite.
        if hasattr(reference, "files"):
            strategy = {key: Table(table.schema, table.rows, key) for key, table in strategy.items()}
        return [contender(game, name or source_name(reference), strategy)]
    answer = published_answer(game)
    answered = {part.name for part in answer.answered.parts}
    parts = [part for part in game.parts if part.name in answered]
    strategies = [(way, answer.strategy(way)) for way in answer.distinct_ways()]
    return [Contender(PUBLISHED, [judge(part, tables) for part in parts], way) for way, tables in strategies]


def compare(firsts: Sequence[Contender], seconds: Sequence[Contender]) -> Diff:
    """The diff of the pair that fits best."""
    a, b, relabellings, _ = _best_fit(*starmap(_comparable, product(firsts, seconds)))
    tables: dict[str, TableDiff] = {}
    alignments, sentences, relabelled = {}, [], dict[str, Table]()
    for ours, theirs, relabelling in zip(a.standings, b.standings, relabellings, strict=True):
        tables |= (found := {name: _table_diff(name, ours, theirs, relabelling) for name in ours.arising})
        images = {name: _image(table, relabelling.apply) for name, table in theirs.arising.items()}
        sentences += words.summary(ours, theirs, images, found, relabelling.details)
        playable = theirs.intended() if relabelling.details else theirs.written
        faithful = relabelling.faithfully or relabelling.apply
        relabelled |= {name: _image(playable[name], faithful) for name in theirs.written}
        details = words.spelt_out(relabelling.details, ours.part.schemas)
        alignments[ours.part.name] = Alignment(
            tried=words.TRIED[relabelling.among],
            chosen=words.chosen(details),
            best=relabelling.best,
            details=details,
        )
    sides = _side(a), _side(b)
    if not any(side.wins for side in sides) and not any(t.agree or t.rows for t in tables.values()):
        raise InputError(f"No row of {a.name} or {b.name} ever arises, so there is nothing to compare.")
    return Diff(
        same=not any(table.rows for table in tables.values()),
        verdict=Verdict.STRATEGY if any(side.wins for side in sides) else Verdict.UNKNOWN,
        a=sides[0],
        b=sides[1],
        tables=tables,
        relabelling=alignments,
        summary=tuple(sentences),
        relabelled=relabelled,
    )


def _best_fit(first: tuple[Contender, Contender], *others: tuple[Contender, Contender]) -> _Fit:
    """Fitting is slow, and conventions are much alike.

    So it is done for the first pair, for the pair that its relabelling suits best, and for any that may be
    the same.
    """
    best = _fit(*first)
    if best.misfits:
        likeliest = sorted(others, key=lambda pair: _misfits(pair[0], pair[1], best.relabellings))
        for at, (a, b) in enumerate(likeliest):
            if best.misfits and (not at or all(map(_may_be_same, a.standings, b.standings))):
                best = min(best, _fit(a, b), key=lambda fit: fit.misfits)
    return best


def _fit(a: Contender, b: Contender) -> _Fit:
    relabellings = list(map(_relabelling, a.standings, b.standings))
    return _Fit(a, b, relabellings, _misfits(a, b, relabellings))


def _relabelling(a: Standing, b: Standing) -> Relabelling:
    align, both_win = family_of(a.part).align, a.wins and b.wins
    if (both_win or _equally_long(a.arising, b.arising)) and (
        (found := align(b.arising, a.arising)).best or both_win
    ):
        return found
    # The rows that a wrong move cut off are the best evidence of what was meant.
    return align(b.intended(), a.intended())


def _misfits(a: Contender, b: Contender, relabellings: Sequence[Relabelling]) -> int:
    return sum(
        len(dict(_image(theirs.arising[name], relabelling.apply).rows.items() ^ table.rows.items()))
        for ours, theirs, relabelling in zip(a.standings, b.standings, relabellings, strict=True)
        for name, table in ours.arising.items()
    )


def _may_be_same(a: Standing, b: Standing) -> bool:
    return _equally_long(a.arising, b.arising) or _equally_long(a.intended(), b.intended())


def _equally_long(ours: Strategy, theirs: Strategy) -> bool:
    return all(len(table.rows) == len(theirs[name].rows) for name, table in ours.items())


def _comparable(a: Contender, b: Contender) -> tuple[Contender, Contender]:
    """Only the parts that both have."""
    pairs = [(x, y) for x, y in product(a.standings, b.standings) if x.part.name == y.part.name]
    if any(x.written or y.written for x, y in pairs) and not any(
        x.written.keys() & y.written for x, y in pairs
    ):
        raise InputError(f"{a.name} and {b.name} have no table in common, so there is nothing to compare.")
    ours, theirs = zip(*((_widened(x, y), _widened(y, x)) for x, y in pairs), strict=True)
    return replace(a, standings=ours), replace(b, standings=theirs)


def _widened(side: Standing, other: Standing) -> Standing:
    """Where a table is missing, or gaps stop both sides, the rows beyond the gaps count too."""
    if not _is_partial(side):
        return replace(side, arising=side.intended()) if side.has_gaps and other.has_gaps else side
    tables = dict(side.intended())
    for name, table in side.written.items():
        if table.has_wildcards:
            moves = ((each, table.move(each)) for each in (*other.arising[name].rows, *_situations(table)))
            rows = {situation: move for situation, move in moves if move is not None}
            tables[name] = Table(table.schema, rows | tables[name].rows)
    return replace(side, arising=tables)


def _is_partial(side: Standing) -> bool:
    return not side.wins and len(side.written) < len(side.arising)


def _situations(table: Table) -> Iterator[Situation]:
    """All that the columns allow, unless they are too many. A row's columns of plays are equally long."""
    seen = table.schema.seen
    for length in next((column.lengths for column in seen if column.lengths), range(1)):
        values = [sequences(length) if column.lengths else column.cells for column in seen]
        if prod(map(len, values)) <= MAX_SPELT_OUT:
            yield from product(*values)


def _image(table: Table, apply: RowMap) -> Table:
    return Table(table.schema, dict(apply(table.schema.name, *row) for row in table.rows.items()))


def _table_diff(name: str, a: Standing, b: Standing, relabelling: Relabelling) -> TableDiff:
    ours = a.arising[name].rows
    theirs: dict[Situation, tuple[Situation, Cell]] = {}
    for origin, move in b.arising[name].rows.items():
        situation, image = relabelling.apply(name, origin, move)
        theirs[situation] = origin, image
    # A wildcard says nothing of which situations arise, so the other side settles that.
    if _is_partial(a) and not _is_partial(b) and name in a.written and a.written[name].has_wildcards:
        ours = {situation: move for situation, move in ours.items() if situation in theirs}
    if _is_partial(b) and not _is_partial(a) and name in b.written and b.written[name].has_wildcards:
        theirs = {situation: move for situation, move in theirs.items() if situation in ours}
    rows = []
    for situation in ours | theirs:
        source, b_move = theirs.get(situation, (None, None))
        if ours.get(situation) != b_move:
            rows.append(
                Difference(
                    kind="only_a" if source is None else "differ" if situation in ours else "only_b",
                    situation=dict(zip(a.arising[name].schema.header, situation, strict=False)),
                    a=_entry(a, name, situation) if situation in ours else None,
                    b=None if source is None else _entry(b, name, source),
                    b_move=b_move,
                )
            )
    kinds = Counter(row.kind for row in rows)
    return TableDiff(
        agree=len(ours) - kinds["differ"] - kinds["only_a"],
        differ=kinds["differ"],
        only_a=kinds["only_a"],
        only_b=kinds["only_b"],
        rows=tuple(sorted(rows, key=lambda row: (row.kind, ((entry := row.a or row.b) and entry.row) or 0))),
    )


def _entry(standing: Standing, name: str, situation: Situation) -> Entry:
    table = standing.written[name]
    row = table.row_for(situation)
    return Entry(
        file=table.source or f"{name}.csv",
        row=None if row is None else table.lines.get(row),
        situation=dict(zip(table.schema.header, situation, strict=False)),
        move=standing.arising[name].rows[situation],
    )


def _side(side: Contender) -> Side:
    replays = {each.part.name: each.replay for each in side.standings if each.replay}
    lost = sum(replay.lost for replay in replays.values())
    refusals, is_partial = [each.refusal for each in side.standings], any(map(_is_partial, side.standings))
    reason = words.why_losing(refusals, is_partial, lost, sum(each.plays for each in replays.values()))
    return Side(
        name=side.name,
        wins=all(each.wins for each in side.standings),
        reason=reason or winning_reason([each.part for each in side.standings], replays),
        unused=sum(
            len(table.rows.keys() - map(table.row_for, each.arising[name].rows))
            for each in side.standings
            for name, table in each.written.items()
        ),
        outcomes={
            each.part.name: _outcomes(each)
            for each in side.standings
            if each.replay and each.replay.plays <= MAX_OUTCOME_PLAYS
        },
        convention=side.way,
    )


def _outcomes(standing: Standing) -> dict[str, dict[str, int]]:
    """Of the plays that are won, as the others may have no end to speak of."""
    counts: dict[str, Counter[int | str]] = defaultdict(Counter)
    for position in Player(standing.part, standing.written).every_play():
        if position.won:
            if not (facts := story_of(standing.part).outcome(position.play)):
                break
            for fact, value in facts.items():
                counts[fact][value] += 1
    return {fact: {str(value): n for value, n in sorted(values.items())} for fact, values in counts.items()}
