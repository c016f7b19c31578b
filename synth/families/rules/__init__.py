"""Finding answers for rules files. A method's module is imported when it is first named here."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from synth.families.rules import (  # noqa: F401
        annealing,
        beliefs,
        counted_histories,
        exceptions,
        formula_search,
        lazy,
        relabelling,
        signals,
        symmetric_tables,
        volume_proofs,
    )
else:

    def __getattr__(name):
        if name.startswith("_"):
            raise AttributeError(name)
        return import_module(f"{__name__}.{name}")
