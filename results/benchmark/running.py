"""Times synth and the peers on one case, and holds them to the same verdict."""

import compileall
import json
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from results.benchmark.cases import CHENEY, LADDER, PEERS, Case, Command, Contest
from results.benchmark.figures import BASELINE, BOUNDS, PHASES, VERDICTS, Sample, Timing
from results.benchmark.measuring import ROOT, Limits, Measurement, measure
from synth.prose.search import Stage
from synth.runtime.processes import STAGES

MODULES = dict(zip(PEERS, ("with_clingo", "with_pysat", "with_cpsat"), strict=True))
# A timeout can show a lead only if it is that many times synth's own time, so it stretches, up to a point.
MARGIN, LONGEST_STRETCH, LONGEST_ON_A_RUNG = 1.05, 20, 5
# No further seed is begun once a game has had this many seconds for each that it asks for.
SECONDS_PER_SAMPLE = 0.8
EXITS = {2: "refused", 3: "unknown"}
# Any other stage is search.
PHASE_OF = {
    "start-up": ("", Stage.READING.name),
    "exploring": (Stage.EXPLORING.name,),
    "encoding": (Stage.BUILDING.name,),
    "checking": (Stage.CHECKING.name, Stage.CHECKING_CASES.name, Stage.REPLAYING.name),
}


class Failure(Exception):
    """The figures cannot be trusted."""


def game_file(game: str) -> Path:
    [path] = [Path(game)] if game.endswith(".py") else (ROOT / "encodings").glob(f"{game}.*")
    return path


def run_synth(case: Case, seed: int, checkout: Path = ROOT) -> dict[str, Sample]:
    """One sample for "synth", and one for the case's sequel if that could run."""
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(case, Command):
            return {"synth": _command(case, Path(folder), checkout)}
        game, out, stages = case.game, f"{folder}/out", Path(folder, "stages")
        if case.spec:
            Path(game := f"{folder}/deck.toml").write_text(case.spec(seed), encoding="utf-8")
        settings = [word for setting in case.settings for word in ("--set", setting)]

        def run(verb: str, *words: str) -> Measurement:
            line = [sys.executable, "-m", "synth", verb, game, *words, *settings, "--json"]
            return measure(["env", f"{STAGES}={stages}", *line], case.limits, checkout)

        done = run("solve", *case.flags, "--seed", str(seed), "--out", out)
        samples = {"synth": _solved(case, done)}
        if stages.exists():
            samples["synth"].phases = phases(stages.read_text(), done.began, done.began + done.seconds)
        if case.sequel and samples["synth"].outcome in VERDICTS:
            samples[case.sequel] = _followed(case, run(case.sequel, out))
        return samples


def phases(stages: str, began: float, ended: float) -> list[float]:
    """Each line has a moment, and the name of the stage that began then. With no name, the work was over."""
    stamps = [(float(at), name) for at, _, name in (line.partition(" ") for line in stages.splitlines())]
    seconds = dict.fromkeys(PHASES, 0.0)
    for (start, name), (end, _) in pairwise([(began, ""), *stamps, (ended, "")]):
        seconds[next((phase for phase, names in PHASE_OF.items() if name in names), "search")] += end - start
    return [round(max(each, 0), 3) for each in seconds.values()]


def _solved(contest: Contest, done: Measurement) -> Sample:
    if done.stopped or done.code == 2:
        return _sample(done, done.stopped or EXITS[2])
    if done.code not in (0, 1, 3) or not done.output:
        raise Failure(f"{contest.name}: synth exited with {done.code}.\n{done.errors}")
    report = json.loads(done.output)
    sample = _sample(done, report["verdict"])
    sample.engine = report.get("solver")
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
        sample.facts = {"lines": len(report["text"].splitlines()), **report["rules"]}
    else:
        sample.facts = {"plays": report["plays"]}
    return sample


def _command(command: Command, folder: Path, checkout: Path) -> Sample:
    places = {"OUT": folder / "out", "METHOD": folder / "method.py"}
    places["METHOD"].write_text(command.method, encoding="utf-8")
    words = [str(places.get(word, word)) for word in command.line.split()]
    done = measure([sys.executable, "-m", command.module, *words], command.limits, checkout)
    outcome = "done" if all(text in done.output for text in command.expected) else "unknown"
    if done.code not in command.codes:
        outcome = EXITS.get(done.code, f"exit {done.code}")
    sample = _sample(done, done.stopped or ("crash" if "Traceback" in done.errors else outcome))
    if command.noted and sample.outcome in ("done", "unknown"):
        report = json.loads(done.output)
        sample.facts = {key: report[key] for key in command.noted if report.get(key)}
    return sample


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
            longest = LONGEST_ON_A_RUNG if case in LADDER and case != CHENEY else LONGEST_STRETCH
            stretched = min(case.lead * timings["synth"].seconds * MARGIN, longest)
            seconds = max(case.peer_seconds, stretched) * self.timeout_scale
            for peer in filter(self.peers.__contains__, case.peers):
                timings[peer] = Timing(run=self.run, samples=self._peer(peer, case, seconds))
        return timings

    def _ours(self, case: Case, other: Path | None) -> dict[str, Timing]:
        samples: dict[str, list[Sample]] = {}
        wanted = case.repeats if isinstance(case, Command) else case.seeds
        for seed in range(wanted):
            taken = run_synth(case, seed)
            if other:
                taken[BASELINE] = run_synth(case, seed, other)["synth"]
            for program, sample in taken.items():
                samples.setdefault(program, []).append(sample)
            spent = sum(sample.seconds for sample in samples["synth"])
            if spent > wanted * SECONDS_PER_SAMPLE and not getattr(case, "spec", None):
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
