"""Keeping apart states of `game.then` that are equal, for rules that can tell equal objects apart."""

import gc
from collections.abc import Callable, Container
from dataclasses import dataclass
from enum import Enum
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

from synth.frontend.reach import Reach
from synth.kernel.calls import Then


class _AsItIs:
    """The kernel copies no dataclass that has a base, and so nothing that it holds."""


@dataclass(frozen=True)
class _Arguments(_AsItIs):
    values: tuple[Any, ...]
    identities: tuple[int, ...]


def by_identity(reach: Reach) -> Callable[[Then], Then]:
    """Gives the same state, in a form that equals another only if `is` would find the same in both."""

    @cache
    def resuming(function: Callable[..., object]) -> Callable[..., object]:
        def run(game: object, arguments: _Arguments) -> object:
            outcome = function(game, *arguments.values)
            return marked(outcome) if type(outcome) is Then else outcome

        return run

    def marked(state: Then) -> Then:
        return Then(resuming(state.function), (_Arguments(state.args, _identities(state.args, reach.held)),))

    return marked if reach.sees_identity else lambda state: state


def _identities(values: tuple[Any, ...], lasting: Container[object]) -> tuple[int, ...]:
    """An object from before the play is known by its address, and any other by where it first occurs."""
    found, pending, met = [], list(values), dict[int, int]()
    for value in pending:
        if not isinstance(value, int | str | type | FunctionType | ModuleType | Enum | None):
            if id(value) not in lasting and id(value) not in met:
                met[id(value)] = len(met)
                pending += gc.get_referents(value)
            found.append(met.get(id(value), id(value)))
    return tuple(found)
