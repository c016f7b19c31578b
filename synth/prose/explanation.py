"""The sections of an explanation: the game, the strategy as rules, one play, or why there is no strategy."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from synth.families.family import family_of
from synth.formats.document import Block, Document, Heading, Items, Paragraph, Verbatim, listed
from synth.kernel.calls import Call
from synth.kernel.certificate import Certificate, check_certificate, claimed
from synth.kernel.checker import CASES, CLAUSAL, COUNTING
from synth.kernel.errors import abridge, figure
from synth.kernel.game import MAIN, Game, Part
from synth.kernel.goal import Goal
from synth.kernel.referee import Play, Replay
from synth.prose.checks import MERGED, conditions, why_impossible
from synth.prose.forms import named, picks_in_words, shown
from synth.prose.search import conflict_in_words
from synth.prose.story import story_of

if TYPE_CHECKING:
    from synth.search.conflicts import Conflict
    from synth.strategies.checking import Evidence
    from synth.strategies.short import Short, ShortPart

# More rules than a person would post.
_MANY_RULES = 80
_LISTED_PLAYS = 2_000
# How many steps of a play are worked out, of those that take more characters than a brief one.
_WORKED, _BRIEF = 2, 50
NO_SHORT_ARGUMENT = "No argument was found that is short enough to check by hand."
_KINDS = {
    CLAUSAL: "a SAT solver's refutation, clause by clause",
    COUNTING: "a weighted sum of the game's constraints",
    CASES: "a tree of cases, each ruled out by the game's constraints",
    "counterplay": "a list of those plays",
}


def explained(
    evidence: "Evidence", short: "Short", command: str, conflict: "Conflict | None"
) -> Iterator[Block]:
    """`command` is the one that confirms an impossibility."""
    game, check = evidence.game, evidence.check
    if not check.valid:
        yield Heading("There is nothing to explain, since the evidence is invalid")
        yield Paragraph(check.reason)
        yield from [Items(check.losing_play)] * bool(check.losing_play)
        yield from map(Paragraph, filter(None, (*check.in_common, check.hint)))
    elif certificate := evidence.certificate:
        yield from game_in_words(game, game.part(certificate.part))
        yield Heading("Why the team cannot be sure to win")
        yield from map(Paragraph, filter(None, [conditions(certificate)]))
        yield from conflict_in_words(conflict) if conflict else ()
        yield from argument_of(game, certificate, evidence.goal, evidence.reason)
        if command:
            yield from (Paragraph("This command checks the proof, with no solver:"), Verbatim(command))
    # The other parts are told as additions to the main game.
    for each in sorted(short.parts, key=lambda each: each.part.name != MAIN):
        yield from game_in_words(game, each.part, each.replay)
        yield from _strategy(each, ": the published answer" * evidence.is_published)
    yield from [Paragraph(MERGED)] * check.merged


def game_in_words(game: Game, part: Part, replay: Replay | None = None) -> Document:
    title = f"The {part.title} of {game.name}" if len(game.parts) > 1 else f"The game: {game.name}"
    if replay and part.name != MAIN and len(game.parts) > 1:
        return [Heading(title), *story_of(part).rules_after(game.part(MAIN))]
    return [Heading(title), *story_of(part).rules_in_words(replay)]


def _strategy(short: "ShortPart", whose: str) -> Iterator[Block]:
    story, forms, plays = story_of(short.part), short.forms, short.replay.plays
    # Endless games have no count of plays.
    yield Heading(
        f"A strategy that wins {f'all {figure(plays)} plays' if plays > 1 else 'every play'}{whose}"
    )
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
        yield from [block for form in forms.values() for block in form.example()] or [Items(_example(short))]


def _example(short: "ShortPart") -> list[str]:
    player, lines, worked = short.player, list[str](), 0
    some = (position.play for position in islice(player.random_plays(), 12))
    play = max(some, key=lambda play: (len({s.call.name for s in play}), len({s.cell for s in play})))
    start = 0
    for end, text in story_of(short.part).lines(play):
        lines.append(text)
        steps, start = play[start:end], end
        if not steps or (call := steps[-1].call).kind != "decide":
            continue
        form = short.forms[call.name]
        # A long method need not be shown over and over.
        if len(working := form.working(player.situation(call))) > _BRIEF and not form.derived:
            working *= (worked := worked + 1) <= _WORKED
        if working:
            if form.derived and end == len(play) and short.replay.plays <= _LISTED_PLAYS:
                alike = (each.play for each in player.every_play() if _decides(each.play, call))
                working = f"what it sees fits only {abridge(map(picks_in_words, alike), 4)}"
            which = (
                f". It chooses {shown(steps[-1].cell)} for {named(call.seen.items())}" if steps[1:] else ","
            )
            lines[-1] = text[:-1] + which + f" since {working}."
    return [*lines, "The team wins."]


def _decides(play: Play, call: Call) -> bool:
    return any((step.call.name, step.call.seen) == (call.name, call.seen) for step in play)


def argument_of(game: Game, certificate: Certificate, goal: Goal, reason: str = "") -> Document:
    """The certificate must have been checked. The `reason` that the check gave saves repeating it."""
    part, claim = claimed(game, certificate, goal)
    story = story_of(part)
    where = [Paragraph(f"The {part.title} is lost, whatever happens in the rest.")] * (len(game.parts) > 1)
    if own := story.argument(certificate, claim):
        return [*where, *own]
    if (short := family_of(part).short_certificate(claim)) and (other := story.argument(short, claim)):
        check_certificate(game, short, claim)
        return [*where, Paragraph("This argument is not the stored proof, but was checked as well."), *other]
    kind = _KINDS.get(certificate.kind, "a proof")
    text = f"{NO_SHORT_ARGUMENT} The certificate is {kind}, and `synth check` confirms it without a solver."
    reason = reason or why_impossible(game, check_certificate(game, certificate, goal))
    return [Paragraph(reason), Paragraph(text)]
