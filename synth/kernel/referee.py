"""The referee: plays a strategy against every choice of the adversary's, by the game's own rules."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from synth.kernel.calls import Call, Mistake, Offers, Play, Then
from synth.kernel.cells import Cell
from synth.kernel.errors import abridge
from synth.kernel.tables import Column, Schema, Situation, Strategy, Table
from synth.kernel.walk import Result, Walker

MOVE = "move"
# A move for a table's name and what is seen, or None where there is none.
Policy: TypeAlias = Callable[[str, Situation], Cell | None]


@dataclass(frozen=True)
class Loss:
    """A play that the team loses. `fault` says why it stopped early, if the tables gave no legal move."""

    play: Play
    fault: str = ""


@dataclass(frozen=True)
class Replay:
    """`used` has a row, without wildcards, for each situation that arose; `loss` is the first found.

    `caveat` is a sentence for the verdict's reason, if the finding rests on a spot check.
    """

    plays: int
    lost: int
    loss: Loss | None
    used: dict[str, Table]
    caveat: str = ""
    calls: Offers = field(default_factory=dict)


def follow(strategy: Strategy) -> Policy:
    return lambda name, situation: strategy[name].move(situation) if name in strategy else None


def team_won(outcome: object) -> bool:
    if type(outcome) is bool:
        return outcome
    if isinstance(outcome, dict):
        raise Mistake("these rules return payoffs, not True or False. Ask for them with `synth value`")
    raise Mistake(f"the rules must return True, False or game.then(...), not {outcome!r:.60}")


def replay(
    start: Then,
    schemas: Mapping[str, Schema],
    policy: Policy,
    on_play: Callable[[Play, bool], None] | None = None,
) -> Replay:
    """`on_play` gets each play and whether it was won; what `game.then` reaches twice is shown once."""
    referee = Referee(schemas, policy)
    referee.on_play = on_play
    return referee.replay(start)


class Follower(Walker[Result]):
    """Takes the policy's move at each decision, and every option elsewhere.

    Where there is no legal move the play is `stopped`, and `fault` says why. A table that has no schema
    takes its columns from the call.
    """

    def __init__(self, schemas: Mapping[str, Schema], policy: Policy) -> None:
        super().__init__()
        self.policy, self.fault = policy, ""
        self.used = {name: Table(schema) for name, schema in schemas.items()}

    def situation(self, call: Call) -> Situation:
        if call.name not in self.used:
            seen = tuple(Column(name, closed=False) for name in sorted(call.seen))
            self.used[call.name] = Table(Schema(call.name, seen, Column(MOVE, closed=False)))
        schema = self.used[call.name].schema
        situation = tuple([call.seen[column.name] for column in schema.seen if column.name in call.seen])
        if not len(schema.seen) == len(situation) == len(call.seen):
            raise Mistake(
                f"{call.name} sees ({', '.join(sorted(call.seen))}) here, "
                f"but its table has the columns ({', '.join(schema.header[:-1])})"
            )
        return situation

    def branches(self, call: Call) -> Sequence[int]:
        if call.kind != "decide":
            return range(len(call.options.cells))
        situation = self.situation(call)
        move, table = self.policy(call.name, situation), self.used[call.name]
        if move is not None and (option := call.options.find(move)) is not None:
            table.rows[situation] = move
            return (option,)
        if move is None:
            self.fault = f"{call.name}.csv has no row for {table.schema.describe(situation)}."
        else:
            self.fault = f"{self.cite(call, move)}, but the options are {abridge(call.options.cells)}."
        return ()

    def cite(self, call: Call, move: Cell) -> str:
        return (
            f"{call.name}.csv gives {move} for {self.used[call.name].schema.describe(self.situation(call))}"
        )


class Referee(Follower[tuple[int, int]]):
    """Counts (plays, plays lost). Where there is no legal move, the play is lost whatever follows."""

    loss: Loss | None = None
    on_play: Callable[[Play, bool], None] | None = None

    def replay(self, start: Then) -> Replay:
        plays, lost = self.walk(start)
        return Replay(plays, lost, self.loss, self.used, self.caveat, self.calls)

    def merges(self) -> bool:
        return self.on_play is None

    def stopped(self) -> tuple[int, int]:
        self.loss = self.loss or Loss(self.path(), self.fault)
        return 1, 1

    def leaf(self, outcome: object) -> tuple[int, int]:
        won = team_won(outcome)
        if not won and self.loss is None:
            self.loss = Loss(self.path())
        if self.on_play:
            self.on_play(self.path(), won)
        return 1, int(not won)

    def join(self, call: Call, results: list[tuple[int, int]]) -> tuple[int, int]:
        if len(results) == 1:
            return results[0]
        plays, lost = zip(*results, strict=True)
        return sum(plays), sum(lost)
