"""What every public function does on the way in and out. A keyword means the same in all of them."""

import inspect
import sys
from collections.abc import Callable, Mapping
from functools import partial, wraps
from typing import ParamSpec, TypeVar, get_args

from synth.formats.shapes import conform
from synth.formats.spelling import suggest
from synth.kernel.errors import SynthError
from synth.prose.hints import keyword_notes

Arguments = ParamSpec("Arguments")
Record = TypeVar("Record")


def keywords_of(function: Callable[..., object]) -> dict[str, inspect.Parameter]:
    """Its arguments, with those under `**options: Unpack[...]`."""
    keywords = dict(inspect.signature(function).parameters)
    if options := keywords.pop("options", None):
        for name, kind in get_args(options.annotation)[0].__annotations__.items():
            keywords[name] = inspect.Parameter(name, options.KEYWORD_ONLY, default=None, annotation=kind)
    return keywords


def public(function: Callable[Arguments, Record]) -> Callable[Arguments, Record]:
    """Checks the arguments against their annotations, and says what an error's flags are called here."""

    @wraps(function)
    def call(*args: Arguments.args, **keywords: Arguments.kwargs) -> Record:
        kinds = keywords_of(function)
        for name, value in (*zip(kinds, args, strict=False), *keywords.items()):
            if name not in kinds:
                raise TypeError(f"{function.__name__}() has no keyword {name}. {suggest(name, kinds)}")
            value = conform(kinds[name].annotation, value, name)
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
    if sys.flags.hash_randomization and any(map(_is_code, code)):
        from synth.frontend.hash_order import hashing_modules

        if (modules := hashing_modules(code)) is not None:
            from synth.runtime.hash_seed import with_fixed_hashes

            return with_fixed_hashes(call, modules)
    return function(*call.args, **call.keywords)


def _is_code(value: object) -> bool:
    if isinstance(value, Mapping):
        return any(map(callable, value.values()))
    return callable(value) or str(value).lower().endswith(".py")
