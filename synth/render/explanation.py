"""One page for a person: the game, and then the strategy as rules or the impossibility as an argument."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from synth.formats.document import Document
from synth.formats.privacy import without_paths
from synth.formats.records import Displayed, Verdict
from synth.prose.explanation import explained
from synth.strategies.checking import Evidence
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
    return without_paths([*explained(evidence, short or short_form(evidence), command, conflict)])
