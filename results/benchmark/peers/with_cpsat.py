"""The counting model given straight to CP-SAT, with no pooling or symmetric search.

Rules games have no counting model, and get their direct one.
"""

import os
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Any

from ortools.sat.python import cp_model

from results.benchmark.peers.puzzles import ENCODERS
from results.benchmark.peers.reading import Part, Puzzle, answer, holders


class Constraints:
    def __init__(self) -> None:
        self.model = cp_model.CpModel()
        self._named: defaultdict[Hashable, Any] = defaultdict(lambda: self.model.new_bool_var(""))

    def var(self, *key: Hashable) -> Any:
        return self._named[key]

    def clause(self, true: Iterable[Any], false: Iterable[Any] = ()) -> None:
        self.model.add_bool_or([*true, *(~literal for literal in false)])

    def at_most_one(self, literals: list[Any]) -> None:
        self.model.add_at_most_one(literals)

    def exactly_one(self, literals: list[Any]) -> None:
        self.model.add_exactly_one(literals)

    def as_many(self, these: list[Any], those: list[Any]) -> None:
        self.model.add(sum(these) == sum(those))


def encode(model: Any, part: Part) -> None:
    telling, guessing = holders(part.told), holders(part.guesses)

    def play(alive: list[list[Any]], most: list[list[int]], rounds: int) -> None:
        """`alive[t][j]` counts the histories with j Mulligans left under told case t; `most` bounds it."""
        if rounds == 0:
            return _pick(model, [_guess(model, part, counts) for counts in alive], telling, guessing)
        later = [[now + 2 * above for now, above in zip(row, [*row[1:], 0], strict=True)] for row in most]
        splits = [_split(model, *case) for case in zip(alive, most, strict=True)]
        for bob in (0, 1):
            cases = zip(splits, later, strict=True)
            play([_heirs(model, split[bob], split[1 - bob], row) for split, row in cases], later, rounds - 1)

    start = [[0] * case.mulligans + [1] for case in part.told]
    play(start, start, part.rounds)


def _split(model: Any, alive: list[Any], most: list[int]) -> tuple[list[Any], list[Any]]:
    red = [model.new_int_var(0, bound, "") for bound in most]
    for some, every in zip(red, alive, strict=True):
        model.add(some <= every)
    return red, [every - some for some, every in zip(red, alive, strict=True)]


def _heirs(model: Any, right: list[Any], wrong: list[Any], most: list[int]) -> list[Any]:
    heirs = [model.new_int_var(0, bound, "") for bound in most]
    for level, heir in enumerate(heirs):
        above = right[level + 1] + 2 * wrong[level + 1] if level + 1 < len(heirs) else 0
        # An equation is as true, but makes CP-SAT several times slower on `hard`.
        model.add(heir <= right[level] + above)
    return heirs


def _guess(model: Any, part: Part, alive: list[Any]) -> list[Any]:
    """Which guesses are made: each needs a history of its own that can pay."""
    offered = [model.new_bool_var("") for _ in part.guesses]
    for cost in {case.mulligans for case in part.guesses}:
        dear = [offer for offer, case in zip(offered, part.guesses, strict=True) if case.mulligans >= cost]
        model.add(sum(dear) <= sum(alive[cost:]))
    return offered


def _pick(
    model: Any, offers: list[list[Any]], telling: dict[int, list[int]], guessing: dict[int, list[int]]
) -> None:
    for guesses in guessing.values():
        picks = [model.new_bool_var("") for _ in telling]
        model.add_exactly_one(picks)
        for pick, cases in zip(picks, telling.values(), strict=True):
            for told in cases:
                model.add_bool_or([~pick, *(offers[told][guess] for guess in guesses)])


def wins(game: Part | Puzzle) -> bool:
    formula = Constraints()
    if isinstance(game, Part):
        encode(formula.model, game)
    else:
        ENCODERS[game.name](formula, **game.parameters)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = len(os.sched_getaffinity(0))
    solver.parameters.random_seed = int(os.environ.get("PEER_SEED", 1))
    status = solver.solve(formula.model)
    if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        raise RuntimeError(f"CP-SAT ended with {solver.status_name(status)}.")
    return bool(status == cp_model.OPTIMAL)


if __name__ == "__main__":
    answer(wins)
