"""From whatever stands for a game to a `Game`. A spec names the family whose `spec.py` reads it."""

from collections.abc import Callable, Mapping
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from synth.formats.bundled import locate
from synth.formats.specs import overridden
from synth.formats.spelling import suggest
from synth.formats.text import read_toml
from synth.kernel.errors import InputError
from synth.kernel.game import Game

# A bundled name, a path, a spec as a dict, or a rules function.
GameSource: TypeAlias = str | Path | Mapping[str, Any] | Callable[..., object]


def load_game(source: GameSource, settings: Mapping[str, Any] | None = None, unmerged: bool = False) -> Game:
    """With `unmerged`, a rules file is only ever run as written."""
    settings = settings or {}
    changed = f" (with --set {', '.join(settings)})" if settings else ""
    if isinstance(source, Mapping):
        return load_spec(str(source.get("game")), overridden(dict(source), settings), f"The spec{changed}")
    if not callable(source) and not isinstance(source, str | PathLike):
        raise InputError(f"A game is a bundled name, a path, a dict or a rules function, not {source!r:.60}.")
    found = source if callable(source) else locate(source)
    if callable(found) or found.suffix.lower() == ".py":
        from synth.frontend.load import load

        return load(found, settings, unmerged)
    if found.suffix.lower() == ".csv":
        raise InputError(f"{source} is a payoff matrix. Ask for it with `synth value`.")
    return load_spec(found.stem, overridden(read_toml(found), settings), f"{source}{changed}")


def load_spec(name: str, document: dict[str, Any], source: str) -> Game:
    family, known = (
        document.get("game"),
        [path.parent.name for path in Path(__file__).parent.glob("*/spec.py")],
    )
    if family in known:
        game: Game = import_module(f"{__package__}.{family}.spec").load(name, document, source)
        return game
    if family == "group-theory":
        raise InputError(f"{source} holds Group Theory facts. Ask for them with `synth deduce`.")
    if family is None:
        raise InputError(f'{source}: game: this key is missing. Start the file with game = "mulligan".')
    raise InputError(f"{source}: game: unknown game {family!r}. {suggest(str(family), sorted(known))}")
