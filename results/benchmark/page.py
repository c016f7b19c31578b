"""Writes the figures as a Markdown page."""

import json
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from results.benchmark.cases import EVERYTHING, GROUPS, LADDER, PEERS, Case
from results.benchmark.figures import BASELINE, PHASES, VERDICTS, Figures, Timing
from results.benchmark.targets import judge

METHOD = Path(__file__).with_name("method.md")
Row = dict[str, str]


def page(figures: Figures) -> str:
    opening, method = METHOD.read_text(encoding="utf-8").split("\n## ", 1)
    sections = [opening, targets(figures), _quicker_peers(figures), _shares(figures)]
    for title, group in GROUPS.items():
        sections.append(_table(title, [row(figures, case) for case in group if case.name in figures.cases]))
    return "\n".join(filter(None, [*sections, f"## {method}", _machines(figures)]))


def targets(figures: Figures) -> str:
    rows = [
        {"Target, on two cores and with checking": target, "Reached": reached, "Result": result}
        for target, (reached, result) in judge(figures).items()
    ]
    return _table("Targets", rows)


def row(figures: Figures, case: Case) -> Row:
    timings = figures.cases[case.name]
    timing, sequel = timings["synth"], getattr(case, "sequel", "")
    facts = {key: value for each in timings.values() for key, value in _facts(each).items()}
    return {
        "Case": f"`{case.name}`",
        "Verdict": ", ".join(outcome for outcome in timing.outcomes if outcome in VERDICTS),
        "Engine": (timing.middle.engine or "") if case in LADDER else "",
        "synth": _ours(timing),
        "Phases": " + ".join(f"{seconds:.2f}" for seconds in timing.middle.phases or ()),
        f"then `{sequel}`": _ours(timings[sequel]) if sequel in timings else "",
        "Baseline": _theirs(figures, case.name, BASELINE),
        **{peer: _theirs(figures, case.name, peer) for peer in PEERS},
        "Answer": json.dumps(facts)[1:-1].translate(str.maketrans("{}", "()", '"')),
    }


def _facts(timing: Timing) -> dict[str, object]:
    """Of several samples, the one with the longest explanation."""
    return max((each.facts or {} for each in timing.samples), key=lambda it: it.get("lines", 0), default={})


def _quicker_peers(figures: Figures) -> str:
    rows = []
    for peer in PEERS:
        both = [
            (figures.cases[case.name]["synth"], theirs)
            for case in EVERYTHING
            if (theirs := figures.timing(case.name, peer)) and theirs.samples
        ]
        won = sum(it.answered and (it.seconds < ours.seconds or not ours.answered) for ours, it in both)
        if both:
            rows.append({"Peer": peer, "Quicker on": f"{won} of {len(both)} cases"})
    return _table("Where a peer is quicker", rows)


def _shares(figures: Figures) -> str:
    rows = []
    for title, group in GROUPS.items():
        splits = [it.middle.phases for case in group if (it := figures.timing(case.name))]
        if shares := [[seconds / sum(split) for seconds in split] for split in splits if split]:
            means = (f"{mean(column):.0%}" for column in zip(*shares, strict=True))
            rows.append({"Mean share of a case": title, **dict(zip(PHASES, means, strict=True))})
    return _table("Where the time goes", rows)


def _ours(timing: Timing) -> str:
    trouble = "" if timing.answered else f", **{', '.join(timing.outcomes)}**"
    return f"{timing.seconds:.2f} s, {timing.megabytes:,.0f} MB{trouble}"


def _theirs(figures: Figures, name: str, program: str) -> str:
    if (timing := figures.timing(name, program)) is None:
        return ""
    if not timing.samples:
        return "not run"
    if not timing.answered and not timing.is_bound:
        return _ours(timing)
    time = f"> {timing.seconds:.1f} s" if timing.is_bound else f"{timing.seconds:.2f} s"
    memory = "out of memory" if "memory" in timing.outcomes else f"{timing.megabytes:,.0f} MB"
    ratio = figures.ratio(name, (program,))
    return f"{time}, {memory}" + (f", **{ratio}**" if ratio else "")


def _machines(figures: Figures) -> str:
    rows = [
        {
            "Begun (UTC)": name,
            "Hardware": f"{run.cores} cores of {run.processor}, {run.gigabytes} GB",
            "Load average before": f"{run.load}",
            "Versions": ", ".join(f"{library} {number}" for library, number in run.versions.items()),
        }
        for name, run in figures.runs.items()
    ]
    return _table("Runs", rows)


def _table(title: str, rows: Sequence[Row]) -> str:
    """Columns that are empty in every row are left out."""
    if not rows:
        return ""
    header = [column for column in rows[0] if any(each[column] for each in rows)]
    lines = [header, ["---"] * len(header), *([each[column] for column in header] for each in rows)]
    return f"## {title}\n\n" + "".join(f"| {' | '.join(cells)} |\n" for cells in lines)
