"""Promising ways to split a vector between Red and Black. Untrusted.

The search writes a vector as totals: `totals[j]` histories have at least `j` Mulligans, and a 0 closes it.
Levels then part company, as a branch's total at level `j` is `right[j] + 2 * totals[j + 1]`.
"""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from synth.families.casino.needs import Needs
from synth.kernel.games.casino.bounds import Top, joined, reach

Totals: TypeAlias = tuple[int, ...]
# Far more than can matter, and few enough to keep every sum within 64 bits.
PLENTY = 10**9
# Estimates need to be quick more than they need to be tight.
MOST_SPLITS = 100


@dataclass(frozen=True)
class Style:
    """Up to `levels` top levels, with at most `crowd` histories, are split in every way.

    The levels below them even out the two branches, to within `tolerance` of the reach that there is to
    spare. Leaving them nearer to halves makes vectors alike, and graphs small. A branch earns spare reach in
    proportion to its need, plus `base` of all sequences. The best `tries` plans are tried.
    """

    levels: int = 2
    crowd: int = 16
    tolerance: float = 0.2
    base: float = 0.8
    tries: int = 3


class Plan(NamedTuple):
    """`reds` splits the top levels. Red is then `lead` ahead of its due, out of `spare` in all."""

    reds: Top
    lead: int
    spare: int


class Balancer:
    def __init__(self, style: Style) -> None:
        self.style = style
        self._need = Needs(MOST_SPLITS).need

    def outlook(self, rounds: int, totals: Totals) -> tuple[int, int]:
        """The reach of the lower levels, and what the top levels need of them. Less than that is a loss."""
        level, top = self._top(totals)
        lower = sum((totals[j] - totals[j + 1]) * reach(rounds, j) for j in range(level + 1 - len(top)))
        return lower, self._need(rounds, level, top)

    def plans(self, rounds: int, totals: Totals) -> list[Plan]:
        level, top = self._top(totals)
        later, below = rounds - 1, level - len(top)
        movable = sum(
            (totals[j] - totals[j + 1]) * (reach(later, j) + 3 * reach(later, j - 1))
            for j in range(below + 1)
        )
        base = int(self.style.base * 2**rounds) + 1
        rated = []
        for reds, if_red, if_black in _top_splits(top):
            need_red, need_black = (
                self._need(later, level, successors[:-1]) for successors in (if_red, if_black)
            )
            short_red = need_red - if_red[-1] * reach(later, below)
            short_black = need_black - if_black[-1] * reach(later, below)
            if max(0, short_red) + max(0, short_black) > movable:
                continue
            spare = movable - short_red - short_black
            due = spare * (need_red - need_black) // (need_red + need_black + base)
            plan = Plan(reds, short_black - short_red - due, spare)
            outlooks = [self.outlook(later, branch) for branch in self.branches(rounds, totals, plan)]
            margin = min((lower - need) / (need + base) for lower, need in outlooks)
            if margin >= 0:
                rated.append((-margin, plan))
        return [plan for _, plan in sorted(rated)[: self.style.tries]]

    def branches(self, rounds: int, totals: Totals, plan: Plan, favour: int = 0) -> tuple[Totals, Totals]:
        """The vectors after Red and after Black, with `favour` more reach for Red than is its due."""
        level = totals.index(0) - 1
        tolerance = 0 if favour else int(plan.spare * self.style.tolerance)
        lead, reds = plan.lead - favour, list(plan.reds)
        for j in range(level - len(reds), -1, -1):
            count, gain = totals[j] - totals[j + 1], reach(rounds - 1, j) - reach(rounds - 1, j - 1)
            excess = lead - max(-tolerance, min(tolerance, lead))
            red = max(0, min(count, ((count + 1) * gain - excess) // (2 * gain))) if gain else count // 2
            lead += (2 * red - count) * gain
            reds.append(red)
        padding = [0] * (len(totals) - len(reds))
        if_red = [min(PLENTY, red + 2 * totals[j + 1]) for j, red in enumerate(reversed(reds))]
        if_black = [min(PLENTY, totals[j] + totals[j + 1] - red) for j, red in enumerate(reversed(reds))]
        return (*if_red, *padding), (*if_black, *padding)

    def _top(self, totals: Totals) -> tuple[int, Top]:
        level = totals.index(0) - 1
        exact = range(level, max(0, level - self.style.levels), -1)
        return level, tuple(totals[j] - totals[j + 1] for j in exact if totals[j] <= self.style.crowd)


def _top_splits(top: Top) -> list[tuple[Top, Top, Top]]:
    """Each split, less mirror images, with the successors after Red and after Black."""
    splits: list[tuple[Top, Top, Top]] = [((), (0,), (0,))]
    for count in top:
        splits = [
            ((*reds, red), joined(if_red, red, count), joined(if_black, count - red, count))
            for reds, if_red, if_black in splits
            for red in range((count + 1) // 2 if if_red == if_black else 0, count + 1)
        ]
    return splits
