"""What may be asked of a strategy besides winning."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from synth.kernel.tables import Schema, Strategy

# Pairs of a table and a column on which its move may not depend.
Ignored: TypeAlias = frozenset[tuple[str, str]]


@dataclass(frozen=True)
class Goal:
    """Rows of `given` bind. With `within`, at most that many situations may depart from `near`."""

    given: Strategy = field(default_factory=dict)
    near: Strategy = field(default_factory=dict)
    within: int | None = None
    ignore: Ignored = frozenset()

    def binds(self, schemas: Mapping[str, Schema]) -> bool:
        """Whether it asks more of these tables than that they win."""
        return self.has_rows(schemas) or self.ignores(schemas)

    def ignores(self, schemas: Mapping[str, Schema]) -> bool:
        return any(table in schemas for table, _ in self.ignore)

    def has_rows(self, schemas: Mapping[str, Schema]) -> bool:
        tables = [*self.given.values(), *(self.near.values() if self.within is not None else ())]
        return any(table.rows and table.schema.name in schemas for table in tables)


def digest_of(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()


def rows_digest(strategy: Strategy) -> str | None:
    """The same for the same rows, however their files were saved."""
    rows = {name: sorted(table.rows.items()) for name, table in strategy.items() if table.rows}
    return digest_of(rows) if rows else None
