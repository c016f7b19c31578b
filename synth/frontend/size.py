"""How large a game is, judged from seeded random plays, and so whether it is worth merging.

Knuth's estimate of a tree's size is the product of the branches along a random path.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from math import log10, prod
from random import Random
from typing import Any, NamedTuple, TypeAlias

from synth.frontend.plays import Runner
from synth.frontend.rules import Rules
from synth.frontend.supervision import supervised
from synth.kernel.calls import Call, Then
from synth.kernel.errors import InputError, TooLarge
from synth.kernel.games.rules.graph import LOSS, WIN, Explored
from synth.kernel.referee import Play, Step

MAX_RUNS, MAX_STATES = 100_000_000, 5_000_000
PROBES, LONG_PLAY, FEW_PLAYS = 15, 500, 2_000_000
ADVICE = "Try smaller parameters, carry less from turn to turn, or decide a large move item by item."

# The options of a decision that are to be followed, by index.
Branches: TypeAlias = Callable[[Call], Sequence[int]]


class Sample(NamedTuple):
    """A random play, and the number of plays that it suggests. It was `cut_short` if it was very long.

    `widest` is the most runs that it suggests between one `game.then` and the next.
    """

    play: Play
    plays: int
    cut_short: bool
    widest: int


def samples(start: Then, count: int, choose: Branches | None = None) -> list[Sample]:
    runner, random, found = Runner(start), Random(0), list[Sample]()
    made: dict[object, int] = {}
    widths: dict[int, int] = {}
    length = 0

    def pick(call: Call) -> int | None:
        nonlocal length
        branches = choose(call) if choose and call.kind == "decide" else range(len(call.options.cells))
        if (length := length + 1) > LONG_PLAY or not branches:
            return None
        situation = (call.name, frozenset(call.seen.items())) if call.kind == "decide" else length
        if made.get(situation) not in branches:
            made[situation] = random.choice(branches)
            widths[runner.host.segments] = widths.get(runner.host.segments, 1) * len(branches)
        return made[situation]

    for _ in range(count):
        made, widths, length = {}, {}, 0
        # The first call may have many options, which are listed only once.
        first = [step.call for step in found[0].play[:1] if step.call.kind != "decide"] if found else []
        ending = runner.play(pick, [Step(call, pick(call) or 0) for call in first])
        widest = max(widths.values(), default=1)
        found.append(Sample(ending.play, prod(widths.values()), length > LONG_PLAY, widest))
    return found


class Size:
    """`plays` is right on average."""

    def __init__(self, rules: Rules, choose: Branches | None = None) -> None:
        found = supervised(rules, lambda: samples(Then(rules), PROBES, choose))
        self.plays = sum(each.plays for each in found) // PROBES
        self.widest = sum(each.widest for each in found) // PROBES
        # A play that is cut short may be going round in a circle, which only its states can show.
        self.long = any(each.cut_short for each in found)
        first = [step.call for step in found[0].play[:1] if step.call.kind != "decide"]
        self.first_options = sum(len(call.options.cells) for call in first)


def plays_below(explored: Explored, ends: tuple[int, int] = (1, 1)) -> list[int]:
    """For each node, the plays under it, where a loss and a win count as their `ends`."""
    plays = list(ends)
    # Many nodes share their tuple of children.
    below = cache(lambda children: sum(map(plays.__getitem__, children or (LOSS,))))
    for node in explored.graph.nodes[WIN + 1 :]:
        plays.append(below(node.children))
    return plays


def try_odd_settings(rules: Rules, settings: Mapping[str, Any]) -> None:
    """A value of another type than its default may be meant. If the rules then fail, it is the suspect."""
    for name, parameter in inspect.signature(rules.func).parameters.items():
        if name in settings and type(parameter.default) is int and type(settings[name]) is not int:
            try:
                Size(rules)
            except InputError as error:
                value = f"{settings[name]!r:.60}"
                raise InputError(
                    f"--set {name}: {value} is no whole number, unlike its default.\n{error}"
                ) from None


def smaller_settings(rules: Rules) -> list[dict[str, int]]:
    """Values of whole-number parameters at which the game has few plays: one alone if it can be, or all."""
    numbers = {name: value for name, value in rules.keywords.items() if type(value) is int and value > 2}

    def largest(*names: str) -> dict[str, int]:
        found, size = {}, 2
        while size < max(numbers[name] for name in names):
            settings = {name: min(size, numbers[name]) for name in names}
            try:
                if Size(Rules(rules.func, **rules.keywords | settings)).plays > FEW_PLAYS:
                    break
                found = settings
            except TooLarge:
                break
            # The rules may not allow so small a value.
            except InputError:
                pass
            size += 1 + size // 8
        return found

    alone = [settings for name in numbers if (settings := largest(name))]
    return [together] if not alone and len(numbers) > 1 and (together := largest(*numbers)) else alone


def require_room(runs: int, states: int, obstacle: str, estimated: str = "") -> None:
    """An estimate, which is "some" or "at least" so many, must be well past a limit."""
    advice = f"Equal states could not be merged: {obstacle}." if obstacle else ADVICE
    for size, limit, margin, unit in ((runs, MAX_RUNS, 2, "runs"), (states, MAX_STATES, 1.5, "states")):
        if not estimated and size > limit:
            raise TooLarge(f"The game is too large: it passes the limit of {limit:,} {unit}. {advice}")
        if size > margin * limit:
            many = f"{round(size, 2 - len(str(size))):,}" if size < 10**12 else f"10^{int(log10(size) + 0.5)}"
            raise TooLarge(
                f"The game is too large: it would take {estimated} {many} {unit}, "
                f"and the limit is {limit:,}. {advice}"
            )
