"""Writes the figures as a Markdown page."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from results.benchmark.cases import COMMANDS, CONTESTS, PEERS
from results.benchmark.figures import Figures, Timing
from results.benchmark.targets import judge

METHOD = Path(__file__).with_name("method.md")


def page(figures: Figures) -> str:
    sections = [METHOD.read_text(encoding="utf-8"), _machines(figures)]
    for title, contests in CONTESTS.items():
        rows = [contest_row(figures, case.name) for case in contests if case.name in figures.cases]
        sections.append(_table(title, ["Case", "Verdict", "Table rows", "synth", *PEERS], rows))
    for title, commands in COMMANDS.items():
        rows = [
            [f"`{case.name}`", ours(timing)] for case in commands if (timing := figures.timing(case.name))
        ]
        sections.append(_table(title, ["Case", "synth"], rows))
    return "\n".join(filter(None, [*sections, targets(figures)]))


def targets(figures: Figures) -> str:
    rows = [[target, *judgement] for target, judgement in judge(figures).items()]
    return _table("Targets", ["Target, on two cores and with checking", "Reached", "Result"], rows)


def contest_row(figures: Figures, name: str) -> list[str]:
    timing = figures.cases[name]["synth"]
    rows = f"{timing.rows:,.0f}" if timing.rows else ""
    theirs = [_theirs(figures, name, peer) for peer in PEERS]
    return [f"`{name}`", ", ".join(timing.outcomes), rows, ours(timing), *theirs]


def ours(timing: Timing) -> str:
    trouble = "" if timing.answered else f", **{', '.join(timing.outcomes)}**"
    return f"{_median_and_range(timing)}, {timing.megabytes:,.0f} MB{trouble}"


def _median_and_range(timing: Timing) -> str:
    quickest = min(sample.seconds for sample in timing.samples)
    return f"{timing.seconds:.2f} s" + f" ({quickest:.2f}–{timing.slowest:.2f})" * (len(timing.samples) > 1)


def _theirs(figures: Figures, name: str, peer: str) -> str:
    timing = figures.timing(name, peer)
    if not timing or not timing.samples:
        return "not run"
    time = f"> {timing.seconds:.1f} s" if timing.is_bound else _median_and_range(timing)
    memory = "out of memory" if "memory" in timing.outcomes else f"{timing.megabytes:,.0f} MB"
    ratio = figures.ratio(name, (peer,))
    return f"{time}, {memory}" + (f", **{ratio}**" if ratio else "")


def _machines(figures: Figures) -> str:
    rows = [
        [
            name,
            f"{run.cores} cores of {run.processor}, {run.gigabytes} GB",
            f"{run.load}",
            ", ".join(f"{library} {number}" for library, number in run.versions.items()),
        ]
        for name, run in figures.runs.items()
    ]
    return _table("Runs", ["Begun (UTC)", "Hardware", "Load average before", "Versions"], rows)


def _table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in rows]
    head = [f"## {title}", "", f"| {' | '.join(header)} |", "|---" * len(header) + "|"]
    return "\n".join([*head, *lines, ""]) if lines else ""
