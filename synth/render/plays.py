"""A strategy's plays, as data for the page to click through."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, count, islice
from typing import Any, TypeAlias

from synth.kernel.cells import Cell
from synth.kernel.errors import figure
from synth.kernel.referee import Play
from synth.kernel.tables import Situation, Strategy
from synth.prose.listing import item_column
from synth.prose.narration import whole_move
from synth.prose.story import story_of
from synth.strategies.playing import Player, Position
from synth.strategies.standing import Standing

MAX_PLAYS, MAX_STEPS, SAMPLE_PLAYS, SAMPLE_STEPS = 10_000, 60_000, 400, 30_000
_SEARCHED_PLAYS = 20_000
# A table's name and one of its situations, and the adversary's picks in a play that comes to it.
Row: TypeAlias = tuple[str, Situation]
Route: TypeAlias = tuple[Cell, ...]


def side(standing: Standing, routes: Collection[Route] = ()) -> dict[str, Any] | None:
    """One strategy's plays, if the referee played any. A sample has the `routes` among its own."""
    if standing.replay is None:
        return None
    player, plays = Player(standing.part, standing.written), standing.replay.plays
    if _is_scripted(standing):
        return {"casino": story_of(standing.part).script(standing.arising), "plays": figure(plays)}
    # The referee's own play lacks the options of its calls.
    first = [player.attempt(Position(loss.play).picks)] if (loss := standing.replay.loss) else []
    if sampled := _is_sampled(standing):
        positions = [*_some(chain(first, player.random_plays())), *map(player.attempt, routes)]
    else:
        positions = [*player.every_play()]
    return {**_tree(player, positions, standing.arising), "plays": figure(plays), "sampled": sampled}


def routes_to(rows: Mapping[Row, bool], a: Standing, b: Standing) -> dict[Row, Route]:
    """Plays that come to the rows. `rows` says of each whether both sides have it, and might meet there."""
    if not (a.replay and b.replay):
        return {}
    routes: dict[Row, Route] = {}
    for standing in (b, a):
        routes |= story_of(standing.part).routes(standing.arising) if standing.wins else {}
    waiting, players = rows.keys() - routes.keys(), [Player(each.part, each.written) for each in (a, b)]
    for one, other in (players, players[::-1]):
        for position in islice(one.every_play(), _SEARCHED_PLAYS):
            if not waiting:
                break
            if met := waiting & one.consulted(position):
                both = met & other.consulted(other.attempt(position.picks))
                routes.update((row, position.picks) for row in met if row in both or row not in routes)
                waiting -= both | {row for row in met if not rows[row]}
    routes = {row: routes[row] for row in rows if row in routes}
    if any(_is_sampled(each) for each in (a, b) if not _is_scripted(each)):
        kept = set(islice(dict.fromkeys(routes.values()), SAMPLE_PLAYS))
        return {row: route for row, route in routes.items() if route in kept}
    return routes


def _is_scripted(standing: Standing) -> bool:
    return standing.wins and story_of(standing.part).is_scripted


def _is_sampled(standing: Standing) -> bool:
    plays = standing.replay.plays if standing.replay else 0
    typical = next(Player(standing.part, standing.written).random_plays())
    return plays > MAX_PLAYS or plays * len(typical.play) > MAX_STEPS


def _some(positions: Iterator[Position]) -> Iterator[Position]:
    steps = 0
    for position in islice(positions, SAMPLE_PLAYS):
        yield position
        if (steps := steps + len(position.play)) > SAMPLE_STEPS:
            return


def _tree(player: Player, plays: Sequence[Position], arising: Strategy) -> dict[str, Any]:
    """The plays as one tree of the adversary's choices.

    A node has `story`, as indices into `lines`, and then `ask` and `next`, or else `won` and `facts`.
    """
    items = {name: item_column(table.rows) for name, table in arising.items()}

    def note(moves: Play) -> str:
        """Under a row that is only a piece of a move, as one coin is of a weighing, stands the whole move."""
        if len(moves) != 1 or (at := items.get((call := moves[0].call).name)) is None:
            return player.cite(moves)
        whole = whole_move(player.strategy[call.name], at, player.situation(call))
        return f"{player.cite(moves)}\n{whole}".strip()

    columns = (column for schema in player.part.schemas.values() for column in schema.seen)
    ranks = {each.name: {cell: at for at, cell in enumerate(each.cells)} for each in columns}
    lines: dict[tuple[str, str], int] = {}
    nodes: list[dict[str, Any]] = []
    # For each node, the plays that pass through it, and how many steps they take before its own pick.
    groups = [(plays, -1)]
    for positions, start in groups:
        play, won, _, fault = positions[0]
        end = next((at for at in range(start + 1, len(play)) if play[at].call.kind != "decide"), len(play))
        told = player.story(play[:end], max(start, 0))
        story = [lines.setdefault((text, note(moves)), len(lines)) for text, moves in told]
        if end == len(play):
            facts = story_of(player.part).outcome(play) if won else {}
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
    return {"nodes": nodes, "lines": list(lines)}
