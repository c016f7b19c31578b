"""Asking for a number or a deduction. Each raises Undecided if time or memory runs out."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from synth.api.boundary import DecimalMark, Labels, Parameters, Place, Progress, effort_of, path_of, public
from synth.families.loader import GameSource
from synth.formats.bundled import locate
from synth.formats.digits import all_digits
from synth.formats.folders import check_destination, publish
from synth.kernel.errors import InputError
from synth.render.facts import facts
from synth.runtime.deadline import Deadline

if TYPE_CHECKING:
    from synth.analyses import records

Answer = TypeVar("Answer", bound="records.Answer")
Mix: TypeAlias = str | Iterable[object] | Mapping[str, object] | None


@public
def value(
    game: GameSource,
    *,
    parameters: Parameters = None,
    out: Place | None = None,
    ties: str | None = None,
    row_mix: Mix = None,
    column_mix: Mix = None,
    labels: Labels | None = None,
    decimal: DecimalMark | None = None,
    time_limit: float | None = None,
    workers: int | None = None,
    seed: int = 0,
    progress: Progress = None,
) -> "records.PayoffsAnswer | records.OddsAnswer | records.MatrixAnswer":
    """How well one can do. The answer's `kind` is "payoffs", "odds" or "matrix"."""
    from synth.analyses.questions import game_answer, matrix_answer

    path = None if callable(game) or isinstance(game, Mapping) else locate(game)
    is_matrix = path is not None and path.suffix.lower() == ".csv"
    name = path.stem if path else None
    for_matrices = {
        "--row-mix": row_mix,
        "--column-mix": column_mix,
        "--labels": labels,
        "--decimal": decimal,
    }
    for flag, given in ({"--set": parameters or None, "--ties": ties} if is_matrix else for_matrices).items():
        if given is not None:
            what = f"{game if path else 'this game'}, which is {'a' if is_matrix else 'no'} matrix"
            raise InputError(f"{flag} does not apply to {what}.")
    if is_matrix:
        reading = labels, decimal, _typed(row_mix), _typed(column_mix)
        return _answer(matrix_answer, (path, *reading), name, out, time_limit, progress)
    effort = effort_of("auto", workers, seed)
    question = game, dict(parameters or {}), ties, effort, Deadline.after(time_limit)
    return _answer(game_answer, question, name, out, time_limit, progress)


@public
def capacity(
    *,
    deck: int = 84,
    hand: int = 2,
    out: Place | None = None,
    time_limit: float | None = None,
    progress: Progress = None,
) -> "records.CapacityAnswer":
    """How many bits a turn of Mysterium can carry."""
    from synth.analyses.questions import capacity_answer

    return _answer(capacity_answer, (deck, hand), "capacity", out, time_limit, progress)


@public
def deduce(
    file: Place | Mapping[str, Any],
    *,
    parameters: Parameters = None,
    out: Place | None = None,
    time_limit: float | None = None,
    progress: Progress = None,
) -> "records.DeductionAnswer | records.ConflictAnswer":
    """The possible and the certain guesses in Group Theory, or else the facts that are not `consistent`."""
    from synth.analyses.questions import deduction_answer

    source = file if isinstance(file, Mapping) else locate(file, (".toml",), offered=["group-theory"])
    name = source.stem if isinstance(source, Path) else "group-theory"
    return _answer(deduction_answer, (source, dict(parameters or {})), name, out, time_limit, progress)


def _typed(mix: Mix) -> str | None:
    """As it would be given to the flag."""
    if isinstance(mix, Mapping):
        return "; ".join(f"{move}={share}" for move, share in mix.items())
    return mix if isinstance(mix, str | None) else "; ".join(map(str, mix))


def _answer(
    analyse: Callable[..., Answer],
    question: tuple[object, ...],
    subject: str | None,
    out: Place | None,
    time_limit: float | None,
    progress: Progress,
) -> Answer:
    from synth.runtime.processes import supervise

    check_destination(path_of(out), subject=subject, inputs=question[:1])
    with all_digits():
        answer = supervise(analyse, *question, time_limit=time_limit, progress=progress)
    publish(path_of(out), answer.files, {"game": subject} | facts(answer))
    return answer
