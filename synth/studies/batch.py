"""Deciding many games side by side, each under its own time limit, on this machine or on a cluster."""

import os
import tempfile
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from synth.families.family import family_of
from synth.formats.bundled import locate
from synth.formats.text import read_bytes
from synth.kernel.errors import SynthError
from synth.runtime.child import can_fork
from synth.runtime.deadline import NEVER, Deadline
from synth.runtime.processes import Processes
from synth.search.jobs import Effort
from synth.search.solve import confirm
from synth.solvers.engine import CP, SAT_FIXING
from synth.strategies.loading import ignored_columns
from synth.studies.instances import Instance, Outcome, failed, found, recheck, settle, spec_of

# Instances as they finish. Closing the generator ends the rest.
Finishing: TypeAlias = Generator[tuple[Instance, Outcome], None, None]


def run_locally(
    instances: Sequence[Instance],
    effort: Effort,
    limit: float,
    tick: Callable[[], None],
    deadline: Deadline = NEVER,
) -> Finishing:
    if instances and can_fork():
        _warm_up(instances[0])
    # Games share the cores best one to each, unless there are fewer games than cores.
    share = replace(effort, workers=max(1, effort.workers // max(1, len(instances))))
    with Processes(effort.workers) as processes:
        tasks = {processes.submit(settle, each, share, time_limit=limit): each for each in instances}
        for task in processes.as_completed(deadline, tick):
            outcome = failed(task.error) if task.error else task.result()
            yield tasks.pop(task), replace(outcome, seconds=task.seconds)


def run_on_cluster(
    instances: Sequence[Instance], effort: Effort, limit: float, tick: Callable[[], None], address: str
) -> Finishing:
    from synth.runtime.cluster import Cluster

    with Cluster(address) as cluster:
        game, text, tasks = instances[0].game, None, {}
        if isinstance(game, str | Path):
            game = locate(game).resolve()
            text = read_bytes(game)
        for instance in instances:
            tick()
            try:
                known = recheck(instance, instance.load())
            except SynthError as error:
                known = failed(error)
            if known:
                yield instance, known
            else:
                sent = replace(instance, game=game, folder=None), text, replace(effort, workers=1)
                tasks[cluster.submit(_reply, *sent, time_limit=limit)] = instance
        for task in cluster.as_completed(tick=tick):
            instance = tasks.pop(task)
            outcome = failed(task.error) if task.error else checked_reply(instance, task.value, effort.seed)
            yield instance, replace(outcome, seconds=task.seconds)


def checked_reply(instance: Instance, reply: Mapping[str, Any], seed: int) -> Outcome:
    """The verdict is the checker's finding on the files, whatever the worker claims."""
    try:
        game = instance.load()
        ignore = ignored_columns(game, instance.ignore)
        return found(game, confirm(game, reply["files"], str(reply["solver"]), ignore), seed, instance)
    except SynthError as error:
        return Outcome(reason=f"The checker rejected what a worker sent: {error}")


def _reply(instance: Instance, text: bytes | None, effort: Effort) -> dict[str, Any]:
    """What a cluster's worker runs. Where it sees the client's own file, rules can import its neighbours."""
    with tempfile.TemporaryDirectory(prefix="synth-") as scratch:
        path = Path(str(instance.game))
        if text is not None and not (os.access(path, os.R_OK) and path.read_bytes() == text):
            (copy := Path(scratch, path.name)).write_bytes(text)
            instance = replace(instance, game=copy)
        outcome = settle(instance, effort)
    return {"files": outcome.files, "solver": outcome.record["solver"]}


def _warm_up(instance: Instance) -> None:
    """Pays once for what each forked child would otherwise import and build."""
    for engine in (SAT_FIXING, CP):
        engine.load()
    with suppress(SynthError):
        if instance.spec is not None or spec_of(instance.game):
            for part in instance.load().parts:
                _ = family_of(part), part.encoding
