"""A strategy's plays as one tree of the adversary's choices, for a page to click through."""

from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import Any

from synth.core.cells import Cell
from synth.views.playing import Player, Position
from synth.views.standing import Standing

MAX_PLAYS = 10_000
SAMPLE_PLAYS, SAMPLE_STEPS = 400, 30_000


def play_tree(standing: Standing) -> dict[str, Any] | None:
    """A node has `story`, as indices into `lines`, and then `ask` and `next`, or else `won` and `facts`."""
    if standing.replay is None:
        return None
    player = Player(standing.part, standing.written)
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
                node["ask"] = play[end].call.name
                node, start = node.setdefault("next", {}).setdefault(play[end].cell, {}), end
        facts = standing.part.outcome(play) if position.won else {}
        node.update(won=position.won, fault=position.fault, facts=facts)
    columns = (column for schema in standing.part.schemas.values() for column in schema.seen)
    _order(root, {column.name: {cell: at for at, cell in enumerate(column.cells)} for column in columns})
    return {"root": root, "lines": list(lines), "plays": standing.replay.plays, "sampled": sampled}


def _sample(player: Player, standing: Standing) -> Iterator[Position]:
    """A losing play if there is one, and then plays at random."""
    loss = standing.replay and standing.replay.loss
    steps = 0
    first = [player.follow(Position(loss.play).choices)] if loss else []
    for position in islice(chain(first, player.random_plays()), SAMPLE_PLAYS):
        yield position
        if (steps := steps + len(position.play)) > SAMPLE_STEPS:
            return


def _order(root: dict[str, Any], ranks: Mapping[str, Mapping[Cell, int]]) -> None:
    """Turns each `next` into pairs, in the order in which the tables list those values."""
    nodes = [root]
    for node in nodes:
        if "next" in node:
            rank = ranks.get(node["ask"], {})
            nodes += node["next"].values()
            node["next"] = sorted(node["next"].items(), key=lambda pair: rank.get(pair[0], len(rank)))
