"""What the referee and the certificate checker found, in words."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from synth.kernel.certificate import Certificate, Refutation
from synth.kernel.checker import CASES, CLAUSAL
from synth.kernel.errors import abridge, counted, figure
from synth.kernel.game import Game, Part
from synth.kernel.referee import Gap, Replay
from synth.kernel.tables import Situation, Strategy, Table
from synth.prose.story import story_of

if TYPE_CHECKING:
    from synth.strategies.losses import Suspects, Trait

MERGED = "This verdict rests on merging equal states. `synth check --unmerged` confirms it without that."
NO_CHAIN = "The published answer has no prologue or epilogue."
MAX_ROWS, MAX_TRAITS, _CITED = 8, 3, 20


def winning_reason(parts: Iterable[Part], replays: Mapping[str, Replay]) -> str:
    plays = {name: replay.plays for name, replay in replays.items()}
    if not any(plays.values()):
        return " ".join(story_of(part).lasts(replays[part.name].used) for part in parts)
    each = f" ({', '.join(f'{name} {count:,}' for name, count in plays.items())})" if len(plays) > 1 else ""
    return f"The tables win all {counted(sum(plays.values()), 'play')}{each}."


def why_impossible(game: Game, refutation: Refutation) -> str:
    certificate, part, _, formulation, size, _ = refutation
    story, fails = story_of(part), f"The {part.title} fails. " * (len(game.parts) > 1)
    if formulation is None:
        return fails + story.why_lost(size)
    if isinstance(size, int):
        whole, piece = {CLAUSAL: ("A refutation of", "step"), CASES: ("A proof in", "case")}[certificate.kind]
        evidence = f"{whole} {counted(size, piece)} shows it."
    else:
        count = size and story.shortfall(certificate.recipe, formulation, size)
        evidence = count or "Its constraints add up to a contradiction."
    return fails + f"{story.scope(certificate.recipe, formulation)} {evidence}".lstrip()


def conditions(certificate: Certificate) -> str:
    """A sentence on what an impossibility assumes, or nothing."""
    if not certificate.ignore:
        return "This holds only under the given rows." if certificate.conditional else ""
    columns: dict[str, list[str]] = {}
    for table, column in certificate.ignore:
        columns.setdefault(table, []).append(column)
    ignoring = ", and ".join(f"{table} ignores {' and '.join(names)}" for table, names in columns.items())
    return f"This holds only {'under the given rows, and ' * (certificate.given is not None)}if {ignoring}."


def misstated(stated: str, shown: str) -> str:
    return f'result.json gives the verdict "{stated}", but the evidence beside it shows "{shown}".'


def gap_in_words(gap: Gap | None) -> str:
    if gap is None:
        return ""
    file, situation = f"{gap.schema.name}.csv", gap.schema.describe(gap.situation)
    if gap.move is None:
        return f"{file} has no row for {situation}."
    return f"{file} gives {gap.move} for {situation}, but the options are {abridge(gap.options.cells)}."


def cited(table: Table, rows: Sequence[Situation]) -> str:
    """Where some rows stand, and what a single one says."""
    file, numbers = f"{table.schema.name}.csv", sorted(table.lines[row] for row in rows if row in table.lines)
    if len(rows) > 1:
        return f"{file} rows {abridge(numbers, _CITED)}" if numbers else f"{file}, {len(rows):,} rows"
    place = f"{file} row {numbers[0]}" if numbers else file
    return f"{place}: {table.schema.describe(rows[0])} -> {table.rows[rows[0]] or '(empty)'}"


def in_common(found: "Suspects", strategy: Strategy) -> tuple[str, ...]:
    """Sentences on what every losing play has, and on what only losing plays have."""
    lost = found.lost
    every = "The one losing play" if lost == 1 else "Every losing play"

    def predicate(trait: "Trait", s: str) -> str:
        if trait.kind == "gap":
            return f"stop{s} where {trait.name}.csv gives no legal move"
        if trait.kind == "choice":
            return f"{'has' if s else 'have'} {trait.name}={trait.cells[0] or '(empty)'}"
        table = strategy[trait.name]
        number = f" row {table.lines[trait.cells]}" if trait.cells in table.lines else ""
        row = f"{table.schema.describe(trait.cells)} -> {table.rows[trait.cells]}"
        return f"use{s} {trait.name}.csv{number} ({row})"

    def alone(trait: "Trait") -> str:
        if trait in found.innocent:
            return ", as some winning play does" * (lost == 1)
        return ", and no winning play does" * (found.wins and trait.kind != "gap")

    choices = [predicate(trait, "s").removeprefix("has ") for trait in found.shared if trait.kind == "choice"]
    lines = [f"{every} has {', '.join(choices)}."] if choices and lost > 1 else []
    # The latest move is the likeliest to be fatal, even if winning plays use its row too.
    rows = [trait for trait in reversed(found.shared) if trait.kind != "choice"]
    guilty = [trait for trait in rows if trait not in found.innocent]
    # A single play has many rows that winning plays use, and that say nothing.
    named = [*dict.fromkeys([*rows[:1], *guilty] if lost == 1 else [*guilty, *rows])]
    lines += [f"{every} {predicate(trait, 's')}{alone(trait)}." for trait in named[:MAX_ROWS]]
    if rest := len(named[MAX_ROWS:]):
        lines.append(f"{every} uses {counted(rest, 'more row')}{' that no winning play does' * (lost == 1)}.")
    for trait, count in [] if guilty else found.counts.most_common(MAX_TRAITS):
        if count > 1:
            lines.append(
                f"{figure(count)} of the {figure(lost)} losing plays {predicate(trait, '')}{alone(trait)}."
            )
    return tuple(lines)


def derived_rule(table: str, looks_ahead: bool, unique: bool) -> str:
    if looks_ahead:
        how = "To find one, try each in turn, and play on by the other rules."
        return f"{table}: make any move that wins. {how}"
    last = "Name the one answer still possible." if unique else "Make any move that wins against all."
    return (
        f"{table}: keep those choices of the adversary's that, under the other rules, would lead to just "
        f"what is seen. {last}"
    )


def winning_moves(moves: list[str]) -> str:
    return f"the moves that win here are {abridge(moves)}" if len(moves) > 1 else "no other move would win"


LOSE_THIS = "The functions lose this play:"


def no_loss(plays: int) -> str:
    return (
        f"There was no loss in {counted(plays, 'play')}, which were drawn at random from too many to try. "
        "That does not show that the functions always win."
    )


def replaying(plays: int, share: float, seconds: float) -> str:
    left = seconds * (1 - share) / share
    time = f"{left:.0f} s" if left < 120 else f"{left / 60:.0f} minutes"
    return f"Replaying about {plays:,} plays, with about {time} left"


def smaller_sizes(settings: Iterable[Mapping[str, int]]) -> str:
    flags = [" ".join(f"--set {name}={value}" for name, value in each.items()) for each in settings]
    instead = f"A size that is within reach: {', or '.join(flags)}. " * bool(flags)
    return f"{instead}If you have a method, `synth check GAME strategy.py` can test it at this size."
