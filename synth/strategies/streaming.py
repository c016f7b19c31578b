"""Checking a strategy of functions at any size: the referee asks them directly, and keeps nothing.

Every play is tried if there are few enough. Otherwise random ones are, which can only show a loss.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from math import prod
from typing import Any, NamedTuple

from synth.formats.records import Verdict
from synth.frontend.blame import Obstacle
from synth.frontend.pools import Draw, drawing, drawn, found_in
from synth.frontend.refereeing import NATIVE_PLAYS, SharingReferee
from synth.frontend.rules import Rules
from synth.frontend.size import MAX_RUNS
from synth.frontend.supervision import judged, supervised
from synth.kernel.calls import Options, Then
from synth.kernel.errors import Mistake, TooLarge, Unrepeatable
from synth.kernel.game import Game, Part
from synth.kernel.host import ITERATORS
from synth.kernel.referee import MISSING, Loss, Play, Referee, Replay, among
from synth.kernel.verdicts import Lost
from synth.prose.checks import LOSE_THIS, no_loss, replaying, winning_reason
from synth.prose.verdicts import losing_play
from synth.runtime.child import can_fork
from synth.runtime.deadline import Deadline
from synth.runtime.processes import Processes, core_count
from synth.runtime.progress import keep, report
from synth.strategies.audit import Audit
from synth.strategies.checking import Check
from synth.strategies.functions import MAX_ROWS, Functions, Mover

PROBES, PLAYS_PER_SHARE, MAX_COUNTED = 40, 20_000, 500_000
# Unless a time limit asks for more, sampling ends after this many plays or seconds.
SAMPLES, SAMPLE_SECONDS = 200_000, 40


class Streamed(NamedTuple):
    """So many `plays` were won before any `loss`."""

    plays: int
    loss: Loss | None
    sampled: bool = False


class _Ended(TooLarge):
    """A play is lost, or there are too many."""


class _Referee(SharingReferee):
    """Tries a share of the adversary's first options or, with `draw`, one play. It stops at a loss."""

    def __init__(self, functions: Functions, audit: Audit, **named: Any) -> None:
        super().__init__({}, lambda table, situation: None, **named)
        self.functions, self.audit = functions, audit
        self.movers: dict[str, Mover] = {}
        self.draw: Draw | None = None
        self.sizes: list[int] = []
        self.first_options = 1

    def move(self, name: str, options: Any, seen: dict[str, Any]) -> tuple[object, Any]:
        if (mover := self.movers.get(name)) is None:
            mover = self.movers[name] = self.functions.mover(
                name, tuple(sorted(seen)), self.audit, self.movers
            )
        if seen.keys() != mover.names:
            raise Mistake(f"{name} must keep the same seen names throughout: {', '.join(mover.columns)}")
        move = mover.move(given := mover.arguments(seen))
        if type(options) in ITERATORS:
            first, option, following = found_in(options, move)
            self.host.unread.append((options, following))
        else:
            first, option = among(move, options)
        if option is MISSING:
            listed = None if type(options) in ITERATORS else Options(islice(options, 1000)).cells
            raise mover.illegal(given, move, listed)
        return first, option

    def picks(self, options: Any, ordered: bool) -> tuple[object, Iterable[Any], int]:
        if not self.draw:
            return super().picks(options, ordered)
        value, size = drawn(options, self.draw)
        self.sizes.append(size)
        self.first_options = size if len(self.stack) == self.depth == 1 else self.first_options
        return None, [value], 1

    def play(self) -> Play:
        """It is asked for at the first loss."""
        self.loss = Loss(super().play())
        raise _Ended

    def streamed(self, start: Then) -> Streamed:
        self.counted.clear()
        try:
            return Streamed(self.replay(start).plays, None)
        except _Ended:
            if self.loss is None:
                raise
            return Streamed(sum(tally.plays for tally in self.stack), self.loss)

    def sample(self, start: Then, seed: int, number: int) -> Streamed:
        self.draw, self.sizes = drawing(seed, number), []
        return self.streamed(start)


def check_functions(game: Game, source: object, seed: int, time_limit: float | None) -> Check | None:
    """None unless `source` holds functions that are best asked directly."""
    part = game.parts[0]
    if part.declares_tables or not (functions := Functions.of(source)) or functions.are_tables:
        return None

    def finding(found: Streamed) -> Check:
        check = Check(
            valid=False, verdict=Verdict.UNKNOWN, reason=no_loss(found.plays), sampled=found.sampled
        )
        if found.loss:
            told = losing_play(Lost(LOSE_THIS, part, found.loss))
            return replace(
                check, reason=LOSE_THIS, losing_play=told, plays=found.plays + 1 if found.sampled else None
            )
        if found.sampled:
            return replace(check, plays=found.plays)
        reason = winning_reason(game.parts, {part.name: Replay(found.plays, 0, None, {})})
        return Check(valid=True, verdict=Verdict.STRATEGY, reason=reason, plays=found.plays)

    limit = None if time_limit is None else Deadline.after(time_limit)
    found = _streamed(part, functions, seed, limit, lambda tried: keep(finding(tried)))
    return found and finding(found)


def _streamed(
    part: Part, functions: Functions, seed: int, limit: Deadline | None, tell: Callable[[Streamed], None]
) -> Streamed | None:
    """None if tables serve better: the game merges well, or it is small and lost, and so is worth a study."""
    rules = part.start.function
    assert isinstance(rules, Rules)
    plays, widest, most_shares = _size(part, functions, rules)
    tried, deadline = Streamed(0, None, True), limit or Deadline.after(SAMPLE_SECONDS)

    def try_more() -> Streamed:
        numbers = range(tried.plays, tried.plays + min(max(200, tried.plays), 50_000))
        some = partial(_some_plays, part, functions, rules, seed, numbers, deadline)
        found = _on_each_core(some, core_count())
        tell(more := Streamed(tried.plays + found.plays, found.loss, True))
        report(f"Trying random plays, with no loss in {more.plays:,}")
        return more

    # A few plays come first, since learning whether the game merges takes seconds.
    if plays > MAX_RUNS and not rules.unmerged and (tried := try_more()).loss:
        return tried
    may_merge = plays > NATIVE_PLAYS and widest < MAX_ROWS and not rules.unmerged
    if may_merge and _merges(part, functions, rules, plays):
        return None
    if plays <= MAX_RUNS or rules.unmerged:
        with suppress(_Ended):
            shares = max(1, min(core_count(), most_shares, plays // PLAYS_PER_SHARE))
            found = _on_each_core(partial(_every_play, part, functions, rules, plays), shares)
            return None if found.loss and plays <= PLAYS_PER_SHARE else found
    while not (tried.loss or deadline.passed) and (limit or tried.plays < SAMPLES):
        tried = try_more()
    return tried


def _size(part: Part, functions: Functions, rules: Rules) -> tuple[int, int, int]:
    """About how many plays there are, the most options of one pick, and the most shares to check in."""
    audit = functions.audit(part)

    def probe(number: int) -> _Referee:
        # Odd numbers draw evenly.
        (referee := _Referee(functions, audit)).sample(Then(rules), 0, 2 * number + 3)
        return referee

    probes = audit.run(lambda: supervised(rules, lambda: list(map(probe, range(PROBES)))))
    widest = max((size for each in probes for size in each.sizes), default=1)
    # One audit must hear all that opaque functions answer.
    shares = 1 if audit.opaque else probes[0].first_options
    return sum(prod(each.sizes) for each in probes) // PROBES, widest, shares


def _merges(part: Part, functions: Functions, rules: Rules, plays: int) -> bool:
    from synth.frontend.merging.estimate import merged_runs

    audit, movers = functions.audit(part), dict[str, Mover]()

    def choose(call: Any) -> tuple[int, ...]:
        if call.name not in movers:
            movers[call.name] = functions.mover(call.name, tuple(sorted(call.seen)), audit)
        situation = tuple(call.seen[column] for column in movers[call.name].columns)
        move = movers[call.name].cell(situation, call.options.index)
        return () if move is None else (call.options.index[move],)

    def runs() -> int:
        try:
            return merged_runs(rules, choose)
        except Obstacle as obstacle:
            return merged_runs(rules, choose, obstacle)

    with suppress(TooLarge):
        return audit.run(runs) < min(plays // 10, MAX_ROWS)
    return False


def _every_play(
    part: Part, functions: Functions, rules: Rules, plays: int, share: int, shares: int
) -> Streamed:
    audit, began = functions.audit(part), time.monotonic()
    audit.hears_all = shares == 1

    def tick(referee: Referee) -> None:
        if referee.runs * shares > 2 * MAX_RUNS and not rules.unmerged:
            raise _Ended
        if len(referee.counted) > MAX_COUNTED:
            for key in [key for key, tally in referee.counted.items() if tally]:
                del referee.counted[key]
        if share == 0 and referee.runs % 8192 == 0:
            done = min(0.99, sum(tally.plays for tally in referee.stack) * shares / plays)
            report(replaying(plays, done, time.monotonic() - began) if done else None, finished=done)

    def walk(start: Then, backwards: bool) -> Streamed:
        referee = _Referee(functions, audit, share=share, shares=shares, backwards=backwards, tick=tick)
        return referee.streamed(start)

    return audit.run(lambda: judged(rules, walk, lambda found: -1 if found.loss else found.plays))


def _some_plays(
    part: Part,
    functions: Functions,
    rules: Rules,
    seed: int,
    numbers: range,
    deadline: Deadline,
    share: int,
    shares: int,
) -> Streamed:
    audit = functions.audit(part)

    def sample() -> Streamed:
        referee, won = _Referee(functions, audit), 0
        for number in numbers[share::shares]:
            if deadline.passed:
                break
            if referee.sample(Then(rules), seed, number).loss:
                # The loss must not be the doing of an earlier play.
                if loss := _Referee(functions, audit).sample(Then(rules.fresh()), seed, number).loss:
                    return Streamed(won, loss)
                raise Unrepeatable("one play changes another")
            won += 1
        return Streamed(won, None)

    return audit.run(lambda: supervised(rules, sample))


def _on_each_core(function: Callable[[int, int], Streamed], shares: int) -> Streamed:
    plays = 0
    for found in _shares(function, shares):
        plays += found.plays
        if found.loss:
            return Streamed(plays, found.loss)
    return Streamed(plays, None)


def _shares(function: Callable[[int, int], Streamed], shares: int) -> Iterator[Streamed]:
    if shares < 2 or not can_fork():
        yield function(0, 1)
        return
    with Processes(shares, fork=True) as processes:
        tasks = [processes.submit(function, share, shares) for share in range(shares)]

        def tick() -> None:
            report(tasks[0].progress.stage, finished=tasks[0].progress.finished)

        yield from (task.result() for task in processes.as_completed(tick=tick))
