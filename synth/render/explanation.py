"""One page for a person: the game, and then the strategy as rules or the impossibility as an argument."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING

from synth.families.forms import shown
from synth.families.story import story_of
from synth.formats.document import Block, Document, Heading, Items, Paragraph, Verbatim, listed
from synth.kernel.calls import Call
from synth.kernel.errors import abridge
from synth.kernel.game import MAIN, Part, Verdict
from synth.kernel.tables import Schema
from synth.strategies.argument import argument_of
from synth.strategies.checking import Evidence, conditions
from synth.strategies.playing import Player, Position
from synth.strategies.short import Short, ShortPart, shorten

if TYPE_CHECKING:
    from synth.search.core import Conflict

# More rules than a person would post.
_MANY_RULES = 80
_LISTED_PLAYS = 2_000


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """`text` is the page in the `format` asked for. `rules` is how many it states for each table.

    `conflict` has the given rows that an impossibility rests on.
    """

    valid: bool
    verdict: Verdict
    reason: str
    format: str
    text: str
    rules: Mapping[str, int]
    conflict: "Conflict | None" = field(default=None, metadata={"if asked": True})
    _document: Document = field(repr=False)

    def __str__(self) -> str:
        return self.text


def short_form(evidence: Evidence) -> Short:
    """It has no parts unless the evidence is a winning strategy."""
    wins = evidence.check.verdict == Verdict.STRATEGY
    return shorten(evidence.game, evidence.strategy, evidence.goal) if wins else Short(())


def explanation_of(
    evidence: Evidence, short: Short | None = None, command: str = "", conflict: "Conflict | None" = None
) -> Document:
    """`command` is the one that confirms an impossibility."""
    game, check, certificate = evidence.game, evidence.check, evidence.certificate
    if not check.valid:
        return [
            Heading("There is nothing to explain, since the evidence is invalid"),
            Paragraph(check.reason),
            *[Items(check.losing_play)] * bool(check.losing_play),
            *(Paragraph(note) for note in (*check.in_common, check.hint) if note),
        ]
    if certificate is not None:
        part = game.part(certificate.part)
        confirmation: Document = (
            Paragraph("This command checks the proof, with no solver:"),
            Verbatim(command),
        )
        return [
            *_game(game.name, part, len(game.parts) > 1, part.schemas),
            Heading("Why the team cannot be sure to win"),
            *(Paragraph(text) for text in [conditions(certificate)] if text),
            *(conflict.in_words() if conflict else ()),
            *argument_of(game, certificate, evidence.goal, evidence.reason),
            *(confirmation if command else ()),
        ]
    page: list[Block] = []
    # The other parts are told as additions to the main game.
    for each in sorted((short or short_form(evidence)).parts, key=lambda each: each.part.name != MAIN):
        schemas = {name: table.schema for name, table in each.used.items()}
        page += [*_game(game.name, each.part, len(game.parts) > 1, schemas), *_strategy(each)]
    return page


def _game(name: str, part: Part, several: bool, schemas: Mapping[str, Schema]) -> Document:
    story = story_of(part)
    title = f"The {part.title} of {name}" if several else f"The game: {name}"
    return [Heading(title), *story.rules_in_words(), *story.decisions(schemas)]


def _strategy(short: ShortPart) -> Iterator[Block]:
    story, forms = story_of(short.part), short.forms
    # Endless games have no count of plays.
    yield Heading(f"A strategy that wins {f'all {short.plays:,} plays' if short.plays > 1 else 'every play'}")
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
        yield from (derived and story.example(short.original, short.ignore)) or [Items(_example(short))]


def _example(short: ShortPart) -> list[str]:
    def variety(position: Position) -> tuple[int, int]:
        return len({step.call.name for step in position.play}), len({step.cell for step in position.play})

    player, story = Player(short.part, short.used), story_of(short.part)
    play = max(islice(player.random_plays(), 12), key=variety).play
    lines: list[str] = []
    for at, step in enumerate(play):
        lines += story.narrate(play[: at + 1])[len(lines) :]
        form = short.forms[step.call.name] if step.call.kind == "decide" else None
        if form and (working := form.working(player.situation(step.call))):
            if form.derived and step is play[-1] and short.plays <= _LISTED_PLAYS:
                working = f"what it sees fits only {_still_possible(player, step.call)}"
            lines[-1] = f"{lines[-1][:-1]}, since {working}."
    return [*lines, "The team wins."]


def _still_possible(player: Player, last: Call) -> str:
    """The adversary's choices in each play that ends with the same decision."""
    plays = (position.play for position in player.every_play())
    alike = (
        play for play in plays if play and (play[-1].call.name, play[-1].call.seen) == (last.name, last.seen)
    )
    choices = (
        [f"{s.call.name} = {shown(s.cell)}" for s in play if s.call.kind != "decide"] for play in alike
    )
    return abridge((f"[{', '.join(each)}]" for each in choices), 4)
