"""`synth check`: judging whatever a folder holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from synth.formats.certificates import CERTIFICATE, read_certificate
from synth.formats.folders import RECORD, stored_record
from synth.formats.records import Displayed, Verdict
from synth.formats.tables import match_files
from synth.kernel.certificate import Certificate, check_certificate
from synth.kernel.errors import InputError, Rejected
from synth.kernel.game import Game
from synth.kernel.goal import Goal
from synth.kernel.tables import Strategy
from synth.kernel.verdicts import Lost, departures, verify_part
from synth.prose.checks import NO_CHAIN, conditions, in_common, misstated, why_impossible, winning_reason
from synth.prose.hints import mismatch_hint, stray_note
from synth.prose.verdicts import FIRST_LOSS, losing_play
from synth.runtime.spreading import spread
from synth.strategies.loading import (
    LEAST,
    PUBLISHED,
    StrategySource,
    has_tables,
    load_strategy,
    source_name,
    stored_files,
    tables_among,
)
from synth.strategies.losses import suspects


@dataclass(frozen=True, kw_only=True)
class Check(Displayed):
    """`verdict` is what the evidence shows: unknown, unless it is valid."""

    valid: bool
    verdict: Verdict
    reason: str
    plays: int | None = None
    losing_play: tuple[str, ...] = ()
    conditional: bool = False
    merged: bool = False
    sampled: bool = False
    distance: int | None = None
    least: bool | None = None
    hint: str | None = None
    in_common: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.valid


@dataclass(frozen=True)
class Evidence:
    """What a source holds, once judged. Unless `check` is valid, it has neither tables nor a certificate."""

    game: Game
    goal: Goal
    check: Check
    is_published: bool
    strategy: Strategy = field(default_factory=dict)
    certificate: Certificate | None = None
    # The checker's own sentence on the certificate.
    reason: str = ""


def least_folder(part: str) -> str:
    """Where a result keeps the proof that no strategy for a part is nearer."""
    return f"{LEAST}/{part}/"


def check_folder(game: Game, source: StrategySource, goal: Goal | None = None) -> Check:
    return checked_evidence(game, source, goal or Goal()).check


def checked_evidence(
    game: Game, source: StrategySource, goal: Goal, near: Strategy | None = None
) -> Evidence:
    stored, name = stored_files(game, source), source_name(source)
    files = stored or {}
    strategy: Strategy = {}
    record, certificate, shown = stored_record(files.get(RECORD)), None, ""
    try:
        if CERTIFICATE not in files:
            strategy = load_strategy(game, source) if stored is None else tables_among(game, files, name)
            check = check_strategy(game, strategy, goal, near, files)
        elif has_tables(files) and match_files(list(files), game.schemas, name):
            raise InputError(f"{name} holds both tables and a certificate. Check each in its own folder.")
        else:
            certificate = read_certificate(files)
            refutation = check_certificate(game, certificate, goal, spread)
            shown = why_impossible(game, refutation)
            check = Check(
                valid=True,
                verdict=Verdict.IMPOSSIBLE,
                reason=f"{shown} {conditions(certificate)}".strip(),
                conditional=certificate.conditional,
                merged=refutation.merged,
            )
    except Rejected as rejected:
        check = Check(valid=False, verdict=Verdict.UNKNOWN, reason=str(rejected))
        if isinstance(rejected, Lost):
            common = in_common(suspects(rejected.part, strategy), strategy)
            told = f"{rejected} {FIRST_LOSS}"
            check = replace(check, reason=told, losing_play=losing_play(rejected), in_common=common)

    unexplored = check.verdict == Verdict.STRATEGY and not game.parts[0].declares_tables
    hint = mismatch_hint(game, record, by_digest=not unexplored)
    if source == PUBLISHED and len(game.parts) > 1:
        hint = NO_CHAIN
    note = stray_note(strategy, source="no play of these tables shows") + stray_note(goal.given, near)
    stated = record.get("verdict")
    if check.valid and stated in (Verdict.STRATEGY, Verdict.IMPOSSIBLE) and stated != check.verdict:
        check = Check(valid=False, verdict=Verdict.UNKNOWN, reason=misstated(stated, check.verdict))
    if check.valid:
        check = replace(check, reason=check.reason + note, hint=hint)
        return Evidence(game, goal, check, source == PUBLISHED, strategy, certificate, shown)
    # Other parameters would explain the stray values too.
    return Evidence(game, goal, replace(check, hint=hint or note.strip() or None), source == PUBLISHED)


def check_strategy(
    game: Game, strategy: Strategy, goal: Goal, near: Strategy | None, files: Mapping[str, bytes]
) -> Check:
    replays = {part.name: verify_part(game, part, strategy, goal.given, goal.ignore) for part in game.parts}
    check = Check(
        valid=True,
        verdict=Verdict.STRATEGY,
        reason=winning_reason(game.parts, replays),
        plays=sum(replay.plays for replay in replays.values()),
        merged=any(replay.merged for replay in replays.values()),
    )
    if near is None:
        return check
    distances = {name: len(departures(replay.used, near)) for name, replay in replays.items()}
    unproved = {name for name, distance in distances.items() if distance}
    for name in sorted(unproved):
        if least_folder(name) + CERTIFICATE in files:
            try:
                certificate = read_certificate(files, least_folder(name))
                if (certificate.part, certificate.within) == (name, distances[name] - 1):
                    nearer = Goal(goal.given, near, certificate.within, goal.ignore)
                    merged = check_certificate(game, certificate, nearer).merged
                    check = replace(check, merged=merged or check.merged)
                    unproved.remove(name)
            except Rejected as rejected:
                raise Rejected(
                    f"The tables win, but the proof in {least_folder(name)} does not show that they are "
                    f"nearest to these rows. {rejected}"
                ) from None
    return replace(check, distance=sum(distances.values()), least=not unproved)
