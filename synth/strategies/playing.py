"""Single plays of a strategy: chosen by a person, listed in full or sampled, and told move by move."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from synth.frontend.plays import Runner
from synth.kernel.calls import Call, team_won
from synth.kernel.cells import Cell
from synth.kernel.game import Part
from synth.kernel.referee import Play
from synth.kernel.tables import Situation, Strategy
from synth.prose.checks import cited, gap_in_words
from synth.prose.story import story_of
from synth.strategies.standing import moves_of


class Position(NamedTuple):
    """A play so far. It is over unless the adversary is `asked`; `fault` says why it stopped early."""

    play: Play
    won: bool = False
    asked: Call | None = None
    fault: str = ""

    @property
    def choices(self) -> list[int]:
        return [step.choice for step in self.play if step.call.kind != "decide"]

    @property
    def picks(self) -> tuple[Cell, ...]:
        return tuple(step.cell for step in self.play if step.call.kind != "decide")


class Player:
    """Follows a strategy down one path at a time."""

    def __init__(self, part: Part, strategy: Strategy) -> None:
        self.part, self.strategy = part, strategy
        self._moves, self._runner = moves_of(part, strategy), Runner(part.start)
        self.situation = self._moves.situation

    def follow(self, choices: Sequence[int], then: Callable[[Call], int] | None = None) -> Position:
        """Makes the adversary's `choices`, by index. After those it pauses, unless `then` chooses."""
        made = list(reversed(choices))

        def choose(call: Call) -> int | None:
            if call.kind == "decide":
                return next(iter(self._moves(call)), None)
            return made.pop() if made else then(call) if then else None

        play, outcome, asked = self._runner.play(choose)
        if asked is None:
            return Position(play, team_won(outcome))
        if asked.kind == "decide":
            return Position(play, fault=gap_in_words(self._moves.gap(asked)))
        return Position(play, asked=asked)

    def attempt(self, picks: Sequence[Cell]) -> Position:
        """A whole play with these picks, and with the first option wherever one is not on offer."""
        rest = iter(picks)
        return self.follow((), lambda call: call.options.index.get(next(rest, ""), 0))

    def consulted(self, position: Position) -> set[tuple[str, Situation]]:
        calls = (step.call for step in position.play if step.call.kind == "decide")
        return {(call.name, self.situation(call)) for call in calls}

    def every_play(self) -> Iterator[Position]:
        choices: list[int] = []
        while True:
            position = self.follow(choices, lambda call: 0)
            yield position
            steps = [step for step in position.play if step.call.kind != "decide"]
            while steps and steps[-1].choice + 1 == len(steps[-1].call.options.cells):
                steps.pop()
            if not steps:
                return
            choices = [step.choice for step in steps]
            choices[-1] += 1

    def random_plays(self) -> Iterator[Position]:
        chance = random.Random(0)
        while True:
            yield self.follow((), lambda call: chance.randrange(len(call.options.cells)))

    def story(self, play: Play, start: int = 0) -> Iterator[tuple[str, Play]]:
        """Each sentence that the steps from `start` on add to the story, with the moves that it tells."""
        told = 0
        for end, text in story_of(self.part).lines(play):
            if end > start:
                yield text, [step for step in play[told:end] if step.call.kind == "decide"]
            told = end

    def cite(self, moves: Play) -> str:
        """The rows behind the moves of one sentence, which are all of one table."""
        if not moves:
            return ""
        table = self.strategy.get(moves[0].call.name)
        rows = [
            row for step in moves if table and (row := table.row_for(self.situation(step.call))) is not None
        ]
        if table is None or not rows:
            return f"worked out from {', '.join(f'{name}.csv' for name in self.strategy)}"
        return cited(table, [*dict.fromkeys(rows)])
