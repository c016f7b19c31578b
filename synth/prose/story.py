"""A family's narration: how its strategies are stated, played out and argued for a person."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from synth.formats.document import Document
from synth.frontend.traces import Moves, trace
from synth.kernel.calls import Play
from synth.kernel.certificate import Certificate
from synth.kernel.game import Goal, Ignored, Part
from synth.kernel.referee import Policy, Replay, follow
from synth.kernel.tables import Strategy
from synth.prose.calls import calls_in_words, picker
from synth.prose.forms import Form, named, shown


class Story:
    """As it stands, this serves any game."""

    def __init__(self, part: Part) -> None:
        # Each family knows its own kind of part.
        self.part: Any = part

    @property
    def summary(self) -> str:
        """The game in one line."""
        return ""

    def rules_in_words(self, replay: Replay | None = None) -> Document:
        """The game and its source, for someone who has never seen it. `replay` is that of a strategy."""
        if replay is None:
            return []
        schemas = {name: table.schema for name, table in replay.used.items()}
        traced = trace(self.part.start, Moves(schemas, follow(replay.used)))
        return calls_in_words(traced.calls, traced.columns, whole=False)

    def argument(self, certificate: Certificate, goal: Goal) -> Document | None:
        """Why the game is lost, if a checked certificate can be followed by hand."""
        return None

    def forms(self, used: Strategy, ignore: Ignored, derive: bool) -> dict[str, Form]:
        """The family's own ways to state a winning strategy's rows. With `derive`, all tables or none."""
        return {}

    def strategy_in_words(self, strategy: Strategy) -> Document:
        """How to play, if the moves are worked out from the tables and not looked up in them."""
        return []

    def example(self, used: Strategy, ignore: Ignored) -> Document:
        """A play that shows the family's derived forms being worked out, if narration would not."""
        return []

    def lasts(self, strategy: Strategy) -> str:
        """What winning tables achieve in a game without end, which has no count of plays."""
        return ""

    def doing(self, table: str) -> str:
        """A table's player and verb, to start a sentence with."""
        return f"{table} moves"

    def policy(self, strategy: Strategy) -> Policy:
        return follow(strategy)

    def narrate(self, play: Play) -> list[str]:
        """A play, perhaps unfinished, as lines for a person."""
        lines = []
        for step in play:
            call = step.call
            if call.kind == "decide":
                seen = named(call.seen.items())
                lines.append(f"{call.name} sees {seen or 'nothing'}, and moves {shown(step.cell)}.")
            else:
                lines.append(f"{picker(call.kind)} picks {call.name} = {shown(step.cell)}.")
        return lines

    def outcome(self, play: Play) -> dict[str, int | str]:
        """What there is to say of a finished play besides who won, such as `mulligans_left`."""
        return {}


def story_of(part: Part) -> Story:
    """A family that has words of its own keeps them in the subpackage of its name."""
    package = f"{__package__}.{part.family}"
    return import_module(f"{package}.story").story_of(part) if find_spec(package) else Story(part)
