"""The project's numeric targets, judged from the measurements."""

from collections.abc import Sequence
from typing import NamedTuple

from results.benchmark import cases
from results.benchmark.cases import PEERS, Command, Contest
from results.benchmark.figures import Figures, Timing

# "About" allows this much over.
ABOUT = 1.2


class Judgement(NamedTuple):
    reached: str
    result: str


UNMEASURED = Judgement("", "not measured")


def judge(figures: Figures) -> dict[str, Judgement]:
    def within(seconds: float, *group: Contest | Command) -> Judgement:
        return _within(figures, seconds, group)

    headline = cases.MULLIGAN, cases.STANDARD, cases.HARD
    return {
        **{
            f"`mulligan`: at least {cases.MULLIGAN.lead} times faster than {peer}": _lead(
                figures, cases.MULLIGAN, (peer,)
            )
            for peer in ("clingo", "PySAT")
        },
        **{
            f"`{case.name}`: at least {case.lead} times faster than the best peer": _lead(
                figures, case, PEERS
            )
            for case in (cases.STANDARD, cases.HARD, cases.THIRTEEN)
        },
        f"`mulligan` in about 1 s (up to {ABOUT:g})": within(ABOUT, cases.MULLIGAN),
        "`standard-52` in 3 s": within(3, cases.STANDARD),
        "`hard` in 20 s": within(20, cases.HARD),
        "Each of those three under 1 GB": _memory(figures, 1024, headline),
        "Each impossible deck in 10 s": within(10, *cases.IMPOSSIBLE),
        "Each casino game in 10 s": within(10, *cases.CASINO),
        "Each rules game but the hard ones in 20 s": within(20, *cases.RULES),
        "Ten copies of a deck cost no more than the tables' own growth": _growth(figures),
        "The sweep of 146 decks, none unknown, in 5 minutes": within(300, cases.SWEEP),
        "`design` finds a deck of at most 6 cards in 2 minutes": within(120, cases.DESIGN),
        f"`diff mulligan` in about 3 s (up to {3 * ABOUT:g})": within(3 * ABOUT, cases.DIFF),
        "Each bundled analysis in 5 s": within(5, *cases.ANALYSES),
        "`--help` in 0.3 s": within(0.3, cases.HELP),
        "Each refusal in 1 s, under a 2 GB cap": within(1, *cases.REFUSALS),
        "Ctrl-C ends a search in 1 s": within(1, cases.INTERRUPT),
    }


def _judged(reached: str, met: bool) -> Judgement:
    return Judgement(reached, "met" if met else "**missed**")


def _timings(figures: Figures, group: Sequence[Contest | Command]) -> dict[str, Timing] | Judgement:
    """synth's timings, or the judgement that a gap in them forces."""
    found = {case.name: timing for case in group if (timing := figures.timing(case.name))}
    for name, timing in found.items():
        if not timing.answered:
            return _judged(f"`{name}`: {', '.join(timing.outcomes)}", False)
    return found if len(found) == len(group) else UNMEASURED


def _within(figures: Figures, seconds: float, group: Sequence[Contest | Command]) -> Judgement:
    found = _timings(figures, group)
    if isinstance(found, Judgement):
        return found
    name, worst = max(found.items(), key=lambda item: item[1].seconds)
    reached = f"{worst.seconds:.2f} s" + f" at most (`{name}`)" * (len(group) > 1)
    slowest = max(timing.slowest for timing in found.values())
    if worst.seconds <= seconds < slowest:
        reached += f"; one sample took {slowest:.2f} s"
    return _judged(reached, worst.seconds <= seconds)


def _memory(figures: Figures, megabytes: int, group: Sequence[Contest]) -> Judgement:
    found = _timings(figures, group)
    if isinstance(found, Judgement):
        return found
    peak = max(timing.megabytes for timing in found.values())
    return _judged(f"{peak:,.0f} MB at most", peak < megabytes)


def _lead(figures: Figures, contest: Contest, peers: tuple[str, ...]) -> Judgement:
    found, ratio = _timings(figures, [contest]), figures.ratio(contest.name, peers)
    if isinstance(found, Judgement):
        return found
    if ratio is None:
        return UNMEASURED
    if ratio.is_bound and ratio.times < contest.lead:
        return Judgement(str(ratio), "not shown: the peer was stopped too soon")
    return _judged(str(ratio), ratio.times >= contest.lead)


def _growth(figures: Figures) -> Judgement:
    found = _timings(figures, [cases.COPIES[0], cases.COPIES[-1]])
    if isinstance(found, Judgement):
        return found
    one, ten = found.values()
    if not (one.rows and ten.rows):
        return _judged("no tables", False)
    time, memory, rows = ten.seconds / one.seconds, ten.megabytes / one.megabytes, ten.rows / one.rows
    return _judged(f"time {time:.1f}×, memory {memory:.1f}×, rows {rows:.1f}×", max(time, memory) <= rows)
