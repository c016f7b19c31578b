"""Every command as a function. All imports come late, so that a run loads only what it uses."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from synth.api.analyses import capacity, deduce, value
    from synth.api.games import check, list_games, prove, solve
    from synth.api.studies import chain, design, sweep
    from synth.api.views import diff, explain, export, report, show
    from synth.kernel.errors import InputError, Rejected, Undecided
    from synth.kernel.game import Verdict
    from synth.search.result import Result
    from synth.strategies.checking import Check
    from synth.strategies.comparison import Diff

__all__ = [
    "Check", "Diff", "InputError", "Rejected", "Result", "Undecided", "Verdict",
    "capacity", "chain", "check", "deduce", "design", "diff", "explain", "export", "list_games",
    "prove", "report", "show", "solve", "sweep", "value",
]  # fmt: skip

_HOMES = {
    "api.analyses": "capacity deduce value",
    "api.games": "check list_games prove solve",
    "api.studies": "chain design sweep",
    "api.views": "diff explain export report show",
    "kernel.errors": "InputError Rejected Undecided",
    "kernel.game": "Verdict",
    "search.result": "Result",
    "strategies.checking": "Check",
    "strategies.comparison": "Diff",
}


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"synth.{home}"), name)
    raise AttributeError(f"module 'synth' has no attribute {name!r}")
