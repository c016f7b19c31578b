"""The smallest deck for the puzzle's rules, with certificates for all smaller decks, of any cases."""

import csv
import json
import shutil
import tempfile
from pathlib import Path

from synth import api
from synth.formats.studies import COVER, INDEX, SPEC
from synth.formats.text import read_toml
from synth.kernel.errors import Rejected
from synth.studies.design.brief import read_brief
from synth.studies.design.decks import EMPTY, deck_name, grown

FOLDER = Path(__file__).with_suffix("")
CARDS = 6


def regenerate() -> None:
    """The same as `synth design --overlapping --out results/design`, from nothing."""
    with tempfile.TemporaryDirectory() as scratch:
        fresh = Path(scratch, FOLDER.name)
        design = api.design(out=fresh, max_cards=CARDS, overlapping=True, time_limit=3600)
        if not design.smallest:
            raise Rejected(design.reason)
        shutil.rmtree(FOLDER, ignore_errors=True)
        shutil.move(fresh, FOLDER)


def check() -> None:
    """Lists the decks afresh, and solves nothing. Raises Rejected."""
    brief, decks = read_brief("mulligan", {}), {EMPTY}
    rows = csv.DictReader((FOLDER / INDEX).read_text(encoding="utf-8").splitlines())
    ruled_out = {row["deck"] for row in rows if row["verdict"] == "impossible"}
    for cards in range(1, CARDS + 1):
        decks = set(grown(decks, len(brief.tiers)))
        if cards < CARDS and (left := set(map(deck_name, decks)) - ruled_out):
            raise Rejected(f"{FOLDER / INDEX} does not rule out the deck {min(left)}.")
    if read_toml(FOLDER / SPEC) not in map(brief.document, decks):
        raise Rejected(f"{FOLDER / SPEC} is no deck of {CARDS} cards under the puzzle's rules.")
    if len(json.loads((FOLDER / COVER).read_bytes())["sizes"]) != CARDS - 1:
        raise Rejected(f"{FOLDER / COVER} does not reach decks of {CARDS - 1} cards.")
    # This checks the cover and the index too.
    if (replayed := api.check(FOLDER / SPEC, FOLDER)).verdict != "strategy":
        raise Rejected(f"{FOLDER} does not hold. {replayed.reason}")
