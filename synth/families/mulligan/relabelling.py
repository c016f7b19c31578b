"""The relabelling that brings one strategy closest to another.

It is a symmetry of the deck, a recolouring of some rounds, and a set of the Master's free bits to flip.
Closest means that the fewest rows are left that differ, or that only one side has.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from itertools import starmap
from typing import NamedTuple

import numpy as np

from synth.families.mulligan.deck_group import DeckGroup, Images
from synth.families.mulligan.isomorphism import close_matches, close_recolourings, exact_match
from synth.families.mulligan.outline import Outline, Recolouring, flipped_bits, overlap, slaves_agree
from synth.families.relabelling import Relabelling
from synth.kernel.cells import Cell, encode
from synth.kernel.games.mulligan.moves import moves_of
from synth.kernel.games.mulligan.rules import schemas
from synth.kernel.games.mulligan.setting import OTHER_COLOUR, Setting
from synth.kernel.tables import Schema, Situation, Strategy

MAX_LISTED = 20_000
_deck_of = lru_cache(maxsize=4)(DeckGroup)


@dataclass(frozen=True)
class Renaming:
    """`flips` holds (told, Bob's plays with the round's, the Master's before it), after the recolouring."""

    schemas: Mapping[str, Schema]
    cards: Mapping[Cell, Cell]
    cases: Mapping[Cell, Cell]
    recolour: Recolouring
    flips: frozenset[tuple[Cell, str, str]]

    def apply(self, table: str, situation: Situation, move: Cell) -> tuple[Situation, Cell]:
        row = dict(zip(self.schemas[table].header, (*situation, move), strict=True))
        told, bob = row.get("told", ""), row.get("bob_plays") or row.get("bob_so_far", "")
        for column, cell in row.items():
            if column in ("bob_card", "card"):
                row[column] = self.cards.get(cell, cell)
            elif column in ("told", "guess"):
                row[column] = self.cases.get(cell, cell)
            elif column in ("plays", "master_plays", "master_so_far"):
                row[column] = self._flip(told, self.recolour(bob, bob), self.recolour(bob, cell))
            else:
                row[column] = self.recolour(bob, cell, len(bob) if column == "play" else 0)
        *seen, move = row.values()
        return tuple(seen), move

    def _flip(self, told: Cell, bob: str, master: str) -> str:
        return "".join(
            OTHER_COLOUR[play] if (told, bob[: now + 1], master[:now]) in self.flips else play
            for now, play in enumerate(master)
        )


class _Finalist(NamedTuple):
    """`rank` counts the rows that do not fit, and then how much there is to state."""

    rank: tuple[int, int]
    recolour: Recolouring
    symmetry: Images


def align(setting: Setting, rows: Strategy, target: Strategy) -> Relabelling:
    deck, moves = _deck_of(setting), moves_of(setting, rows)
    kept, throughout = Recolouring(setting.rounds), Recolouring.throughout(setting.rounds)
    goal = Outline(deck, moves_of(setting, target), kept)
    source = cache(partial(Outline, deck, moves))

    def closest(recolour: Recolouring, symmetries: Images) -> _Finalist:
        scores, moved = overlap(source(recolour), goal, symmetries), (symmetries != deck.identity).sum(axis=1)
        at = np.lexsort((moved, -scores))[0]
        words = moved[at] + recolour.length + (recolour not in (kept, throughout))
        return _Finalist((source(kept).size + goal.size - scores[at], words), recolour, symmetries[at])

    listed = deck.order <= MAX_LISTED
    symmetries = deck.elements if listed else deck.identity[None, :]
    finalists = [closest(each, symmetries) for each in (kept, throughout)]

    def misfits() -> int:
        return min(each.rank[0] for each in finalists)

    if misfits() and source(kept).size == goal.size and (match := exact_match(deck, source(kept), goal)):
        finalists.append(closest(match[0], match[1][None, :]))
    if misfits() and not listed:
        near = {each: np.array(close_matches(deck, source(each), goal)) for each in (kept, throughout)}
        finalists += starmap(closest, near.items())
        symmetries = np.concatenate([symmetries, *near.values()])
    if min(each.rank for each in finalists) > (0, 1):
        # Between unrelated strategies, some recolouring always gains a few rows, and means nothing.
        finalists += [
            each
            for each in starmap(closest, close_recolourings(source(kept), goal, symmetries).items())
            if 2 * each.rank[0] <= misfits() or slaves_agree(source(each.recolour), goal, each.symmetry)
        ]
    _, recolour, symmetry = min(finalists, key=lambda each: each.rank)

    names = [encode(name) for name in (*deck.cards, *deck.cases)]
    cards, cases = (
        {names[point]: names[symmetry[point]] for point in points.values() if symmetry[point] != point}
        for points in (deck.cards, deck.cases)
    )
    bits = flipped_bits(source(recolour), goal, symmetry)
    flips = {(names[told], bob, master): is_own for (told, bob, master), is_own in bits.items()}
    renaming = Renaming(schemas(setting), cards, cases, recolour, frozenset(flips))
    faithful = replace(renaming, flips=frozenset(bit for bit, is_own in flips.items() if is_own))
    details = {
        "cards": cards,
        "cases": cases,
        "colours_swapped": recolour.is_throughout,
        "round_swapped_after": [] if recolour.is_throughout else sorted(recolour.after),
        "free_bits_flipped": sorted(flips),
    }
    return Relabelling("deck", not misfits(), renaming.apply, details, faithful.apply, deck.order)
