"""A result as one page that a person can post."""

import shlex
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from synth.api.boundary import PageFormat, Parameters, names_of, public
from synth.families.loader import GameSource, load_game
from synth.formats.privacy import without_paths
from synth.formats.specs import set_flags
from synth.render.document import as_latex, as_markdown, as_text
from synth.render.explanation import Explanation, explanation_of, short_form
from synth.strategies.checking import checked_evidence
from synth.strategies.loading import StrategySource, load_goal

_FORMATS = {"text": as_text, "markdown": as_markdown, "latex": as_latex}


@public
def explain(
    game: GameSource,
    path: StrategySource,
    *,
    format: PageFormat = "text",
    parameters: Parameters = None,
    given: StrategySource | None = None,
    ignore: Iterable[str] | None = None,
) -> Explanation:
    """Checks a result, and states the game with its strategy as rules or its impossibility as an argument."""
    names = names_of(ignore)
    loaded = load_game(game, parameters)
    evidence = checked_evidence(loaded, path, load_goal(loaded, given, names))
    words = ["synth", "check", _name(game, "GAME"), _name(path, "DIR")]
    words += [] if given is None else ["--given", _name(given, "ROWS")]
    words += [word for name in names for word in ("--ignore", name)]
    command = f"{shlex.join(words)} {set_flags(parameters or {})}".strip()
    short, check = short_form(evidence), evidence.check
    conflict = None
    if evidence.certificate and evidence.certificate.given:
        # Only this needs a solver.
        from synth.search.conflicts import minimal_rows

        conflict = minimal_rows(loaded, evidence.certificate, evidence.goal)
    document = explanation_of(evidence, short, command, conflict)
    return Explanation(
        valid=check.valid,
        verdict=check.verdict,
        reason=without_paths(check.reason),
        format=format,
        text=_FORMATS[format](document),
        rules=short.rules,
        conflict=conflict,
        _document=document,
    )


def _name(source: object, otherwise: str) -> str:
    """A page is posted, so it gives away no absolute path."""
    if not isinstance(source, str | PathLike):
        return otherwise
    return Path(source).name if Path(source).is_absolute() else str(source)
