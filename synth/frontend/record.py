"""What a result records of a rules file: its name, its parameters and its digest."""

import hashlib
import json
import re
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

from synth.frontend.parameters import with_tuples
from synth.frontend.part import RulesPart
from synth.kernel.game import Game
from synth.kernel.games.rules.graph import Explored


class RulesGame(Game):
    """Its digest is that of the explored game, so it waits until someone asks."""

    def __init__(self, name: str, part: RulesPart, settings: Mapping[str, Any]) -> None:
        recorded = {
            key: value if _is_data(value) else _described(value)
            for key, value in part.rules.keywords.items()
            if key in settings or _is_data(value)
        }
        self._part = part
        vars(self).update(name=name, parameters=recorded, parts=(part,))

    @cached_property
    def digest(self) -> str:
        return graph_digest(self._part.explored)


def graph_digest(explored: Explored) -> str:
    """The same for the same game, however its source is worded."""
    digest = hashlib.sha256(ascii(sorted(explored.columns.items())).encode())
    # Many decisions share their options, and many nodes their children.
    spelt, listed = lru_cache(1 << 12)(ascii), lru_cache(1 << 12)(str)
    for table, situation, options in explored.decisions:
        digest.update(f"({table!a}, {situation!a}, {spelt(options.cells)})".encode())
    for kind, children, decision, odds in explored.graph.nodes:
        digest.update(f"{kind}{listed(children)}{decision}{odds or '()'}".encode())
    digest.update(f"root {explored.graph.root}".encode())
    return digest.hexdigest()


def _is_data(value: object) -> bool:
    """Whether a result can record it. A default may be anything, such as a function."""
    try:
        json.dumps(value, sort_keys=True, allow_nan=False)
    except (TypeError, ValueError):
        return False
    return True


def _described(value: Any) -> Any:
    """A setting as data that a result can record, without the addresses that differ between processes."""
    value = value.tolist() if hasattr(type(value), "tolist") else value
    if isinstance(value, Mapping):
        return {str(with_tuples(key)): _described(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return tuple(map(_described, value))
    if _is_data(value) or type(value) in (float, frozenset):
        return value
    return re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value))
