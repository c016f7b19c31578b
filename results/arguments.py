"""`python -m results.arguments [DECK ...]`: how many impossible decks get a proof to check by hand."""

import csv
import sys
from collections import Counter

import synth
from results.sweep import FOLDER, GAME, KEY
from synth.formats.certificates import read_certificate
from synth.formats.studies import TABLE
from synth.kernel.checker import CLAUSAL, CLAUSES
from synth.prose.explanation import NO_SHORT_ARGUMENT

PAGE = 40


def main() -> None:
    rows = csv.DictReader((FOLDER / TABLE).read_text(encoding="utf-8").splitlines())
    decks = sys.argv[1:] or [row[KEY] for row in rows if row["verdict"] == "impossible"]
    totals: Counter[str] = Counter()
    for deck in decks:
        parameters = {KEY: list(map(int, deck.split("+")))}
        result = synth.prove(GAME, parameters=parameters)
        certificate = read_certificate(result.files)
        page = synth.explain(GAME, result, parameters=parameters).text
        lines = len(page.splitlines())
        totals["counts"] += certificate.kind != CLAUSAL and CLAUSES not in certificate.proof
        totals["by hand"] += lines <= PAGE and NO_SHORT_ARGUMENT not in page
        print(f"{deck}: {certificate.kind}, {lines} lines", flush=True)
    print(
        f"Of {len(decks)} impossible decks, {totals['counts']} get a count or a tree of counts, and "
        f"{totals['by hand']} get a page of at most {PAGE} lines that can be checked by hand."
    )


if __name__ == "__main__":
    main()
