"""A strategy's plays as one tree of the adversary's choices, for a page to click through."""

from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import Any

from synth.kernel.calls import Call
from synth.kernel.cells import Cell
from synth.prose.story import story_of
from synth.prose.tables import whole_move
from synth.render.grouping import item_column
from synth.strategies.playing import Player, Position
from synth.strategies.standing import Standing

MAX_PLAYS = 10_000
SAMPLE_PLAYS, SAMPLE_STEPS = 400, 30_000


class _Narrator(Player):
    """Beside a row that is only a piece of a move, it cites the whole move."""

    def __init__(self, standing: Standing) -> None:
        super().__init__(standing.part, standing.written)
        self._items = {name: item_column(table) for name, table in standing.arising.items()}

    def cite(self, call: Call, move: str) -> str:
        row = super().cite(call, move)
        if (at := self._items.get(call.name)) is None:
            return row
        return f"{row}\n{whole_move(self.strategy[call.name], at, self.situation(call))}"


def play_tree(standing: Standing) -> dict[str, Any] | None:
    """A node has `story`, as indices into `lines`, and then `ask` and `next`, or else `won` and `facts`."""
    # A game without end has no count of plays.
    if standing.replay is None or not standing.replay.plays:
        return None
    player = _Narrator(standing)
    sampled = standing.replay.plays > MAX_PLAYS
    positions = _sample(player, standing) if sampled else player.every_play()
    lines: dict[tuple[str, str], int] = {}
    root: dict[str, Any] = {}
    for position in positions:
        play, node, start = position.play, root, 0
        turns = [at for at, step in enumerate(play) if step.call.kind != "decide"]
        for end in (*turns, len(play)):
            if "story" not in node:
                story = player.story(play[:end], start)
                node["story"] = [lines.setdefault(line, len(lines)) for line in story]
            if end < len(play):
                node["ask"], node["options"] = play[end].call.name, play[end].call.options.index
                node, start = node.setdefault("next", {}).setdefault(play[end].cell, {}), end
        facts = story_of(standing.part).outcome(play) if position.won else {}
        node.update(won=position.won, fault=position.fault, facts=facts)
    columns = (column for schema in standing.part.schemas.values() for column in schema.seen)
    nodes = _flattened(
        root, {each.name: {cell: at for at, cell in enumerate(each.cells)} for each in columns}
    )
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


def _flattened(root: dict[str, Any], ranks: Mapping[str, Mapping[Cell, int]]) -> list[dict[str, Any]]:
    """Each `next` becomes pairs of a choice and a node's index, in the tables' own order."""
    nodes = [root]
    for node in nodes:
        if "next" in node:
            rank, options, children = ranks.get(node["ask"], {}), node.pop("options"), node["next"]
            cells = sorted(children, key=lambda cell: (rank.get(cell, len(rank)), options[cell]))
            node["next"] = [(cell, at) for at, cell in enumerate(cells, len(nodes))]
            nodes += [children[cell] for cell in cells]
    return nodes
