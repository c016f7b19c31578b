"""The files that an analysis stores, and how they are compared with what `check` works out again."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from math import isclose
from pathlib import Path
from typing import Any

from synth.formats.certificates import CERTIFICATE, read_certificate
from synth.formats.folders import read_folder
from synth.formats.tables import read_strategy
from synth.formats.text import csv_bytes, decode_text, split_rows
from synth.kernel.cells import encode
from synth.kernel.certificate import Certificate
from synth.kernel.errors import InputError, Rejected
from synth.kernel.tables import Schema, Strategy

EVIDENCE, FORMAT = "evidence.json", 1


@dataclass(frozen=True)
class Stored:
    """An analysis's folder, with the `content` of its evidence.json and its `record`. All is untrusted."""

    folder: Path
    content: Mapping[str, Any]
    record: Mapping[str, Any]

    def tables(self, schemas: Mapping[str, Schema]) -> Strategy:
        files = read_folder(self.folder, {name.rpartition("/")[0] for name in schemas})
        try:
            return read_strategy(files, schemas, str(self.folder))
        except InputError as error:
            raise Rejected(str(error)) from None

    def certificate(self, *claim: object) -> Certificate | None:
        place = self.folder / proof_folder(*claim)
        return read_certificate(read_folder(place)) if (place / CERTIFICATE).is_file() else None


def evidence_file(kind: str, **content: object) -> dict[str, bytes]:
    """It marks a folder as an analysis, and holds whatever evidence is neither a table nor a proof."""
    return {EVIDENCE: f"{json.dumps({'format': FORMAT, 'kind': kind, **content})}\n".encode()}


def proof_folder(*claim: object) -> str:
    return "/".join(["proofs", *map(str, claim), ""])


def table_file(rows: Iterable[Iterable[object]]) -> bytes:
    return csv_bytes([encode(cell) if isinstance(cell, str) else str(cell) for cell in row] for row in rows)


def table_rows(data: bytes, name: str) -> list[list[str]]:
    return [cells for _, cells in split_rows(decode_text(data, name), ",", name)]


def agrees(stored: object, true: object, slack: float) -> bool:
    """Whether two pieces of JSON are the same. A decimal, or the text of one, may be off by `slack`."""
    if isinstance(true, dict) and isinstance(stored, dict):
        return stored.keys() == true.keys() and all(agrees(stored[key], true[key], slack) for key in true)
    if isinstance(true, list) and isinstance(stored, list):
        return len(stored) == len(true) and all(agrees(*it, slack) for it in zip(stored, true, strict=True))
    if isinstance(true, str | float) and stored != true and "." in str(true):
        with suppress(ValueError):
            return isclose(float(str(stored)), float(true), rel_tol=0, abs_tol=slack)
    return stored == true and isinstance(stored, bool) == isinstance(true, bool)
