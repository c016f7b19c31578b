"""What every public function does on the way in and out. A keyword means the same in all of them."""

import inspect
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, ParamSpec, TypeAlias, TypeVar, get_args

from synth.formats.shapes import conform
from synth.kernel.errors import SynthError, suggest
from synth.prose.keywords import keyword_notes

if TYPE_CHECKING:
    from synth.search.jobs import Effort

Arguments = ParamSpec("Arguments")
Record = TypeVar("Record")
Place: TypeAlias = str | Path
Parameters: TypeAlias = Mapping[str, Any] | None
Progress: TypeAlias = Callable[[str], None] | None
Labels: TypeAlias = Literal["none", "rows", "columns", "both"]
DecimalMark: TypeAlias = Literal["point", "comma"]
PageFormat: TypeAlias = Literal["text", "markdown", "latex"]
ExportFormat: TypeAlias = Literal["dimacs", "opb", "drat", "lrat", "veripb", "veripb2", "ibm"]


def keywords_of(function: Callable[..., object]) -> dict[str, Any]:
    """Each argument's annotation, those under `**options: Unpack[...]` included."""
    kinds = {name: each.annotation for name, each in inspect.signature(function).parameters.items()}
    options = get_args(kinds.pop("options", None))
    return kinds | (options[0].__annotations__ if options else {})


def public(function: Callable[Arguments, Record]) -> Callable[Arguments, Record]:
    """Checks the arguments against their annotations, and says what an error's flags are called here."""
    kinds = keywords_of(function)

    @wraps(function)
    def call(*args: Arguments.args, **keywords: Arguments.kwargs) -> Record:
        for name, value in (*zip(kinds, args, strict=False), *keywords.items()):
            if name not in kinds:
                raise TypeError(f"{function.__name__}() has no keyword {name}. {suggest(name, kinds)}")
            value = conform(kinds[name], value, name)
            if name in keywords:
                keywords[name] = value
        try:
            return _alike_everywhere(function, partial(call, *args, **keywords))
        except SynthError as error:
            for note in keyword_notes(str(error)):
                if note not in getattr(error, "__notes__", ()):
                    error.add_note(note)
            raise

    return call


def _alike_everywhere(function: Callable[..., Record], call: "partial[Record]") -> Record:
    """Code that may see the order of a set runs under the command's hash seed, so one file is one game."""
    code = [*call.args, *(value for name, value in call.keywords.items() if name != "progress")]
    if sys.flags.hash_randomization and any(callable(it) or str(it).lower().endswith(".py") for it in code):
        from synth.frontend.hash_order import hashing_modules

        if (modules := hashing_modules(code)) is not None:
            from synth.runtime.hash_seed import shown, with_fixed_hashes

            show = call.keywords.get("progress")
            return with_fixed_hashes(partial(call, progress=shown) if show else call, modules, show)
    return function(*call.args, **call.keywords)


def effort_of(solver: str, workers: int | None, seed: int) -> "Effort":
    from synth.runtime.processes import core_count
    from synth.search.jobs import Effort

    return Effort(solver, core_count() if workers is None else workers, seed)


def path_of(out: Place | None) -> Path | None:
    return None if out is None else Path(out)


def names_of(ignore: Iterable[str] | None) -> tuple[str, ...]:
    """One name may stand for a list of one."""
    return (ignore,) if isinstance(ignore, str) else () if ignore is None else tuple(ignore)
