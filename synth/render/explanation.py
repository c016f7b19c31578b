"""One page for a person: the game, and then the strategy as rules or the impossibility as an argument."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING

from synth.formats.display import Displayed
from synth.formats.document import Block, Document, Paragraph
from synth.formats.privacy import without_paths
from synth.kernel.game import MAIN, Verdict
from synth.prose import explanation as words
from synth.prose.argument import argument_of
from synth.prose.checks import MERGED, conditions
from synth.prose.search import conflict_in_words
from synth.strategies.checking import Evidence
from synth.strategies.playing import Player
from synth.strategies.short import Short, shorten

if TYPE_CHECKING:
    from synth.search.conflicts import Conflict


@dataclass(frozen=True, kw_only=True)
class Explanation(Displayed):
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
    """`command` is the one that confirms an impossibility. The page names no folder of this machine."""
    return without_paths([*_blocks(evidence, short, command, conflict)])


def _blocks(
    evidence: Evidence, short: Short | None, command: str, conflict: "Conflict | None"
) -> Iterator[Block]:
    game = evidence.game
    if not evidence.check.valid:
        yield from words.invalid_in_words(evidence.check)
    elif certificate := evidence.certificate:
        blame = conflict_in_words(conflict) if conflict else ()
        argument = [*blame, *argument_of(game, certificate, evidence.goal, evidence.reason)]
        yield from words.game_in_words(game, game.part(certificate.part))
        yield from words.impossibility_in_words(conditions(certificate), argument, command)
    # The other parts are told as additions to the main game.
    for each in sorted((short or short_form(evidence)).parts, key=lambda each: each.part.name != MAIN):
        player = Player(each.part, each.replay.used)
        some = (position.play for position in islice(player.random_plays(), 12))
        yield from words.game_in_words(game, each.part, each.replay)
        yield from words.strategy_in_words(each, some, (position.play for position in player.every_play()))
    if evidence.check.merged:
        yield Paragraph(MERGED)
