"""The endless casino, played and told."""

import random
from collections.abc import Iterator
from itertools import count, zip_longest
from math import ceil
from typing import Any

from synth.families.casino.rules import END, RESERVE
from synth.families.casino.team import Team
from synth.formats.document import Document, Grid, Heading, Items, Paragraph
from synth.kernel.certificate import Certificate
from synth.kernel.errors import counted
from synth.kernel.games.casino.endless import Cycle, EndlessCasino, read_worth
from synth.kernel.games.casino.graph import CasinoRow
from synth.kernel.games.mulligan.setting import COLOURS
from synth.kernel.goal import Goal
from synth.kernel.referee import Play, Policy, Replay
from synth.kernel.tables import Strategy
from synth.prose.casino import FILING, HEIRS, round_by_round
from synth.prose.narration import Line
from synth.prose.story import Story

_COUNTS_WIDTH = 56
_HISTORIES = Paragraph(
    "Given Bob's plays so far, a history is a list of plays that the Master could have made without "
    "running out, and its level is the Mulligans then left. If the Slave's next play is right, a history "
    "has one heir at its level and one a level down, where the Master misses on purpose. If it is wrong, "
    "it has two a level down."
)


class EndlessStory(Story):
    part: EndlessCasino
    is_scripted = True
    legend = "A row counts the histories at one level before a block. The moves are worked out from these."

    @property
    def _rate(self) -> str:
        return f"{counted(self.part.granted, 'Mulligan')} for every {counted(self.part.rounds, 'round')}"

    @property
    def summary(self) -> str:
        return f"The casino without end, on {self._rate}."

    def rules_in_words(self, replay: Replay | None = None) -> Document:
        text = (
            "Bob, the Master and the Slave each play Red or Black at once, round after round without end. "
            "The Master knows all of Bob's plays in advance, and the Slave sees only past rounds. A round in "
            "which the three do not all match is a miss, and costs a Mulligan, or spare life. The team is "
            f"granted {self._rate}, at the start of each such block, and must never run out. It may begin "
            "with any finite reserve. Source: puzzling.stackexchange.com/questions/73445."
        )
        return [Paragraph(text)]

    def lasts(self, strategy: Strategy) -> str:
        reserve = self.part.cycle(strategy).reserve
        return f"From a reserve of {reserve:,}, the team plays for ever on {self._rate}."

    def why_lost(self, size: None) -> str:
        return f"No reserve lets the team play for ever on {self._rate}."

    def strategy_in_words(self, strategy: Strategy) -> Document:
        cycle = self.part.cycle(strategy)
        steps = [
            f"Start with a reserve of {counted(cycle.reserve, 'Mulligan')}. The first "
            f"{counted(cycle.opening * cycle.rounds, 'round')} are the opening, in which the grants come as "
            f"usual, {cycle.opening * cycle.mulligans} in all. The Slave plays Red, and each round doubles "
            "the histories. File them as if every round were a miss, which leaves them all at level "
            f"{len(cycle.histories) - 1}. They are enough to fill the levels as listed below.",
            "Keep the histories in one list, highest level first. After the opening, the Slave plays Red "
            "after those in the first half of each level, and Black after those in the second.",
            HEIRS,
            "Whatever Bob plays, level j then has half of its own histories and three times half of those at "
            "level j + 1. Fill the levels from the top with the heirs in their order, that many to each but "
            "for an odd one out, and drop the rest. A grant raises every history.",
            "After a block there are at least as many at or above each level as before it. Fill the levels "
            "as they were before it, and play the next block in the same way.",
            "Some history therefore lasts for ever. The Master, who knows Bob's plays, follows it. If Bob "
            "stops, the Master follows the one that then heads the list.",
        ]
        counts = zip_longest(cycle.histories, cycle.block()[-1], fillvalue=0)
        rows = [(str(level), f"{old:,}", f"{new:,}") for level, (old, new) in enumerate(counts)]
        grid = Grid(("level", "before a block", "after it"), rows)
        return [_HISTORIES, Paragraph(FILING), Items(steps, numbered=True), grid, *_worked_block(cycle)]

    def script(self, strategy: Strategy) -> dict[str, Any]:
        """For the page's script, which cannot read such large counts as numbers."""
        cycle = self.part.cycle(strategy)
        game = {"rounds": cycle.rounds, "reserve": cycle.reserve, "grant": cycle.mulligans}
        return game | {
            "words": [_worked(cycle)],
            "opening": cycle.opening,
            "cycle": [*map(str, cycle.histories)],
        }

    def argument(self, certificate: Certificate, goal: Goal) -> Document:
        worth, rounds, mulligans = read_worth(certificate.proof), self.part.rounds, self.part.mulligans
        growth = (1 + 3 * worth) / 2
        factor = growth**rounds / worth**mulligans
        # Rounded up, so that the inequality is true as printed.
        digits = next(digits for digits in count(3) if ceil(factor * 10**digits) < 10**digits)
        steps = [
            f"Say that a history at level 0 is worth 1, and each level is worth {1 / worth} times the last.",
            f"A history leaves at most 1 + {worth} of its worth if the Slave is right, and 2 × {worth} if he "
            f"is wrong. The average over Bob's two plays is {growth}, so Bob can always make a play that "
            f"multiplies the total worth by at most {growth}.",
            f"With the grant, a block multiplies it by at most ({growth})^{rounds} × "
            f"({1 / worth})^{mulligans}, which is at most 0.{ceil(factor * 10**digits):0{digits}}.",
            "So from any reserve the total falls below 1 in the end, and then no history is left.",
        ]
        return [_HISTORIES, Items(steps, numbered=True)]

    def policy(self, strategy: Strategy) -> Policy:
        cycle = self.part.cycle(strategy)
        team = Team(_Circuit(cycle))
        return lambda table, seen: str(cycle.reserve) if table == RESERVE else team.policy(table, seen)

    def lines(self, play: Play) -> Iterator[Line]:
        if play:
            reserve = f"The team starts with a reserve of {play[0].value}."
            yield Line(1, f"{reserve} Give Bob's plays one by one, and then {END}.")
            yield from round_by_round(play, play[0].value, *self.part.start.args)


story_of = EndlessStory


def _worked(cycle: Cycle) -> str:
    """Bob's plays for the opening, a block with a miss, and one more, since a last block may need none."""
    team, opening = Team(_Circuit(cycle)), cycle.opening * cycle.rounds
    for seed in range(20):
        bob = "".join(random.Random(seed).choices(COLOURS, k=opening + 2 * cycle.rounds))
        if team.master_plays(bob)[opening : -cycle.rounds] != bob[opening : -cycle.rounds]:
            break
    return bob


def _worked_block(cycle: Cycle) -> Document:
    bob, team, opening = _worked(cycle), Team(_Circuit(cycle)), cycle.opening * cycle.rounds
    master = team.master_plays(bob)
    misses = sum(not bob[now] == master[now] == "R" for now in range(opening))
    granted = cycle.opening * cycle.mulligans
    start = cycle.reserve + granted - misses
    left, rows = start + cycle.mulligans, []
    for now, counts in enumerate(cycle.block()[1:], opening):
        plays = bob[now], master[now], str(team.slave_play(bob[:now], master[:now]))
        left -= len(set(plays)) > 1
        rows.append([str(now + 1), *plays, str(left), ", ".join(map(str, counts))])
    text = (
        f"In the opening Bob plays {bob[:opening] or 'nothing'} and the Master "
        f"{master[:opening] or 'nothing'}. With the reserve, grants and misses, that leaves "
        f"{cycle.reserve} + {granted} − {misses} = {counted(start, 'Mulligan')}. The next block starts with "
        f"a grant of {cycle.mulligans}, and after it Bob plays {bob[-cycle.rounds :]} and stops. In a miss, "
        "the Master's play is a signal: it picks an heir, and so steers the Slave's later plays. The "
        "Mulligans left are the team's true ones, and so may be more than the level of its filed history."
    )
    header = ["Round", "Bob", "Master", "Slave", "Mulligans left", "Histories filed, from level 0 up"]
    # The counts of a long cycle would fill pages.
    width = len(header) - (len(rows[0][-1]) > _COUNTS_WIDTH)
    return [Heading("One block"), Paragraph(text), Grid(header[:width], [row[:width] for row in rows])]


class _Circuit:
    """A cycle as a graph: the opening, and then one block that leads back to its own start."""

    def __init__(self, cycle: Cycle) -> None:
        rounds, opening = cycle.rounds, cycle.opening * cycle.rounds
        self.splits: dict[CasinoRow, tuple[int, ...]] = {}
        for now in range(opening):
            level = cycle.reserve + cycle.mulligans * (now // rounds + 1) - now
            histories = (0,) * level + (1 << now,)
            self.splits[CasinoRow(-now, histories)] = histories
        for now, counts in enumerate(cycle.block()[:-1], opening):
            halves = tuple(count // 2 for count in counts)
            self.splits[CasinoRow(-now, tuple(2 * half for half in halves))] = halves
        nodes = list(self.splits)
        self.root = nodes[0]
        following = zip(nodes, [*nodes[1:], nodes[opening]], strict=True)
        self.after = {(node, colour): later for node, later in following for colour in COLOURS}
