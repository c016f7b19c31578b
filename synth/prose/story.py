"""A family's narration: how its game is stated, and its strategies played out and argued for a person."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from synth.families.renamings import fewest_rules
from synth.formats.document import Document, Items, Paragraph, listed
from synth.kernel.cells import Cell
from synth.kernel.certificate import Certificate
from synth.kernel.checker import Count
from synth.kernel.game import Part
from synth.kernel.games.rules.graph import Explored
from synth.kernel.goal import Goal, Ignored
from synth.kernel.literals import cell_order, decode
from synth.kernel.model import Recipe
from synth.kernel.referee import Play, Policy, Replay, follow
from synth.kernel.tables import Situation, Strategy
from synth.prose.forms import Form, shown
from synth.prose.narration import PICKERS, Line, call_by_call

_PARTIAL = (
    "This account is partial: the whole game was not explored, so it has only the picks and moves that "
    "arise under the strategy below."
)


class Story:
    """As it stands, this serves any game."""

    # Whether a report's script can follow a winning strategy by itself, with no tree of plays.
    is_scripted = False
    legend = "Each table is one kind of decision: a row lists what the player knows, and then the move."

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
        from synth.frontend.traces import Moves, trace

        schemas = {name: table.schema for name, table in replay.used.items()}
        traced = trace(self.part.start, Moves(schemas, follow(replay.used)))
        return calls_in_words(traced, whole=False)

    def rules_after(self, main: Part | None) -> Document:
        """The same for a reader who has just been told the `main` game."""
        return self.rules_in_words()

    def argument(self, certificate: Certificate, goal: Goal) -> Document | None:
        """Why the game is lost, if a checked certificate can be followed by hand."""
        return None

    def why_lost(self, size: Any) -> str:
        """What a proof of the family's own kind shows, from the `size` that its checker returned."""
        return "A proof shows it."

    def scope(self, recipe: Recipe, formulation: Any) -> str:
        """What refuting the formulation shows, where that needs saying."""
        return ""

    def shortfall(self, recipe: Recipe, formulation: Any, count: Count) -> str:
        """What a Farkas certificate counts, if that can be said."""
        return ""

    def forms(self, used: Strategy, ignore: Ignored, derive: bool) -> dict[str, Form]:
        """The family's own ways to state a winning strategy's rows. With `derive`, all tables or none."""
        return {}

    def rules_apart(self, table: str, ours: Strategy, theirs: Strategy) -> tuple[int, int] | None:
        """If two winning strategies share a symmetry of a table: the rules that differ, and all the rules."""
        one, other = ours[table].rows, theirs[table].rows
        if one.keys() != other.keys() or (rules := fewest_rules(one, other)) is None:
            return None
        return sum(other[rule[:-1]] != rule[-1] for rule in rules.rows), len(rules.rows)

    def strategy_in_words(self, strategy: Strategy) -> Document:
        """How to play, if the moves are worked out from the tables and not looked up in them."""
        return []

    def script(self, strategy: Strategy) -> dict[str, Any]:
        """What casino.js needs. It works out the rows of any `tables` named there."""
        return {}

    def routes(self, strategy: Strategy) -> dict[tuple[str, Situation], tuple[Cell, ...]]:
        """For each row that no call of the rules consults, the picks of a play that comes to it."""
        return {}

    def lasts(self, strategy: Strategy) -> str:
        """What winning tables achieve in a game without end, which has no count of plays."""
        return ""

    def doing(self, table: str) -> str:
        """A table's player and verb, to start a sentence with."""
        return f"{table} moves"

    def policy(self, strategy: Strategy) -> Policy:
        return follow(strategy)

    def lines(self, play: Play) -> Iterable[Line]:
        """A play, perhaps unfinished, in sentences. Later picks change none of them."""
        return call_by_call(play)

    def narrate(self, play: Play) -> list[str]:
        return [line.text for line in self.lines(play)]

    def outcome(self, play: Play) -> dict[str, int | str]:
        """What there is to say of a finished play besides who won, such as `mulligans_left`."""
        return {}


def story_of(part: Part) -> Story:
    """A family that has words of its own keeps them in the module of its name."""
    module = f"{__package__}.{part.family}"
    return import_module(module).story_of(part) if find_spec(module) else Story(part)


def calls_in_words(explored: Explored, whole: bool) -> Document:
    """The calls are `whole` if they are those of every possible play."""
    calls: dict[tuple[str, str], dict[tuple[Cell, ...], None]] = {}
    asked = [(str(call.kind), call.name, call.options) for call in explored.picks]
    for kind, name, options in (*asked, *(("decide", it.table, it.options) for it in explored.decisions)):
        calls.setdefault((kind, name), {})[options.cells] = None
    picks: dict[tuple[str, str], list[str]] = {}
    moves, seen = {}, explored.columns
    for (kind, name), offers in calls.items():
        pooled = sorted(set().union(*offers), key=cell_order)
        narrower = min((offer for offer in offers if len(offer) < len(pooled)), default=())
        if kind != "decide":
            offer = _choice(pooled) + ", though not all are open in every play" * bool(narrower)
            picks.setdefault((PICKERS[kind], offer), []).append(name)
        elif narrower:
            moves[name] = (
                f"from options that depend on that: in one situation, {_choice(narrower)}. "
                f"Over all situations, the move is {_choice(pooled)}"
            )
        else:
            moves[name] = _choice(pooled)
    lines = [
        f"{who} picks {'each of ' * (len(names) > 1)}{listed(names)}: {offer}."
        for (who, offer), names in picks.items()
    ]
    lines += [f"{name} sees {listed(seen[name])}, and chooses {moves[name]}." for name in sorted(moves)]
    luck = " or chance" * any(kind == "chance" for kind, _ in calls)
    opening = (
        f"The team agrees on a plan, and must win whatever the adversary{luck} picks. "
        "Each move may depend only on what is seen."
    )
    return [Paragraph(opening if whole else f"{opening} {_PARTIAL}"), Items(lines)]


def _choice(cells: Sequence[Cell]) -> str:
    numbers = sorted(value for value in map(decode, cells) if type(value) is int)
    if len(cells) > 6 and len(numbers) == len(cells) == numbers[-1] - numbers[0] + 1:
        return f"one of {len(cells):,} options, from {numbers[0]} to {numbers[-1]}"
    if len(cells) <= 6 or sum(map(len, cells)) <= 60:
        return listed([shown(cell) for cell in cells], "or")
    return f"one of {len(cells):,} options, such as {shown(cells[0])} or {shown(cells[-1])}"
