"""Decision tables that always win, or a checkable proof that none exist.

The names in `__all__` are the public API. Every submodule is private.
"""

# Nothing is imported yet, not even typing, since the command may start again to fix its hash seed.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from synth.api import *  # noqa: F403

__all__ = [  # noqa: F405
    "Check", "Diff", "InputError", "Rejected", "Result", "Undecided", "Verdict",
    "capacity", "chain", "check", "deduce", "design", "diff", "explain", "export", "list_games",
    "prove", "report", "show", "solve", "sweep", "value",
]  # fmt: skip


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'synth' has no attribute {name!r}")
    from synth import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
