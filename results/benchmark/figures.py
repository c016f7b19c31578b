"""The measurements, as figures.json stores them."""

import os
import platform
import re
import subprocess
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from statistics import median
from typing import Any, Literal, NamedTuple, Self

import psutil
from pydantic import BaseModel

VERDICTS = ("strategy", "impossible")
BOUNDS = ("timeout", "memory")
# The program that `--against` names.
BASELINE = "baseline"
PHASES = ("start-up", "exploring", "encoding", "search", "checking")
LIBRARIES = ("mulligan-synth", "clingo", "python-sat", "ortools")


class Sample(BaseModel):
    """One process. `outcome` is a verdict, a bound, "unknown", "refused", "done" or "exit N".

    `phases` are the seconds in each of PHASES, and `facts` are what the page tells of the answer.
    """

    outcome: str
    seconds: float
    megabytes: float
    cpu_seconds: float | None = None
    phases: list[float] | None = None
    engine: str | None = None
    facts: dict[str, Any] | None = None


class Timing(BaseModel):
    """One program on one case. A peer that was not run has no samples."""

    run: str
    samples: list[Sample]

    @property
    def seconds(self) -> float:
        return median(sample.seconds for sample in self.samples)

    @property
    def megabytes(self) -> float:
        return max(sample.megabytes for sample in self.samples)

    @property
    def middle(self) -> Sample:
        return sorted(self.samples, key=lambda sample: sample.seconds)[len(self.samples) // 2]

    @property
    def outcomes(self) -> list[str]:
        return sorted({sample.outcome for sample in self.samples})

    @property
    def answered(self) -> bool:
        return bool(self.samples) and set(self.outcomes) <= {*VERDICTS, "done"}

    @property
    def is_bound(self) -> bool:
        """Whether the median run was stopped."""
        return 2 * sum(sample.outcome in BOUNDS for sample in self.samples) >= len(self.samples)


class Run(BaseModel):
    processor: str
    cores: int
    gigabytes: int
    load: float
    versions: dict[str, str]

    @classmethod
    def here(cls) -> Self:
        named = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        return cls(
            processor=named[1] if named else platform.machine(),
            cores=len(os.sched_getaffinity(0)),
            gigabytes=psutil.virtual_memory().total >> 30,
            load=round(os.getloadavg()[0], 1),
            versions={"Python": platform.python_version(), **{name: version(name) for name in LIBRARIES}},
        )


class Ratio(NamedTuple):
    """Another program's time over synth's."""

    times: float
    is_bound: bool
    mixes_runs: bool

    def __str__(self) -> str:
        places = (self.times < 100) + (self.times < 1)
        # Rounded down, so that a bound stays true.
        number = int(self.times * 10**places) / 10**places
        return f"{'> ' * self.is_bound}{number:.{places}f}×{' †' * self.mixes_runs}"


class Figures(BaseModel):
    """`runs` are named by when they began, and `cases` have timings for each program and any sequel."""

    format: Literal[1] = 1
    runs: dict[str, Run] = {}
    cases: dict[str, dict[str, Timing]] = {}

    def begin(self, baseline: Path | None = None) -> str:
        name = datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S")
        self.runs[name] = Run.here()
        if baseline:
            asked = ["git", "-C", str(baseline), "rev-parse", "--short", "HEAD"]
            commit = subprocess.run(asked, capture_output=True, text=True).stdout.strip()
            self.runs[name].versions[BASELINE] = commit or "unnamed"
        return name

    def keep(self, names: list[str]) -> None:
        """Drops other cases, and the runs that nothing is left of."""
        self.cases = {name: self.cases[name] for name in names if name in self.cases}
        used = {timing.run for timings in self.cases.values() for timing in timings.values()}
        self.runs = {name: run for name, run in self.runs.items() if name in used}

    def timing(self, case: str, program: str = "synth") -> Timing | None:
        return self.cases.get(case, {}).get(program)

    def ratio(self, case: str, peers: tuple[str, ...]) -> Ratio | None:
        """Against the quickest of these peers. None unless they all ran, and synth answered."""
        ours = self.timing(case)
        theirs = [timing for peer in peers if (timing := self.timing(case, peer)) and timing.samples]
        if not ours or not ours.answered or len(theirs) < len(peers):
            return None
        best = min(theirs, key=lambda timing: timing.seconds)
        mixed = any(timing.run != ours.run for timing in theirs)
        return Ratio(best.seconds / ours.seconds, best.is_bound, mixed)
