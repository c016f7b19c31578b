"""Times synth and the peers on one case, and holds them to the same verdict."""

import json
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from results.benchmark.cases import PEERS, Command, Contest
from results.benchmark.figures import BOUNDS, VERDICTS, Sample, Timing
from results.benchmark.measuring import ROOT, Limits, Measurement, measure

SYNTH = (sys.executable, "-m", "synth")
SYNTH_LIMITS = Limits(240)
MODULES = dict(zip(PEERS, ("with_clingo", "with_pysat", "with_cpsat"), strict=True))
# A timeout can show a lead only if it is that many times synth's own time, so it stretches, up to a point.
MARGIN, LONGEST_STRETCH = 1.05, 90


class Failure(Exception):
    """The figures cannot be trusted."""


def game_file(game: str) -> Path:
    [path] = (ROOT / "encodings").glob(f"{game}.*")
    return path


def run_synth(contest: Contest, seed: int) -> Sample:
    settings = [word for setting in contest.settings for word in ("--set", setting)]
    words = ["solve", contest.game, *settings, "--seed", str(seed), "--json", "--out", "OUT"]
    done = _with_fresh_folder(words, SYNTH_LIMITS)
    if done.stopped:
        return _sample(done, done.stopped)
    if done.code not in (0, 1, 3) or not done.output:
        raise Failure(f"{contest.name}: synth exited with {done.code}.\n{done.errors}")
    report = json.loads(done.output)
    return _sample(done, report["verdict"], sum((report.get("rows") or {}).values()) or None)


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


def require_agreement(name: str, timings: dict[str, Timing]) -> None:
    said = {program: timing.outcomes for program, timing in timings.items()}
    if all(any(verdict in outcomes for outcomes in said.values()) for verdict in VERDICTS):
        raise Failure(f"{name}: the verdicts disagree: {said}")


@dataclass
class Runner:
    run: str
    peers: Sequence[str]
    timeout_scale: float
    # For each series and peer, the longest timeout that has already proved too short.
    _outgrown: dict[tuple[str, str], float] = field(default_factory=dict)

    def warm_up(self) -> None:
        """Keeps the first reading of each library from disk out of the figures."""
        tiny = Contest("casino", ("rounds=2", "mulligans=1"))
        run_synth(tiny, 0)
        for peer in self.peers:
            run_peer(peer, tiny, 60)

    def time(self, case: Contest | Command) -> dict[str, Timing]:
        if isinstance(case, Command):
            return {"synth": Timing(run=self.run, samples=[_command(case) for _ in range(case.repeats)])}
        ours = Timing(run=self.run, samples=[run_synth(case, seed) for seed in range(case.seeds)])
        stretched = min(case.lead * ours.seconds * MARGIN, LONGEST_STRETCH)
        seconds = max(case.peer_seconds * self.timeout_scale, stretched)
        theirs = {peer: Timing(run=self.run, samples=self._peer(peer, case, seconds)) for peer in self.peers}
        return {"synth": ours, **theirs}

    def _peer(self, peer: str, contest: Contest, seconds: float) -> list[Sample]:
        if not contest.lead and self._outgrown.get((contest.series, peer), 0) >= seconds:
            return []
        # CP-SAT's time varies tenfold with its seed, so no target may rest on one run of it.
        seeds = contest.seeds if contest.lead and peer == "CP-SAT" else 1
        samples: list[Sample] = []
        for seed in range(1, seeds + 1):
            samples.append(run_peer(peer, contest, seconds, seed))
            if sum(sample.outcome in BOUNDS for sample in samples) > seeds // 2:
                if contest.series:
                    self._outgrown[contest.series, peer] = seconds
                break
        return samples


def _command(command: Command) -> Sample:
    done = _with_fresh_folder(command.line.split(), command.limits)
    crashed = "Traceback" in done.errors
    outcome = "done" if done.code in command.codes and not crashed else f"exit {done.code}"
    return _sample(done, done.stopped or outcome)


def _with_fresh_folder(words: Sequence[str], limits: Limits) -> Measurement:
    with tempfile.TemporaryDirectory() as folder:
        return measure([*SYNTH, *(f"{folder}/out" if word == "OUT" else word for word in words)], limits)


def _sample(done: Measurement, outcome: str, rows: int | None = None) -> Sample:
    return Sample(
        outcome=outcome, seconds=round(done.seconds, 3), megabytes=round(done.megabytes, 1), rows=rows
    )
