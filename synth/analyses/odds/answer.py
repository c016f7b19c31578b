"""A team's odds, from those of its parts, which a search has just found or which were stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import prod

from synth.analyses.evidence import Stored, evidence_file
from synth.analyses.records import OddsAnswer, asked
from synth.formats.folders import RECORD
from synth.frontend.size import samples
from synth.kernel.analyses.odds import at_most
from synth.kernel.errors import Rejected, TooLarge
from synth.kernel.game import Game, Part

# A spec's rules are written to be plain, not quick to explore, so they get a lower limit than a rules file.
MAX_SPEC_PLAYS = 3_000_000
SAMPLES = 200


@dataclass(frozen=True)
class PartOdds:
    """The tables in `files` win with probability `odds`, and the proofs there show that none beat `at_most`.

    `optimal` is only the solver's word that none beat `odds`.
    """

    odds: Fraction = Fraction(1)
    at_most: Fraction = Fraction(1)
    files: Mapping[str, bytes] = field(default_factory=dict)
    optimal: bool = False
    merged: bool = False
    failure: str = ""


def odds_answer(game: Game, found: Mapping[str, PartOdds]) -> OddsAnswer:
    """The parts of a chain share no tables, so their odds multiply."""
    parts = [found[part.name] for part in game.parts]
    odds = prod((each.odds for each in parts), start=Fraction(1))
    ceiling = prod((each.at_most for each in parts), start=Fraction(1))
    optimal = all(each.optimal or each.odds == each.at_most for each in parts)
    return OddsAnswer(
        odds=odds,
        best="proved" if odds == ceiling else "solver" if optimal else "unknown",
        at_most=ceiling,
        parts={part.name: found[part.name].odds for part in game.parts},
        merged=any(each.merged for each in parts),
        failures=tuple(each.failure for each in parts if each.failure),
        files={name: data for each in parts for name, data in each.files.items()} | evidence_file("odds"),
        **asked(game),
    )


def confirm(game: Game, stored: Stored) -> OddsAnswer:
    """The tables by replay, and the bound on any others by its proofs."""
    tables, parts = stored.tables(game.schemas), {}
    for part in game.parts:
        if (replay := part.verify(tables)).loss is None:
            parts[part.name] = PartOdds(merged=replay.merged)
            continue
        refuse_many_plays(part)
        odds = part.verify(tables, weigh=True).odds
        found = f"The tables have odds of {odds}" + f" in the {part.title}" * (len(game.parts) > 1)
        # Asked now, this spares exploring the game.
        if isinstance(stated := stored.record.get("parts"), dict) and stated.get(part.name) != str(odds):
            raise Rejected(f"{found}, which {RECORD} does not give.")
        loss, best = (stored.certificate(part.name, claim) for claim in ("loss", "best"))
        try:
            ceiling = at_most(game, part, odds, loss, best)
        except Rejected as rejected:
            raise Rejected(f"{found}, but a proof fails. {rejected}") from None
        parts[part.name] = PartOdds(odds, ceiling, merged=replay.merged or part.confirm_graph())
    return odds_answer(game, parts)


def refuse_many_plays(part: Part) -> None:
    if not part.declares_tables:
        return
    if any(
        call.kind == "decide" and call.name not in part.schemas for call, _ in samples(part.start, 1)[0].play
    ):
        raise TooLarge("The game is too long to have a table for each decision.")
    if sum(each.plays for each in samples(part.start, SAMPLES)) > SAMPLES * MAX_SPEC_PLAYS:
        raise TooLarge(f"The game has over {MAX_SPEC_PLAYS:,} plays.")
