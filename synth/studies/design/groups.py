"""Naming, listing and counting groups of decks, once up to renaming. No verdict rests on this file."""

from collections.abc import Iterator, Sequence, Set
from functools import cache
from math import factorial

from synth.kernel.errors import Rejected, counted
from synth.kernel.games.mulligan import cover
from synth.kernel.games.mulligan.cover import Definition, Group, Renaming, definitions, renamed, uncovered


def groups_left(cards: int, tiers: int, fixed: Sequence[int], ruled_out: Set[Group]) -> Iterator[Group]:
    """The groups that define the tiers `fixed`, and hold a deck that is not ruled out."""

    def extended(group: Group, depth: int, within: Set[Group], keeping: list[Renaming]) -> Iterator[Group]:
        if not uncovered([{tier} if tier else definitions(cards) for tier in group], within):
            return
        if depth == len(fixed):
            yield group
            return
        at, seen = fixed[depth], set[Definition]()
        by_definition: dict[Definition | None, set[Group]] = {None: set()}
        for other in within:
            by_definition.setdefault(other[at], set()).add(other)
        for definition in _plainest_first(cards).values():
            if definition not in seen:
                orbit = [renamed(definition, renaming) for renaming in keeping]
                seen.update(orbit)
                yield from extended(
                    (*group[:at], definition, *group[at + 1 :]),
                    depth + 1,
                    by_definition[None].union(by_definition.get(definition, ())),
                    [each for each, image in zip(keeping, orbit, strict=True) if image == definition],
                )

    return extended((None,) * tiers, 0, ruled_out, cover.renamings(cards))


def decks_left(cards: int, tiers: int, ruled_out: Set[Group]) -> int:
    """By Burnside's lemma, so `ruled_out` must hold every renaming of its groups."""
    kept = (alike * uncovered([fixed] * tiers, ruled_out) for fixed, alike in _unmoved(cards))
    return sum(kept) // factorial(cards)


def group_named(name: str, cards: int, tiers: int) -> Group:
    """Raises Rejected unless the name is one that `group_name` gives."""
    known, words = _plainest_first(cards), name.split("-")
    if len(words) != tiers or not all(word == "any" or word in known for word in words):
        raise Rejected(f"{name!r:.80} is no group of {counted(cards, 'card')} in {counted(tiers, 'tier')}.")
    return tuple(map(known.get, words))


@cache
def _plainest_first(cards: int) -> dict[str, Definition]:
    """By name. Winners tend to overlap little. Stored names depend on this order, and so does resuming."""
    tiers = sorted(definitions(cards), key=lambda tier: (sum(map(int.bit_count, tier)), -len(tier), tier))
    return {cover.group_name((tier,)): tier for tier in tiers}


@cache
def _unmoved(cards: int) -> list[tuple[set[Definition], int]]:
    """For each cycle type, the definitions that one such renaming keeps, and how many there are like it."""
    alike: dict[tuple[int, ...], list[Renaming]] = {}
    for renaming in cover.renamings(cards):
        # The sets that it keeps are the unions of its cycles, so their sizes tell its type.
        kept = sorted(case.bit_count() for case, image in enumerate(renaming) if case == image)
        alike.setdefault(tuple(kept), []).append(renaming)
    return [
        ({it for it in definitions(cards) if renamed(it, each[0]) == it}, len(each))
        for each in alike.values()
    ]
