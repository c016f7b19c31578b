"""What games with payoffs return, and the replay that confirms their tables."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

from synth.kernel.calls import Call, exact_number
from synth.kernel.errors import Mistake, Undecided
from synth.kernel.games.rules.explore import WHO
from synth.kernel.games.rules.graph import WIN, Explored
from synth.kernel.literals import decode
from synth.kernel.tables import Strategy

Payoffs: TypeAlias = Mapping[str, Fraction]


def payoffs_of(outcome: object) -> tuple[tuple[str, Fraction], ...]:
    if not isinstance(outcome, dict) or not outcome or not all(type(name) is str for name in outcome):
        raise Mistake(
            f"every play must end in {{player: payoff}}, with names as strings, not in {outcome!r:.60}"
        )
    return tuple((name, exact_number(outcome[name])) for name in sorted(outcome))


def expected(odds: Sequence[Fraction], results: Sequence[Payoffs]) -> Payoffs:
    pairs = list(zip(odds, results, strict=True))
    return {name: sum((p * result[name] for p, result in pairs), Fraction()) for name in results[0]}


def replay_payoffs(game: Explored, tables: Strategy) -> Payoffs:
    """What the tables bring each player. Raises Undecided if anyone, anywhere, gains by another move."""
    values: list[Payoffs] = [{}, {}]
    for kind, children, label, odds in game.graph.nodes[WIN + 1 :]:
        results = [values[child] for child in children]
        if kind != "decide":
            values.append(dict(game.ends[label]) if kind == "end" else expected(odds, results))
            continue
        call = game.call(label)
        if (table := tables.get(call.name)) is None:
            raise Undecided(f"There is no table {call.name}.csv.")
        player, situation = mover(call), tuple(call.seen[column.name] for column in table.schema.seen)
        choice = None if (move := table.move(situation)) is None else call.options.find(move)
        if choice is None or results[choice][player] < max(each[player] for each in results):
            raise Undecided(f"The replay found no best move in {table.place(situation)}.")
        values.append(results[choice])
    return values[game.graph.root]


def mover(call: Call) -> str:
    return str(decode(call.seen[WHO]))
