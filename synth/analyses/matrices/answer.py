"""A matrix game's answer, from two optimal mixes that were just found or were stored."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

from synth.analyses.evidence import EVIDENCE, Stored, evidence_file, table_file, table_rows
from synth.analyses.matrices.mixes import read_mix
from synth.analyses.matrices.reading import Matrix, read_matrix
from synth.analyses.records import BestReply, MatrixAnswer
from synth.formats.text import read_bytes
from synth.kernel.analyses import matrix as kernel
from synth.kernel.cells import encode
from synth.kernel.errors import InputError, Rejected, abridge
from synth.prose.analyses import skipped_row


def matrix_answer(matrix: Matrix, solution: kernel.Solution, flags: Mapping[str, Any]) -> MatrixAnswer:
    """`flags` are labels, decimal, row_mix and column_mix, as they were typed."""
    rows, columns, payoffs = matrix.rows, matrix.columns, matrix.payoffs
    down, across = (
        None if (text := flags.get(f"{side}_mix")) is None else read_mix(str(text), moves, f"--{side}-mix")
        for side, moves in (("row", rows), ("column", columns))
    )
    mixes = {
        "row_mix": dict(zip(rows, solution.row_mix, strict=True)),
        "column_mix": dict(zip(columns, solution.column_mix, strict=True)),
    }
    # Mixes stay optimal when unused moves are deleted.
    harmless = not (down or across) and all(
        (rs or cs) and not any([*(solution.row_mix[r] for r in rs), *(solution.column_mix[c] for c in cs)])
        for _, rs, cs in matrix.doubts
    )
    files = evidence_file("matrix", **flags)
    for name, mix in mixes.items():
        shares = ((move, share, float(share)) for move, share in mix.items())
        files[f"{name}.csv"] = table_file([("move", "probability", "decimal"), *shares])
    return MatrixAnswer(
        value=solution.value,
        saddle_points=tuple((rows[r], columns[c]) for r, c in kernel.saddle_points(payoffs)),
        row_mix=mixes["row_mix"],
        column_mix=mixes["column_mix"],
        best_row=_reply(rows, kernel.against_rows(payoffs, across), max) if across else None,
        best_column=_reply(columns, kernel.against_columns(payoffs, down), min) if down else None,
        expected=kernel.weighted(kernel.against_rows(payoffs, across), down) if down and across else None,
        notes=tuple(map(skipped_row, matrix.skipped)),
        flags={flag: flags[flag] for flag in ("labels", "decimal") if flags.get(flag)},
        doubts=() if harmless else tuple(doubt.question for doubt in matrix.doubts),
        files=files,
    )


def confirm(path: Path, stored: Stored) -> MatrixAnswer:
    """The stored mixes name every move, and so they settle which game is meant."""
    flags = {flag: stored.content.get(flag) for flag in ("labels", "decimal", "row_mix", "column_mix")}
    labels, decimal = flags["labels"], flags["decimal"]
    if labels not in (None, "none", "rows", "columns", "both") or decimal not in (None, "point", "comma"):
        raise Rejected(f"{EVIDENCE} does not say how the matrix was read.")
    matrix = read_matrix(path, labels, decimal)
    mixes = _mix(stored, "row_mix.csv", matrix.rows), _mix(stored, "column_mix.csv", matrix.columns)
    if (solution := kernel.confirm(matrix.payoffs, *mixes)) is None:
        raise Rejected("These are not two optimal mixes: each must sum to 1, and hold the same value.")
    try:
        return matrix_answer(matrix, solution, flags)
    except InputError as error:
        raise Rejected(f"{EVIDENCE}: {error}") from None


def _mix(stored: Stored, name: str, moves: Sequence[str]) -> kernel.Mix:
    with suppress(LookupError, ValueError, ZeroDivisionError, InputError):
        rows = table_rows(read_bytes(stored.folder / name), name)[1:]
        if [row[0] for row in rows] == list(map(encode, moves)):
            return tuple(Fraction(*map(int, row[1].split("/", 1))) for row in rows)
    raise Rejected(f"{name} should give an exact probability for each of {abridge(moves)}, in that order.")


def _reply(moves: Sequence[str], gains: Sequence[Fraction], pick: Callable[..., Fraction]) -> BestReply:
    payoffs, best = dict(zip(moves, gains, strict=True)), pick(gains)
    return BestReply(tuple(move for move in moves if payoffs[move] == best), best, payoffs)
