"""Runs cases with some of the portfolio's jobs left out, to see whether anything needs them."""

import os
from collections.abc import Iterator, Sequence

from results.benchmark.cases import Case
from results.benchmark.figures import Figures, Sample, Timing
from results.benchmark.running import require_agreement, run_synth
from synth.search.jobs import WITHOUT


def won_by(jobs: str, cases: Sequence[Case], figures: Figures) -> list[Case]:
    """Leaving a job out can only harm the cases that it won."""
    return [
        case
        for case in cases
        if (timing := figures.timing(case.name))
        if any({*jobs.split(",")} & {*(each.engine or "").split(", ")} for each in timing.samples)
    ]


def table(jobs: str, cases: Sequence[Case], figures: Figures) -> Iterator[str]:
    """Lines of Markdown, each as soon as its case has run."""
    os.environ[WITHOUT] = jobs
    yield f"| Case | Stored | Without {jobs} |\n| --- | --- | --- |"
    for case in cases:
        sample, stored = run_synth(case, seed=0)["synth"], figures.timing(case.name)
        require_agreement(case, {"synth": Timing(run="", samples=[sample])})
        yield f"| `{case.name}` | {_cell(stored.samples[0]) if stored else ''} | {_cell(sample)} |"


def _cell(sample: Sample) -> str:
    cpu = f"{sample.cpu_seconds:.1f} s of CPU" if sample.cpu_seconds else None
    return ", ".join(filter(None, [sample.outcome, sample.engine, f"{sample.seconds:.1f} s", cpu]))
