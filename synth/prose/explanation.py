"""The sections of an explanation: the game, the strategy as rules, one play, or why there is no strategy."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from synth.formats.document import Block, Document, Heading, Items, Paragraph, Verbatim, listed
from synth.kernel.calls import Call, Play
from synth.kernel.errors import abridge
from synth.kernel.game import Game, Part
from synth.kernel.referee import Replay
from synth.prose.forms import shown
from synth.prose.story import story_of

if TYPE_CHECKING:
    from synth.strategies.checking import Check
    from synth.strategies.short import ShortPart

# More rules than a person would post.
_MANY_RULES = 80
_LISTED_PLAYS = 2_000


def game_in_words(game: Game, part: Part, replay: Replay | None = None) -> Document:
    title = f"The {part.title} of {game.name}" if len(game.parts) > 1 else f"The game: {game.name}"
    return [Heading(title), *story_of(part).rules_in_words(replay)]


def invalid_in_words(check: "Check") -> Document:
    return [
        Heading("There is nothing to explain, since the evidence is invalid"),
        Paragraph(check.reason),
        *[Items(check.losing_play)] * bool(check.losing_play),
        *(Paragraph(note) for note in (*check.in_common, check.hint) if note),
    ]


def impossibility_in_words(conditions: str, argument: Document, command: str) -> Iterator[Block]:
    yield Heading("Why the team cannot be sure to win")
    if conditions:
        yield Paragraph(conditions)
    yield from argument
    if command:
        yield from (Paragraph("This command checks the proof, with no solver:"), Verbatim(command))


def strategy_in_words(short: "ShortPart", some: Iterable[Play], every: Iterable[Play]) -> Iterator[Block]:
    """The example is one of `some` plays. `every` play is gone through only if there are few."""
    story, forms, plays = story_of(short.part), short.forms, short.replay.plays
    # Endless games have no count of plays.
    yield Heading(f"A strategy that wins {f'all {plays:,} plays' if plays > 1 else 'every play'}")
    looked_up = not story.strategy_in_words(short.original)
    if (size := sum(form.rules for form in forms.values())) > _MANY_RULES:
        advice = " `synth solve --simple` looks for a strategy that is easier to state." * looked_up
        yield Paragraph(f"No short form was found. The shortest found has {size:,} rules.{advice}")
    for form in forms.values():
        yield from form.blocks
    derived = [name for name, form in forms.items() if form.derived]
    notes = [*dict.fromkeys(note for form in forms.values() for note in form.notes)]
    if not short.is_literal:
        notes.append(f"The tables make other choices in {listed(derived)}; the rules above win too.")
    if notes:
        yield Paragraph(" ".join(notes))
    if looked_up:
        yield Heading("One play")
        own = derived and story.example(short.original, short.ignore)
        yield from own or [Items(_example(short, max(some, key=_variety), every))]


def _variety(play: Play) -> tuple[int, int]:
    return len({step.call.name for step in play}), len({step.cell for step in play})


def _example(short: "ShortPart", play: Play, every: Iterable[Play]) -> list[str]:
    lines: list[str] = []
    for at, step in enumerate(play):
        lines += story_of(short.part).narrate(play[: at + 1])[len(lines) :]
        if (call := step.call).kind != "decide":
            continue
        form, columns = short.forms[call.name], short.replay.used[call.name].schema.seen
        if working := form.working(tuple(call.seen[column.name] for column in columns)):
            if form.derived and step is play[-1] and short.replay.plays <= _LISTED_PLAYS:
                working = f"what it sees fits only {_still_possible(every, call)}"
            lines[-1] = f"{lines[-1][:-1]}, since {working}."
    return [*lines, "The team wins."]


def _still_possible(plays: Iterable[Play], last: Call) -> str:
    """The adversary's choices in each play that makes the same decision."""
    alike = (
        play for play in plays if any((s.call.name, s.call.seen) == (last.name, last.seen) for s in play)
    )
    choices = (
        [f"{s.call.name} = {shown(s.cell)}" for s in play if s.call.kind != "decide"] for play in alike
    )
    return abridge((f"[{', '.join(each)}]" for each in choices), 4)
