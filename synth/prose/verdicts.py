"""A verdict in words, and what to run next."""

import shlex
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from synth.formats.document import Items, Paragraph
from synth.kernel.checker import LEAVES
from synth.kernel.errors import Rejected, abridge, counted
from synth.kernel.verdicts import Lost
from synth.prose.checks import MERGED, gap_in_words
from synth.prose.search import conflict_in_words
from synth.prose.story import story_of

if TYPE_CHECKING:
    from synth.search.result import Result
    from synth.strategies.checking import Check
    from synth.studies.findings import ChainResult

NOT_KEPT = "Nothing was written: add --out DIR to keep it."
FIRST_LOSS = "The first:"
SHOWN_CHANGES = 10


def result_lines(result: "Result", has_given: bool = False) -> list[str]:
    lines = [f"Verdict: {result.verdict}. {result.reason}"]
    lines += [f"Game: {result.summary}"] * bool(result.summary)
    if result.verdict == "unknown":
        return lines
    checked = "checked by the referee" if result.verdict == "strategy" else "the certificate was checked"
    lines.append(f"Found by {result.solver}, and {checked}, in {result.seconds:.1f} s.")
    lines += [MERGED] * result.merged
    for block in conflict_in_words(result.conflict) if result.conflict else ():
        assert isinstance(block, Items | Paragraph)
        lines += [f"- {item}" for item in block.items] if isinstance(block, Items) else [block.text]
    lines += _distance(result, has_given)
    for change in result.changes[:SHOWN_CHANGES]:
        where = "" if change.situation in change.row else f", for {change.situation}"
        lines.append(f"  {change.row}: {change.old} -> {change.new}{where}")
    if len(result.changes) > SHOWN_CHANGES:
        lines.append(f"  and {len(result.changes) - SHOWN_CHANGES:,} more, which --json lists.")
    if result.unused:
        lines.append(f"Unused given rows ({len(result.unused):,}): {abridge(result.unused)}.")
    return lines


def next_steps(
    result: "Result",
    game: str,
    settings: Iterable[str],
    given: str | None,
    near: str | None,
    ignore: Iterable[str] = (),
) -> list[str]:
    if result.verdict == "unknown":
        return ["Nothing was written."]
    target = [game, str(result.out), *(word for each in settings for word in ("--set", each))]
    goal = [*(["--given", given] if given else []), *(word for each in ignore for word in ("--ignore", each))]
    nearest = ["--near", near] if near and result.distance is not None else []
    commands = [["explain", *target, *goal], ["check", *target, *goal, *nearest]]
    commands += [[verb, *target] for verb in ("show", "play") if result.verdict == "strategy"]
    files = [name for name in result.files if not name.startswith(f"{LEAVES}/")]
    if leaves := len(result.files) - len(files):
        files.append(f"{LEAVES}/ ({counted(leaves, 'file')})")
    return _written(result.out, _sizes(result.rows) or files, commands)


def check_lines(check: "Check", has_given: bool = False) -> list[str]:
    finding = "Invalid" if not check.valid else "Valid" + f": {check.verdict}" * (check.verdict != "unknown")
    finding = "Unknown" if check.sampled and not check.losing_play else finding
    story = (f"  {line}" for line in check.losing_play)
    notes = [*check.in_common, *_distance(check, has_given), *filter(None, [check.hint])]
    return [f"{finding}. {check.reason}", *story, *notes, *[MERGED] * check.merged]


def losing_play(lost: Lost) -> tuple[str, ...]:
    return (*story_of(lost.part).narrate(lost.loss.play), gap_in_words(lost.loss.gap) or "The team loses.")


def rejection(error: Rejected) -> str:
    return (
        "\n  ".join((f"{error} {FIRST_LOSS}", *losing_play(error))) if isinstance(error, Lost) else str(error)
    )


def chain_lines(chain: "ChainResult") -> list[str]:
    return [
        f"Verdict: strategy. The chain makes {counted(chain.wins, 'win')} of {chain.rounds}, "
        f"and survives all {counted(chain.plays, 'sequence')} on {counted(chain.mulligans, 'Mulligan')}."
    ]


def chain_steps(chain: "ChainResult") -> list[str]:
    settings = "--set", f"rounds={chain.rounds}", "--set", f"mulligans={chain.mulligans}"
    return _written(chain.out, _sizes(chain.rows), [["check", "casino", str(chain.out), *settings]])


def _distance(found: "Result | Check", has_given: bool) -> list[str]:
    if found.distance is None:
        return []
    proved = "proved least" + " under the given rows" * has_given if found.least else "not proved least"
    return [f"Distance: {counted(found.distance, 'move')} changed, {proved}."]


def _sizes(rows: Mapping[str, int]) -> list[str]:
    return [f"{name}.csv ({counted(count, 'row')})" for name, count in rows.items()]


def _written(out: Path | None, files: Iterable[str], commands: Iterable[list[str]]) -> list[str]:
    if out is None:
        return [NOT_KEPT]
    lines = ["", f"Wrote to {out}:", *(f"  {name}" for name in files)]
    return [*lines, "", "Next:", *(f"  synth {shlex.join(words)}" for words in commands)]
