"""A diff on one screen."""

from synth.prose.diff import count_rows, findings, outcome_rows, relabelling_lines, side_lines
from synth.render.layout import aligned
from synth.strategies.comparison import Diff


def diff_lines(diff: Diff) -> list[str]:
    outcomes = outcome_rows(diff)
    return [
        *findings(diff),
        *side_lines(diff),
        "",
        *aligned(count_rows(diff), right_from=1),
        *(["", *aligned(outcomes)] if outcomes else []),
        *relabelling_lines(diff),
    ]
