"""The 146 exact-card decks: two classes of up to 10 cards, three of up to 6, or four of up to 4.

Only the table and the picture are stored, since the evidence is large. `synth sweep --out` keeps all of it.
"""

import csv
import random
from pathlib import Path

from synth import api
from synth.formats.studies import PICTURE, TABLE
from synth.kernel.errors import Rejected
from synth.render.boundary import picture_svg, table_csv
from synth.studies.axes import label, parse_axes
from synth.studies.findings import SweepResult
from synth.studies.instances import Outcome
from synth.studies.sweeps import Sweep

FOLDER = Path(__file__).with_suffix("")
GAME, KEY = "six-cards", "deck.classes"
AXES = parse_axes([f"{KEY}=2x1..10,3x1..6,4x1..4"])
SAMPLE, SEED = 12, 0


def regenerate() -> None:
    sweep = _decided(AXES[KEY])
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / TABLE).write_bytes(table_csv(sweep))
    (FOLDER / PICTURE).write_bytes(picture_svg(sweep))


def check() -> None:
    """The table is whole, the picture is the table's, and a sample decides alike again. Raises Rejected."""
    rows = csv.DictReader((FOLDER / TABLE).read_text(encoding="utf-8").splitlines())
    verdicts = {row[KEY]: row["verdict"] for row in rows}
    stored = Sweep(GAME, AXES)
    for cell in stored.cells:
        deck = label(cell.settings[KEY])
        outcome = stored.outcomes[cell.name] = Outcome(verdicts.get(deck, "unknown"))
        if not outcome.settled:
            raise Rejected(f"{FOLDER / TABLE} has no verdict for {deck}.")
    if picture_svg(stored.result()) != (FOLDER / PICTURE).read_bytes():
        raise Rejected(f"{FOLDER / PICTURE} is not the picture of {TABLE}.")
    for member in _decided(random.Random(SEED).sample(AXES[KEY], SAMPLE)).cells:
        if member.verdict != verdicts[deck := label(member.parameters[KEY])]:
            raise Rejected(f"{FOLDER / TABLE} is wrong: {deck} has the verdict {member.verdict}.")


def _decided(decks: list[list[int]]) -> SweepResult:
    sweep = api.sweep(GAME, parameters={KEY: decks}, time_limit=1800)
    for cell in sweep.cells:
        if not Outcome(cell.verdict).settled:
            raise Rejected(f"{label(cell.parameters[KEY])} is unknown. {cell.reason}")
    return sweep
