"""Making sure that each function of a strategy depends only on what its table sees.

While nothing that the functions can reach has changed, no call can know of another. Otherwise each situation
is asked about again later: a table at a time, in the opposite order, and with all that changed put back.
State that cannot be seen or put back makes them opaque. Then all answers are kept, and must form tables.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from synth.frontend.kept_state import Watch
from synth.frontend.libraries import instructions
from synth.frontend.rules import Rules
from synth.frontend.supervision import supervised
from synth.kernel.calls import cell_of
from synth.kernel.errors import InputError, Mistake, abridge

if TYPE_CHECKING:
    from synth.strategies.functions import Mover

Result = TypeVar("Result")
# The first batch is audited whatever the functions do. The digests of `MAX_KEPT` answers take 600 MB.
FIRST_BATCH, BATCH, MAX_KEPT = 5_000, 50_000, 5_500_000


class Audit:
    def __init__(self, functions: Sequence[Callable[..., object]], rules: Callable[..., object]) -> None:
        # Rules share their variables if they were passed from Python, and any file shares the libraries.
        shares = isinstance(rules, Rules) and (not rules.reload or rules.reach.bound)
        shared = [rules.func, *rules.keywords.values()] if isinstance(rules, Rules) and shares else []
        self.code = Rules(*(*functions, *shared) or [len])
        self.watch = Watch(self.code.reach)
        self.suspect = self.opaque = self.code.reach.has_blind_spots
        steps = {step.opname for own in self.code.reach.own for _, step, _ in instructions(own.__code__)}
        self.sees_identity = "IS_OP" in steps or not self.code.reach.words.isdisjoint(["is_", "is_not"])
        self.asked: dict[Mover, dict[object, tuple[dict[str, Any], object]]] = {}
        self.digests: dict[int, int] = {}
        self.count = 0
        # Whether each answer of the whole check passes through here.
        self.hears_all = True

    def run(self, walk: Callable[[], Result]) -> Result:
        """Raises InputError if, in the course of the walk, a function's move depended on anything else."""

        def audited() -> Result:
            result = walk()
            self._ask_again()
            return result

        return supervised(self.code, audited)

    def is_due(self) -> bool:
        watch = self.watch
        if self.suspect or (watch.places and (not watch.look() or watch.partial)):
            self.suspect = True
        if self.suspect or self.count < FIRST_BATCH:
            return True
        self.hears_all = False
        return False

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
            self.opaque = self.opaque or bool(self.watch.stuck())
            while self.asked:
                mover, answers = self.asked.popitem()
                for situation, (given, before) in reversed(answers.items()):
                    self.watch.forget()
                    try:
                        again = _written(mover.function(**given))
                    except Exception as error:
                        again = f"{type(error).__name__}"
                    if again != before:
                        raise self._refusal(mover, given, before, again)
                    self._keep(mover, situation, given, again)

    def _keep(self, mover: "Mover", situation: object, given: dict[str, Any], move: str) -> None:
        if not self.opaque and self.count > BATCH:
            self.hears_all = False
        elif self.digests.setdefault(hash((mover.name, situation)), hash(move)) != hash(move):
            raise self._refusal(mover, given, move, "something else")
        elif self.opaque and (not self.hears_all or len(self.digests) > MAX_KEPT):
            library = self.code.reach.library
            cause = abridge(self.watch.stuck() or [library[2] if library else "Python's own internals"])
            raise mover.refusal(
                f"these functions use {cause}, which could carry a secret unseen, and they meet too many "
                "situations to compare all their answers. Keep any state in plain variables."
            )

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
