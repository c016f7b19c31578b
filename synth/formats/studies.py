"""Where `sweep` and `design` keep their evidence."""

from pathlib import Path

DECKS, GROUPS = "decks", "groups"
REPORT, INDEX, COVER, GROUP_INDEX = "report.txt", f"{DECKS}/index.csv", "cover.json", f"{GROUPS}/index.csv"


SPEC = "spec.toml"
TABLE, PICTURE, CELLS = "sweep.csv", "sweep.svg", "cells"


def cover_at(path: object) -> Path | None:
    """The path, if it is a cover.json or a design's folder."""
    if not isinstance(path, str | Path):
        return None
    files = [place] if (place := Path(path)).name == COVER else [place / COVER, place / INDEX]
    return place if any(map(Path.is_file, files)) else None
