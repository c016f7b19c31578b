"""A winning strategy as a few rules, which the referee has replayed just as they are stated."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from synth.kernel.cells import Cell
from synth.kernel.errors import Rejected
from synth.kernel.game import Game, Goal, Ignored, Part
from synth.kernel.referee import Replay
from synth.kernel.tables import Situation, Strategy, Table
from synth.kernel.verdicts import verify_part
from synth.prose.forms import Form
from synth.prose.listing import length, stated
from synth.prose.story import story_of
from synth.strategies.derivation import derived

# Looking a move up in this many rules is less work than deriving it.
_FEW_RULES = 9


@dataclass(frozen=True)
class ShortPart:
    """`original` has the rows that arise under the tables, and `replay` is that of the `forms`."""

    part: Part
    forms: Mapping[str, Form]
    original: Strategy
    replay: Replay
    ignore: Ignored

    @property
    def is_literal(self) -> bool:
        return all(table.rows == self.replay.used[name].rows for name, table in self.original.items())


@dataclass(frozen=True)
class Short:
    parts: tuple[ShortPart, ...]

    @property
    def rules(self) -> dict[str, int]:
        """How many rules are stated for each table."""
        return {name: form.rules for part in self.parts for name, form in part.forms.items()}

    @property
    def size(self) -> int:
        return sum(self.rules.values())

    @property
    def strategy(self) -> Strategy:
        """The stated rules as ordinary tables."""
        return {name: table for part in self.parts for name, table in part.replay.used.items()}


def shorten(game: Game, strategy: Strategy, goal: Goal | None = None) -> Short:
    """Raises Rejected unless the strategy wins and meets the goal. The short form does both too."""
    return Short(tuple(_shorten_part(game, part, strategy, goal or Goal()) for part in game.parts))


def _shorten_part(game: Game, part: Part, strategy: Strategy, goal: Goal) -> ShortPart:
    checked = verify_part(game, part, strategy, goal.given, goal.ignore)
    original = checked.used
    if blocks := story_of(part).strategy_in_words(original):
        [(name, table)] = original.items()
        form = Form(blocks, len(table.rows), table.move)
        return ShortPart(part, {name: form}, original, checked, goal.ignore)
    for forms in _candidates(part, original, goal):
        tables = {name: _Stated.of(table, forms[name]) for name, table in original.items()}
        try:
            replay = verify_part(game, part, tables, goal.given, goal.ignore)
        except Rejected:
            # A derived move may break a given row, or look at an ignored column.
            continue
        return ShortPart(part, forms, original, replay, goal.ignore)
    raise AssertionError("The rules as stated differ from the tables.")


def _candidates(part: Part, used: Strategy, goal: Goal) -> Iterator[dict[str, Form]]:
    """Shortest first. The last derives nothing, and so moves as the tables do."""
    story = story_of(part)
    if forms := story.forms(used, goal.ignore, derive=True):
        yield forms
    forms = story.forms(used, goal.ignore, derive=False)
    own = bool(forms)
    for name, table in used.items():
        if name not in forms:
            forms[name] = stated(table, [column for owner, column in goal.ignore if owner == name])
    schemas = {name: table.schema for name, table in used.items()}
    long = [name for name, form in forms.items() if form.rules > _FEW_RULES and len(forms) > 1 and not own]
    for name in sorted(long, key=lambda name: -length(forms[name]))[:3]:
        if form := derived(part, schemas, forms, name):
            yield {**{other: each for other, each in forms.items() if other != name}, name: form}
    yield forms


@dataclass
class _Stated(Table):
    """A table that asks a form for its moves."""

    form: Form = field(kw_only=True)

    @classmethod
    def of(cls, table: Table, form: Form) -> "_Stated":
        # The casino's checkers read the rows directly.
        rows = {situation: move for situation in table.rows if (move := form.move(situation)) is not None}
        return cls(table.schema, rows, form=form)

    def move(self, situation: Situation) -> Cell | None:
        return self.rows[situation] if situation in self.rows else self.form.move(situation)
