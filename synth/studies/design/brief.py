"""The rules that a deck is designed for, and the spec that they make with a deck."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from synth.families.loader import GameSource, load_spec
from synth.families.mulligan.spec import Spec
from synth.formats.shapes import as_document, validate
from synth.formats.specs import overridden
from synth.kernel.errors import InputError
from synth.studies.design.decks import CASE_NAMES, Candidate, case_counts
from synth.studies.instances import name_of, spec_of


@dataclass(frozen=True)
class Brief:
    """A Mulligan spec less its cards and cases. `source` names it in errors."""

    game: GameSource
    source: str
    rules: Mapping[str, Any]

    @property
    def tiers(self) -> list[str]:
        return list(self.rules["information"])

    @property
    def by_need(self) -> list[int]:
        """The tiers by number. The first has the fewest Mulligans, and so is the likeliest to lose."""
        granted = [tier["mulligans"] for tier in self.rules["information"].values()]
        return sorted(range(len(granted)), key=granted.__getitem__)

    def promise(self, deck: Candidate) -> tuple[list[int], Candidate]:
        """Sorts likely winners first: a tier with few Mulligans needs many cases, and the others need few."""
        first, *others = map(case_counts(deck).__getitem__, self.by_need)
        return [-first, *others], deck

    def document(self, deck: Candidate) -> dict[str, Any]:
        """The cards are 1, 2, and so on."""
        cases: dict[str, dict[str, list[int]]] = {tier: {} for tier in self.tiers}
        for number, card in enumerate(deck, 1):
            for tier, case in zip(self.tiers, card, strict=True):
                cases[tier].setdefault(CASE_NAMES[case], []).append(number)
        tiers = self.rules["information"]
        information = {tier: {**tiers[tier], "cases": cases[tier]} for tier in tiers}
        return {"deck": {"card": list(range(1, len(deck) + 1))}, **self.rules, "information": information}


def read_brief(game: GameSource, settings: Mapping[str, Any]) -> Brief:
    source = "The spec" if isinstance(game, Mapping) else name_of(game) if callable(game) else str(game)
    source += f" (with --set {', '.join(settings)})" if settings else ""
    document = overridden(stated, settings) if (stated := spec_of(game)) else {}
    if document.get("game") != "mulligan":
        raise InputError(f'{source} has no deck to design. Give a spec with game = "mulligan".')
    for key in settings:
        if re.fullmatch(r"(deck|derived|information\.[^.]*\.(by|cases))(\..*)?", key):
            raise InputError(f"--set {key}: design chooses the cards and cases itself. Leave this out.")
    spec = validate(Spec, {**document, "deck": {}, "derived": {}}, source)
    rules = {key: value for key, value in as_document(spec).items() if key not in ("deck", "derived")}
    for tier in rules["information"].values():
        tier.pop("by", None)
        del tier["cases"]
    brief = Brief(game, source, rules)
    # Whatever is wrong with the rules shows on one card.
    load_spec(name_of(game), brief.document(((0,) * len(brief.tiers),)), source)
    return brief
