"""The project's numeric targets, judged from the measurements."""

import math
from collections.abc import Sequence
from statistics import geometric_mean
from typing import NamedTuple

from results.benchmark import cases
from results.benchmark.cases import FIRST_RUNGS, PEERS, Case, Contest
from results.benchmark.figures import BASELINE, Figures, Timing


class Judgement(NamedTuple):
    reached: str
    result: str


UNMEASURED = Judgement("", "not measured")
TOO_SOON = "not shown: the peer was stopped too soon"


def judge(figures: Figures) -> dict[str, Judgement]:
    def within(seconds: float, *group: Case) -> Judgement:
        return _within(figures, seconds, group)

    def lead(contest: Contest, times: float, *programs: str) -> Judgement:
        return _lead(figures, contest, times, programs)

    mean, worst = _gains(figures)
    return {
        f"The first {FIRST_RUNGS} rungs 3 times as quick as the baseline, by the geometric mean": mean,
        "No rung over a quarter slower than the baseline": worst,
        f"All {len(cases.LADDER)} rungs decided, each in 30 s and 2 GB": _ladder(figures),
        "`hats` in at most 4 times PySAT's time": _lag(figures, [cases.HATS], 4),
        "`mysterium` in at most 6 times PySAT's time": _lag(figures, [cases.MYSTERIUM], 6),
        "Fitch Cheney's 27 cards in at most twice PySAT's time": _lag(figures, [cases.CHENEY], 2),
        "Every case in at most 10 times PySAT's time": _lag(figures, cases.EVERYTHING, 10),
        "`mulligan` twice as quick as the baseline": lead(cases.MULLIGAN, 2, BASELINE),
        "`hard` twice as quick as the baseline": lead(cases.HARD, 2, BASELINE),
        "`mulligan` 40 times as quick as clingo and PySAT": lead(cases.MULLIGAN, 40, "clingo", "PySAT"),
        **{
            f"`{case.name}`: at least {case.lead} times as quick as every peer": lead(case, case.lead, *PEERS)
            for case in (cases.HARD, cases.STANDARD, cases.THIRTEEN)
        },
        "100 random decks with three tiers, none unknown at 15 s each": within(math.inf, cases.RANDOM_DECKS),
        "The sweep of 146 decks, none unknown, in 40 s": within(40, cases.SWEEP),
        "Memory grows no faster than the game, at ten times its size": _growth(figures),
        "`distances` with 6 bits and 4 words under 1 GB": _memory(figures, cases.DISTANCES),
        "`--simple` on 4+4 always in 5 s, with a Master of 8 rules and 50 lines in all": _simple(figures),
        "Cheney's method on 52 cards no slower than a user's loop over the rules": _beside_loop(figures),
        "Cheney's method on 52 cards under 1 GB": _memory(figures, [cases.CHENEY_METHOD]),
        "A late wrong row and a rare loss are found": within(math.inf, cases.LATE_ROW, cases.RARE_LOSS),
        "Halving passes for a million numbers": within(math.inf, cases.HALVING[-1]),
        "Exclusive or on 64 coins has no loss, within a minute": within(60, cases.XOR),
        "Each deck, casino game and small rules game in 5 s": within(
            5, *cases.DECKS, *cases.CASINO, *cases.RULES
        ),
        "Each bundled analysis in 5 s": within(5, *cases.ANALYSES),
        "Each refusal in 5 s, under a 2 GB cap": within(5, *cases.REFUSALS),
        "Ctrl-C ends a search in 1 s": within(1, cases.INTERRUPT),
    }


def _judged(reached: str, met: bool) -> Judgement:
    return Judgement(reached, "met" if met else "**missed**")


def _timings(
    figures: Figures, group: Sequence[Case], program: str = "synth"
) -> dict[str, Timing] | Judgement:
    """synth's timings, or the judgement that a gap in them forces."""
    found = {case.name: timing for case in group if (timing := figures.timing(case.name, program))}
    for name, timing in found.items():
        if not timing.answered:
            return _judged(f"`{name}`: {', '.join(timing.outcomes)}", False)
    return found if len(found) == len(group) else UNMEASURED


def _within(figures: Figures, seconds: float, group: Sequence[Case]) -> Judgement:
    found = _timings(figures, group)
    if isinstance(found, Judgement):
        return found
    name, worst = max(found.items(), key=lambda item: item[1].seconds)
    reached = f"{worst.seconds:.2f} s" + f" at most (`{name}`)" * (len(group) > 1)
    return _judged(reached, worst.seconds <= seconds)


def _memory(figures: Figures, group: Sequence[Case]) -> Judgement:
    peaks = [timing.megabytes for case in group if (timing := figures.timing(case.name))]
    return _judged(f"{max(peaks):,.0f} MB", max(peaks) < 1000) if peaks else UNMEASURED


def _lead(figures: Figures, contest: Contest, times: float, programs: tuple[str, ...]) -> Judgement:
    found, ratio = _timings(figures, [contest]), figures.ratio(contest.name, programs)
    if isinstance(found, Judgement):
        return found
    if ratio is None:
        return UNMEASURED
    if ratio.is_bound and ratio.times < times:
        return Judgement(str(ratio), TOO_SOON)
    return _judged(str(ratio), ratio.times >= times)


def _gains(figures: Figures) -> tuple[Judgement, Judgement]:
    """An undecided rung counts as its whole time limit, on either side."""

    def seconds(timing: Timing) -> float:
        return timing.seconds if timing.answered else cases.RUNG.seconds

    gains = {
        rung.name: seconds(theirs) / seconds(figures.cases[rung.name]["synth"])
        for rung in cases.LADDER
        if (theirs := figures.timing(rung.name, BASELINE))
    }
    if len(gains) < len(cases.LADDER):
        return UNMEASURED, UNMEASURED
    mean, worst = geometric_mean([*gains.values()][:FIRST_RUNGS]), min(gains, key=gains.__getitem__)
    return (
        _judged(f"{mean:.2f}×, and {geometric_mean(gains.values()):.2f}× over all", mean >= 3),
        _judged(f"{gains[worst]:.2f}× as quick at least (`{worst}`)", gains[worst] * 1.25 >= 1),
    )


def _ladder(figures: Figures) -> Judgement:
    found = [timing for rung in cases.LADDER if (timing := figures.timing(rung.name))]
    decided = sum(timing.answered for timing in found)
    reached = f"{decided} of {len(found)} decided"
    if len(found) < len(cases.LADDER):
        return UNMEASURED._replace(reached=reached)
    return _judged(reached, decided == len(found))


def _lag(figures: Figures, group: Sequence[Case], most: float) -> Judgement:
    raced = [case for case in group if "PySAT" in getattr(case, "peers", ())]
    if isinstance(found := _timings(figures, raced), Judgement):
        return found
    ratios = {name: ratio for name in found if (ratio := figures.ratio(name, ("PySAT",)))}
    if not ratios:
        return UNMEASURED
    name, ratio = min(ratios.items(), key=lambda item: item[1].times)
    reached = f"{'< ' * ratio.is_bound}{1 / ratio.times:.2f} times{' †' * ratio.mixes_runs}"
    if len(group) > 1:
        over = sum(each.times * most < 1 for each in ratios.values())
        reached += f" at most (`{name}`); {over} of {len(ratios)} are over"
    if ratio.is_bound and ratio.times * most < 1:
        return Judgement(reached, TOO_SOON)
    return _judged(reached, ratio.times * most >= 1)


def _growth(figures: Figures) -> Judgement:
    memory, time = [], []
    for pair, program in cases.TENFOLD:
        if isinstance(found := _timings(figures, pair, program), Judgement):
            return found
        small, large = found.values()
        memory.append(large.megabytes / small.megabytes)
        time.append(large.seconds / small.seconds)
    return _judged(f"memory {max(memory):.1f}× and time {max(time):.1f}× at most", max(memory) <= 10)


def _simple(figures: Figures) -> Judgement:
    samples = []
    for program in ("synth", "explain"):
        if isinstance(found := _timings(figures, [cases.RENAMED], program), Judgement):
            return found
        samples.append(found[cases.RENAMED.name].samples)
    seconds = max(sample.seconds for sample in samples[0])
    rules, lines = (max((it.facts or {})[key] for it in samples[1]) for key in ("master_card", "lines"))
    reached = f"{seconds:.2f} s, {rules} rules and {lines} lines at most"
    return _judged(reached, seconds <= 5 and rules <= 8 and lines <= 50)


def _beside_loop(figures: Figures) -> Judgement:
    if isinstance(found := _timings(figures, [cases.CHENEY_METHOD, cases.PLAIN_LOOP]), Judgement):
        return found
    ours, loop = (timing.seconds for timing in found.values())
    return _judged(f"{ours:.1f} s against {loop:.1f} s", ours <= loop)
