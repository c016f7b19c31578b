"""Answers that people have published, as tables.

Each file in `encodings/published/` names the bundled game that it `ANSWERS`, lists the `CONVENTIONS` that its
source leaves open, and has a function for each table. It serves any game that has those same tables.
"""

import runpy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, TypeAlias

from synth.families.loader import load_game
from synth.formats.bundled import bundled_folder
from synth.kernel.errors import InputError, abridge
from synth.kernel.game import Game
from synth.kernel.tables import Schema, Strategy, Table
from synth.strategies.functions import Functions

# One choice for each convention.
Way: TypeAlias = Mapping[str, str]


@dataclass(frozen=True)
class Answer:
    """`source` holds what the answer's file defines, and `answered` is the game that it names."""

    source: Mapping[str, Any]
    answered: Game
    schemas: Mapping[str, Schema]

    def ways(self) -> list[Way]:
        """Every way to settle the conventions, the usual one first."""
        return _ways(self.source["CONVENTIONS"])

    def distinct_ways(self) -> list[Way]:
        """Every way to settle those conventions that are more than a relabelling."""
        conventions = self.source["CONVENTIONS"]
        return _ways({key: conventions[key] for key in conventions if key not in self.source["RELABELLINGS"]})

    def strategy(self, way: Way) -> Strategy:
        """A row for each situation that arises in the game that was answered. `way` may be partial."""
        way = {key: choices[0] for key, choices in self.source["CONVENTIONS"].items()} | dict(way)
        functions = {name: partial(self.source[name], way) for name in self.answered.schemas}
        return {
            name: Table(self.schemas[name], table.rows, f"published {name}.csv")
            for name, table in Functions(functions, "published").played(self.answered).items()
        }


def published_answer(game: Game) -> Answer:
    answered_games = []
    for path in sorted((bundled_folder() / "published").glob("*.py")):
        source = runpy.run_path(str(path))
        answered, schemas = load_game(source["ANSWERS"]), game.schemas
        if all(name in schemas and _form(schemas[name]) == _form(s) for name, s in answered.schemas.items()):
            return Answer(source, answered, schemas)
        answered_games.append(answered.name)
    raise InputError(
        f"No published answer fits the tables of {game.name}: there is one only for "
        f"{abridge(answered_games)}. Give a folder of tables in place of `published`."
    )


def published_strategy(game: Game) -> Strategy:
    return published_answer(game).strategy({})


def _ways(conventions: Mapping[str, Sequence[str]]) -> list[Way]:
    return [dict(zip(conventions, way, strict=True)) for way in product(*conventions.values())]


def _form(schema: Schema) -> object:
    return [(column.name, set(column.cells), column.lengths) for column in (*schema.seen, schema.move)]
