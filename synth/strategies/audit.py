"""Making sure that each function of a strategy depends only on what its table sees.

While nothing that the functions can reach has changed, no call can know of another. Otherwise each situation
is asked about again later: a table at a time, in the opposite order, and with all that changed put back.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from synth.frontend.kept_state import Watch
from synth.frontend.rules import Rules
from synth.kernel.calls import Mistake, cell_of
from synth.kernel.errors import InputError, abridge

if TYPE_CHECKING:
    from synth.strategies.functions import Mover

Result = TypeVar("Result")
BATCH = 50_000


class Audit:
    def __init__(self, functions: Sequence[Callable[..., object]], rules: Callable[..., object]) -> None:
        # Rules that were passed from Python may share their variables with the functions.
        shared = (
            [rules.func, *rules.keywords.values()] if isinstance(rules, Rules) and not rules.reload else []
        )
        self.code = Rules(*(*functions, *shared) or [len])
        self.watch = Watch(reach := self.code.reach)
        # A file or a library could carry a secret unseen.
        self.suspect = reach.has_blind_spots
        self.may_be_due = self.suspect or bool(reach.places)
        self.asked: dict[Mover, dict[object, tuple[dict[str, Any], object]]] = {}
        self.count = 0

    def run(self, walk: Callable[[], Result]) -> Result:
        """Raises InputError if, in the course of the walk, a function's move depended on anything else."""

        def audited() -> Result:
            result = walk()
            self._ask_again()
            return result

        return self.code.supervised(audited)

    def is_due(self) -> bool:
        self.suspect = self.suspect or not self.watch.look() or self.watch.partial
        return self.suspect

    def note(self, mover: "Mover", given: dict[str, Any], move: object) -> None:
        answers = self.asked.setdefault(mover, {})
        _, before = answers.setdefault(tuple(map(cell_of, given.values())), (given, _written(move)))
        if before != _written(move):
            raise self._refusal(mover, given, before, _written(move))
        self.count += 1
        if self.count % BATCH == 0:
            self._ask_again()

    def _ask_again(self) -> None:
        with self.watch.aside():
            while self.asked:
                mover, answers = self.asked.popitem()
                for given, before in reversed(answers.values()):
                    self.watch.forget()
                    try:
                        again = _written(mover.function(**given))
                    except Exception as error:
                        again = f"{type(error).__name__}"
                    if again != before:
                        raise self._refusal(mover, given, before, again)

    def _refusal(self, mover: "Mover", given: dict[str, Any], before: object, again: object) -> InputError:
        kept = self.watch.kept()
        return mover.refusal(
            f"{mover.spelt(given)} gave {before} at one time, and {again} at another. A move may depend only "
            "on what its table sees" + f", but the functions change {abridge(kept)}" * bool(kept) + "."
        )


def _written(move: object) -> str:
    try:
        return cell_of(move)
    except Mistake:
        return "no move"
