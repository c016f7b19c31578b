"""Running a rules file, and binding its parameters."""

import inspect
import linecache
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from functools import partial
from io import BytesIO, TextIOWrapper
from itertools import count
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from synth.formats.text import read_text
from synth.frontend.blame import Stalled, at_line, blame, code_of, stall_guard
from synth.frontend.libraries import LOADED, alike_each_time, reaches_outside
from synth.frontend.parameters import parameters_of
from synth.frontend.part import RulesPart
from synth.frontend.record import RulesGame
from synth.frontend.rules import Rules
from synth.frontend.size import try_odd_settings
from synth.frontend.supervision import WATCHED
from synth.kernel.errors import InputError
from synth.kernel.game import Game

KEPT_COPIES = 100
_copies = count()


def load(source: Path | Callable[..., object], settings: Mapping[str, Any], unmerged: bool = False) -> Game:
    """Cheap: the game is explored only once its tables, its digest or a model are asked for."""
    rules = load_rules(source, settings)
    rules.unmerged = unmerged
    try_odd_settings(rules, {name: value for name, value in rules.keywords.items() if name in settings})
    return RulesGame(_name_of(source), RulesPart(rules), settings)


def load_rules(source: Path | Callable[..., object], settings: Mapping[str, Any]) -> Rules:
    if not isinstance(source, Path):
        return _bound(source, source, settings)
    code = compiled(source)
    alike = alike_each_time(code, first := run_file(source, code))

    def copy(module: ModuleType) -> Rules:
        rules = _bound(getattr(module, "rules", None), source, settings)
        rules.reload = again
        return rules

    def again() -> Rules:
        with redirect_stdout(TextIOWrapper(BytesIO(), "utf-8")):
            return copy(alike(_run(source, code)))

    return copy(first)


def _bound(rules: Any, source: Path | Callable[..., object], settings: Mapping[str, Any]) -> Rules:
    if not callable(rules) or not hasattr(inspect.unwrap(getattr(rules, "func", rules)), "__code__"):
        must = "must define" if isinstance(source, Path) else "must be"
        raise InputError(f"{source} {must} a function `rules(game)`. `synth init` writes an example.")
    parameters = parameters_of(rules, settings, source.name if isinstance(source, Path) else _name_of(rules))
    return Rules(rules, **parameters)


def _name_of(source: Path | Callable[..., object]) -> str:
    return source.stem if isinstance(source, Path) else code_of(source).co_name.replace("<lambda>", "rules")


def run_file(path: Path, code: CodeType | None = None) -> ModuleType:
    """A file whose top takes anything from time or luck would be another game on each load."""
    if not reaches_outside(code := code or compiled(path)):
        return _run(path, code)
    from synth.frontend.entropy import without_entropy

    return without_entropy(partial(_run, path, code, WATCHED), "")


def compiled(path: Path) -> CodeType:
    file, source = str(path), read_text(path)
    # Messages quote the text that ran, whatever its encoding on disk.
    linecache.cache[file] = len(source), None, source.split("\n"), file
    try:
        return compile(source, file, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise at_line(file, error.lineno or 1, f"this is not valid Python: {error.msg}") from None


def _run(path: Path, code: CodeType, slowdown: int = 1) -> ModuleType:
    module = ModuleType(f"{LOADED}{(number := next(_copies))}")
    module.__file__ = file = str(path)
    # Dataclasses look their module up by name.
    sys.modules[module.__name__] = module
    sys.modules.pop(f"{LOADED}{number - KEPT_COPIES}", None)
    try:
        with _importing_from(path.resolve().parent), stall_guard([file], slowdown):
            exec(code, vars(module))
    except (MemoryError, InputError):
        raise
    except (Exception, SystemExit, Stalled) as error:
        raise blame(error, file) from None
    return module


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Lets the file import its neighbours, and leaves no trace of them on disk or for the next game."""
    before, bytecode_off = set(sys.modules), sys.dont_write_bytecode
    sys.path.append(str(folder))
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.dont_write_bytecode = bytecode_off
        if sys.path[-1] == str(folder):
            sys.path.pop()
        for name in [name for name in set(sys.modules) - before if _is_neighbour(name, folder)]:
            del sys.modules[name]


def _is_neighbour(name: str, folder: Path) -> bool:
    module = sys.modules.get(top := name.partition(".")[0])
    places = {getattr(module, "__file__", None), *getattr(module, "__path__", ())}
    return not places.isdisjoint({str(folder / f"{top}.py"), str(folder / top)})
