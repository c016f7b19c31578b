"""Times synth and the peers on one case, and holds them to the same verdict."""

import compileall
import json
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from results.benchmark.cases import PEERS, Case, Command, Contest
from results.benchmark.figures import BOUNDS, VERDICTS, Sample, Timing
from results.benchmark.measuring import ROOT, Limits, Measurement, measure

MODULES = dict(zip(PEERS, ("with_clingo", "with_pysat", "with_cpsat"), strict=True))
# A timeout can show a lead only if it is that many times synth's own time, so it stretches, up to a point.
MARGIN, LONGEST_STRETCH = 1.05, 20
# No further sample is begun once a case has had this many seconds for each that it asks for.
SECONDS_PER_SAMPLE = 1.2
# Another checkout is plainly slower once it has had this many times our time, and a second at least.
OTHER, PATIENCE = "other checkout", 1.5
EXITS = {2: "refused", 3: "unknown"}


class Failure(Exception):
    """The figures cannot be trusted."""


def game_file(game: str) -> Path:
    [path] = [Path(game)] if game.endswith(".py") else (ROOT / "encodings").glob(f"{game}.*")
    return path


def run_synth(case: Case, seed: int, checkout: Path = ROOT) -> dict[str, Sample]:
    """One sample for "synth", and one for the case's sequel if that could run."""
    with tempfile.TemporaryDirectory() as folder:
        out = f"{folder}/out"
        if isinstance(case, Command):
            return {"synth": _command(case, out, checkout)}
        settings = [word for setting in case.settings for word in ("--set", setting)]

        def run(verb: str, *words: str) -> Measurement:
            line = [sys.executable, "-m", "synth", verb, case.game, *words, *settings, "--json"]
            return measure(line, case.limits, checkout)

        samples = {"synth": _solved(case, run("solve", *case.flags, "--seed", str(seed), "--out", out))}
        if case.sequel and samples["synth"].outcome in VERDICTS:
            samples[case.sequel] = _followed(case, run(case.sequel, out))
        return samples


def _solved(contest: Contest, done: Measurement) -> Sample:
    if done.stopped or done.code == 2:
        return _sample(done, done.stopped or EXITS[2])
    if done.code not in (0, 1, 3) or not done.output:
        raise Failure(f"{contest.name}: synth exited with {done.code}.\n{done.errors}")
    report = json.loads(done.output)
    sample = _sample(done, report["verdict"])
    sample.rows = sum((report.get("rows") or {}).values()) or None
    sample.plays, sample.engine = report.get("plays") or None, report.get("solver")
    return sample


def _followed(contest: Contest, done: Measurement) -> Sample:
    if done.stopped:
        return _sample(done, done.stopped)
    if done.code:
        raise Failure(
            f"{contest.name}: {contest.sequel} exited with {done.code}.\n{done.output}{done.errors}"
        )
    report, sample = json.loads(done.output), _sample(done, "done")
    if contest.sequel == "explain":
        sample.note = _note({"lines": len(report["text"].splitlines()), "rules": report["rules"]})
    return sample


def _command(command: Command, out: str, checkout: Path) -> Sample:
    words = [out if word == "OUT" else word for word in command.line.split()]
    done = measure([sys.executable, "-m", command.module, *words], command.limits, checkout)
    outcome = "done" if all(text in done.output for text in command.expected) else "unknown"
    if done.code not in command.codes:
        outcome = EXITS.get(done.code, f"exit {done.code}")
    sample = _sample(done, done.stopped or ("crash" if "Traceback" in done.errors else outcome))
    if command.noted and sample.outcome in ("done", "unknown"):
        report = json.loads(done.output)
        sample.note = _note({key: report[key] for key in command.noted if report[key]})
    return sample


def _note(values: dict[str, object]) -> str:
    return json.dumps(values)[1:-1].translate(str.maketrans("{}", "()", '"'))


def run_peer(peer: str, contest: Contest, seconds: float, seed: int = 1) -> Sample:
    module = f"results.benchmark.peers.{MODULES[peer]}"
    command = [
        "env",
        f"PEER_SEED={seed}",
        sys.executable,
        "-m",
        module,
        str(game_file(contest.game)),
        *contest.settings,
    ]
    done = measure(command, Limits(seconds))
    outcome = done.stopped or done.output.strip()
    if outcome not in (*VERDICTS, *BOUNDS):
        raise Failure(f"{contest.name}: {peer} exited with {done.code}.\n{done.errors}")
    return _sample(done, outcome)


def require_agreement(case: Case, timings: dict[str, Timing]) -> None:
    said = {program: timing.outcomes for program, timing in timings.items()}
    if isinstance(case, Contest) and case.verdict:
        said["the known answer"] = [case.verdict]
    if all(any(verdict in outcomes for outcomes in said.values()) for verdict in VERDICTS):
        raise Failure(f"{case.name}: the verdicts disagree: {said}")


@dataclass
class Runner:
    run: str
    peers: Sequence[str]
    timeout_scale: float
    # For each series and peer, the longest timeout that has already proved too short.
    _outgrown: dict[tuple[str, str], float] = field(default_factory=dict)

    def warm_up(self, other: Path | None) -> None:
        """Keeps compiling, and the first reading of each library from disk, out of the figures."""
        compileall.compile_dir(ROOT / "results" / "benchmark", quiet=1)
        tiny = Contest("hats", ("players=3",))
        for checkout in filter(None, (ROOT, other)):
            # As an install does. Under PYTHONDONTWRITEBYTECODE, every run would compile the source afresh.
            compileall.compile_dir(checkout / "synth", quiet=1)
            run_synth(tiny, 0, checkout)
        for peer in self.peers:
            run_peer(peer, tiny, 60)

    def time(self, case: Case, other: Path | None = None) -> dict[str, Timing]:
        timings = self._ours(case, other)
        if isinstance(case, Contest):
            ours = timings["synth"]
            stretched = min(case.lead * ours.seconds * MARGIN, LONGEST_STRETCH)
            seconds = max(case.peer_seconds, stretched) * self.timeout_scale
            for peer in filter(self.peers.__contains__, case.peers):
                timings[peer] = Timing(run=self.run, samples=self._peer(peer, case, seconds))
        return timings

    def _ours(self, case: Case, other: Path | None) -> dict[str, Timing]:
        samples: dict[str, list[Sample]] = {}
        wanted = case.repeats if isinstance(case, Command) else case.seeds
        for seed in range(wanted):
            taken = run_synth(case, seed)
            if other and not _mostly_stopped(samples.get(OTHER, []), wanted):
                limits = replace(case.limits, seconds=max(1, PATIENCE * taken["synth"].seconds))
                taken[OTHER] = run_synth(replace(case, limits=limits), seed, other)["synth"]
            for program, sample in taken.items():
                samples.setdefault(program, []).append(sample)
            if sum(sample.seconds for sample in samples["synth"]) > wanted * SECONDS_PER_SAMPLE:
                break
        return {program: Timing(run=self.run, samples=each) for program, each in samples.items()}

    def _peer(self, peer: str, contest: Contest, seconds: float) -> list[Sample]:
        if contest.lead == 1 and self._outgrown.get((contest.series, peer), 0) >= seconds:
            return []
        samples: list[Sample] = []
        for seed in range(1, contest.peer_runs + 1):
            samples.append(run_peer(peer, contest, seconds, seed))
            # CP-SAT's time varies tenfold with its seed, so one timeout says little of its median.
            if _mostly_stopped(samples, contest.peer_runs if peer == "CP-SAT" else 1):
                if contest.series:
                    self._outgrown[contest.series, peer] = seconds
                break
        return samples


def _mostly_stopped(samples: list[Sample], wanted: int) -> bool:
    return sum(sample.outcome in BOUNDS for sample in samples) > wanted // 2


def _sample(done: Measurement, outcome: str) -> Sample:
    cpu = None if done.stopped else round(done.cpu_seconds, 2)
    return Sample(
        outcome=outcome, seconds=round(done.seconds, 3), megabytes=round(done.megabytes, 1), cpu_seconds=cpu
    )
