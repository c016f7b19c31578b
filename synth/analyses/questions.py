"""Each analysis from its input. These run in a worker, and import only what they use."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from synth.analyses import records
from synth.families.loader import GameSource, load_game
from synth.kernel.analyses.matrix import confirm
from synth.kernel.errors import InputError
from synth.runtime.deadline import Deadline

if TYPE_CHECKING:
    from synth.analyses.matrices.numbers import Mark
    from synth.analyses.matrices.reading import Labels
    from synth.search.jobs import Effort


def game_answer(
    source: GameSource, settings: Mapping[str, Any], ties: str | None, effort: "Effort", deadline: Deadline
) -> records.PayoffsAnswer | records.OddsAnswer:
    """The game's first play shows whether it has payoffs, or a team that wins or loses."""
    from synth.analyses.payoffs.answer import payoffs_answer
    from synth.analyses.payoffs.induction import FIRST, backward_induction, has_payoffs

    game = load_game(source, settings)
    if has_payoffs(start := game.parts[0].start):
        return payoffs_answer(game, backward_induction(start, FIRST if ties is None else ties))
    if ties is not None:
        raise InputError(f"--ties does not apply to {game.name}, which has no payoffs.")
    from synth.analyses.odds.search import best_odds

    return best_odds(game, effort, deadline)


def matrix_answer(
    path: Path, labels: "Labels | None", decimal: "Mark | None", row_mix: str | None, column_mix: str | None
) -> records.MatrixAnswer:
    from synth.analyses.matrices import answer, reading, simplex

    matrix = reading.read_matrix(path, labels, decimal)
    rows = {r for doubt in matrix.doubts for r in doubt.rows}
    columns = {c for doubt in matrix.doubts for c in doubt.columns}
    # Moves in doubt are made hopeless. If the mixes then hold in the whole game, they hold in any reading.
    low, high = min(map(min, matrix.payoffs)) - 1, max(map(max, matrix.payoffs)) + 1
    without = [
        [low if r in rows else high if c in columns else payoff for c, payoff in enumerate(row)]
        for r, row in enumerate(matrix.payoffs)
    ]
    mixes = simplex.solve_matrix(without)
    solution = confirm(matrix.payoffs, mixes.row_mix, mixes.column_mix)
    flags = {"labels": labels, "decimal": decimal, "row_mix": row_mix, "column_mix": column_mix}
    if solution is None or (found := answer.matrix_answer(matrix, solution, flags)).doubts:
        raise InputError(f"{path}: " + "\n".join(doubt.question for doubt in matrix.doubts))
    return found


def capacity_answer(deck: int, hand: int) -> records.CapacityAnswer:
    from synth.analyses.capacity.answer import capacities

    return capacities(deck, hand)


def deduction_answer(
    source: Path | Mapping[str, Any], settings: Mapping[str, Any]
) -> records.DeductionAnswer | records.ConflictAnswer:
    from synth.analyses.group_theory.deduction import deduce
    from synth.analyses.group_theory.spec import read_knowledge

    return deduce(read_knowledge(source, settings))
