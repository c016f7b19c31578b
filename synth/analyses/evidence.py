"""The files that an analysis stores, so that `check` can confirm its answer."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from synth.formats.certificates import read_certificate
from synth.formats.folders import read_folder
from synth.formats.tables import read_strategy
from synth.formats.text import csv_bytes
from synth.kernel.cells import encode
from synth.kernel.certificate import CERTIFICATE, Certificate
from synth.kernel.errors import InputError, Rejected
from synth.kernel.game import Verdict
from synth.kernel.tables import Schema, Strategy

EVIDENCE, FORMAT = "evidence.json", 1


@dataclass(frozen=True)
class Stored:
    """An analysis's folder, with the `content` of its evidence.json and its `record`. All is untrusted."""

    folder: Path
    content: Mapping[str, Any]
    record: Mapping[str, Any]

    def files(self, *subfolders: str) -> Mapping[str, bytes]:
        return read_folder(self.folder, subfolders)

    def tables(self, schemas: Mapping[str, Schema]) -> Strategy:
        files = self.files(*{name.rpartition("/")[0] for name in schemas})
        try:
            return read_strategy(files, schemas, str(self.folder))
        except InputError as error:
            raise Rejected(str(error)) from None

    def certificate(self, *claim: object) -> Certificate | None:
        prefix = proof_folder(*claim)
        if not (self.folder / prefix / CERTIFICATE).is_file():
            return None
        return read_certificate(
            {prefix + n: data for n, data in read_folder(self.folder / prefix).items()}, prefix
        )


@dataclass(frozen=True)
class Confirmed:
    """What some evidence shows. `answer` has keys of the command's JSON, and `verdict` is on the game."""

    reason: str
    answer: Mapping[str, object]
    verdict: Verdict = Verdict.UNKNOWN


def evidence_file(kind: str, **content: object) -> dict[str, bytes]:
    """It marks a folder as an analysis, and holds whatever evidence is neither a table nor a proof."""
    return {EVIDENCE: f"{json.dumps({'format': FORMAT, 'kind': kind, **content})}\n".encode()}


def proof_folder(*claim: object) -> str:
    return "/".join(["proofs", *map(str, claim), ""])


def table_file(rows: Iterable[Iterable[object]]) -> bytes:
    return csv_bytes([encode(cell) if isinstance(cell, str) else str(cell) for cell in row] for row in rows)
