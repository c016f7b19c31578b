"""A command's flags are the arguments of its function, with these words of help."""

import gc
from collections.abc import Callable, Mapping
from inspect import Parameter, Signature
from types import SimpleNamespace, UnionType
from typing import Any, NamedTuple, Union, get_args, get_origin

from typer import Argument, Option

import synth
from synth.cli import streams
from synth.formats.specs import parse_settings

# Each begins with the flag's metavar, if it has one. An argument that is not here is no flag.
HELP = {
    "game": "GAME | A bundled game (see `synth list`), a .toml spec or a .py rules file.",
    "path": "PATH | Any --out folder, other tables, a .py strategy, or `published`.",
    "tables": "DIR | A folder of tables, a .py strategy, or `published`.",
    "a": "A | Tables, or `published`. Default: solve --simple.",
    "b": "B | Tables, or `published`.",
    "file": "FILE | What one player knows, as .toml, or `group-theory`.",
    "parameters": "KEY=VALUE | Override a parameter. May be repeated.",
    "out": "DIR | Write the result to this folder.",
    "given": "DIR | Rows that bind wherever their situation arises.",
    "near": "DIR | Tables (or `published`) to depart from least.",
    "ignore": "TABLE.COLUMN | That table may not depend on that column. May be repeated.",
    "simple": "Look for the strategy that is shortest to state.",
    "time_limit": "SECONDS | Give up after this long.",
    "solver": "auto|sat|cp | CaDiCaL (sat), CP-SAT (cp), or by default any (auto).",
    "workers": "N | Cores to use. Default: all.",
    "seed": "N | Seed for the solvers.",
    "work": "DIR | Keep a long search's finished cases here, and resume from them.",
    "scheduler": "ADDRESS | Spread the work over a Dask cluster.",
    "unmerged": "Run only the rules as written, however long that takes.",
    "format": "What to write.",
    "markdown": "Print the tables as Markdown.",
    "part": "NAME | prologue, main or epilogue. Default: each in turn.",
    "diff": "DIR | Also compare with these tables, or `published`.",
    "max_cards": "N | The largest deck to try.",
    "overlapping": "Try every definition of the tiers, up to 5 cards.",
    "games": "N | Play the prologue, N - 1 main games and the epilogue.",
    "ties": "RULE | Payoffs: prefer the `first` or `last` move, or a named one.",
    "row_mix": "MIX | Matrix: of rows, such as 1/2,1/2.",
    "column_mix": "MIX | Matrix: of columns, as 40%,60%.",
    "labels": "Matrix: which have labels, if that is in doubt.",
    "decimal": "Matrix: the decimal mark, if in doubt.",
    "deck": "N | Cards in the deck.",
    "hand": "N | Cards in the ghost's hand.",
    "json": "Print one JSON object.",
}


class Command(NamedTuple):
    """`lines` tells the function's record, and `code` gives the exit code. `helps` amends HELP."""

    lines: Callable[[Any, SimpleNamespace], list[str]]
    helps: Mapping[str, str]
    code: Callable[[Any], int] = lambda record: 0
    # By default, the API's function that has the name of `lines`.
    function: Callable[..., Any] | None = None
    parse: Callable[[list[str]], Mapping[str, Any]] = parse_settings
    required: str = ""

    def signature(self) -> Signature:
        json = Parameter("json", Parameter.KEYWORD_ONLY, default=False, annotation=bool)
        helps, arguments = {**HELP, **self.helps}, [*self._callee()[1].values(), json]
        return Signature([_flag(it, helps[it.name], self.required) for it in arguments if helps.get(it.name)])

    def call(self, flags: Mapping[str, Any]) -> Any:
        function, arguments = self._callee()
        gc.freeze()
        gc.enable()
        with streams.progress() as progress:
            known = {**flags, "parameters": self.parse(flags.get("parameters") or []), "progress": progress}
            return function(**{name: known[name] for name in arguments if known.get(name) is not None})

    def _callee(self) -> tuple[Callable[..., Any], dict[str, Parameter]]:
        from synth.api.boundary import keywords_of

        function = self.function or getattr(synth, self.lines.__name__)
        return function, keywords_of(function)


def _flag(argument: Parameter, help: str, required: str) -> Parameter:
    """The argument as typer wants it. Of the types that it may have, the command line takes the first."""
    name, kind = argument.name, argument.annotation
    if name in ("parameters", "ignore"):
        kind = list[str]
    elif get_origin(kind) in (Union, UnionType):
        kind = get_args(kind)[0]
    metavar, _, text = help.rpartition(" | ")
    default: Any = ... if name == required or argument.default is Parameter.empty else argument.default
    if argument.kind == Parameter.KEYWORD_ONLY:
        spelt = "--set" if name == "parameters" else f"--{name.replace('_', '-')}"
        default = Option(default, spelt, metavar=metavar or None, help=text)
    else:
        default = Argument(default, metavar=metavar if default is ... else f"[{metavar}]", help=text)
    return argument.replace(annotation=kind, default=default)
