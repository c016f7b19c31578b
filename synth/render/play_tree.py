"""A strategy's plays as one tree of the adversary's choices, for a page to click through."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, count, islice
from typing import Any

from synth.kernel.calls import Call
from synth.prose.listing import item_column
from synth.prose.pages import whole_move
from synth.prose.story import story_of
from synth.strategies.playing import Player, Position
from synth.strategies.standing import Standing

MAX_PLAYS, MAX_ITEMS = 10_000, 64
SAMPLE_PLAYS, SAMPLE_STEPS = 400, 30_000


class _Narrator(Player):
    """Beside a row that is only a piece of a move, it cites the whole move."""

    def __init__(self, standing: Standing) -> None:
        super().__init__(standing.part, standing.written)
        self._items = {name: item_column(table.rows) for name, table in standing.arising.items()}

    def cite(self, call: Call, move: str) -> str:
        row, at = super().cite(call, move), self._items.get(call.name)
        if at is None or len(self.strategy[call.name].schema.seen[at].cells) > MAX_ITEMS:
            return row
        return f"{row}\n{whole_move(self.strategy[call.name], at, self.situation(call))}"


def play_tree(standing: Standing) -> dict[str, Any] | None:
    """A node has `story`, as indices into `lines`, and then `ask` and `next`, or else `won` and `facts`."""
    # A game without end has no count of plays.
    if standing.replay is None or not standing.replay.plays:
        return None
    player = _Narrator(standing)
    sampled = standing.replay.plays > MAX_PLAYS
    columns = (column for schema in standing.part.schemas.values() for column in schema.seen)
    ranks = {each.name: {cell: at for at, cell in enumerate(each.cells)} for each in columns}
    lines: dict[tuple[str, str], int] = {}
    nodes: list[dict[str, Any]] = []
    # For each node, the plays that pass through it, and how many steps they take before its own pick.
    groups = [([*(_sample(player, standing) if sampled else player.every_play())], -1)]
    for positions, start in groups:
        play, won, _, fault = positions[0]
        end = next((at for at in range(start + 1, len(play)) if play[at].call.kind != "decide"), len(play))
        story = [lines.setdefault(line, len(lines)) for line in player.story(play[:end], max(start, 0))]
        if end == len(play):
            facts = story_of(standing.part).outcome(play) if won else {}
            nodes.append({"story": story, "won": won, "fault": fault, "facts": facts})
            continue
        call, after = play[end].call, defaultdict(list)
        for position in positions:
            after[position.play[end].cell].append(position)
        # The choices stand in the tables' own order.
        rank = ranks.get(call.name, {})
        cells = sorted(after, key=lambda cell: (rank.get(cell, len(rank)), call.options.index[cell]))
        nodes.append({"story": story, "ask": call.name, "next": [*zip(cells, count(len(groups)))]})
        groups += [(after[cell], end) for cell in cells]
    return {"nodes": nodes, "lines": list(lines), "plays": f"{standing.replay.plays:,}", "sampled": sampled}


def _sample(player: Player, standing: Standing) -> Iterator[Position]:
    """A losing play if there is one, and then plays at random."""
    loss = standing.replay and standing.replay.loss
    steps = 0
    first = [player.retrace(loss.play)] if loss else []
    for position in islice(chain(first, player.random_plays()), SAMPLE_PLAYS):
        yield position
        if (steps := steps + len(position.play)) > SAMPLE_STEPS:
            return
