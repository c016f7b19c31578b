"""A design's report, laid out for a terminal."""

from collections.abc import Sequence

from synth.prose import studies as prose
from synth.render.analyses import plain_lines
from synth.studies.design.layout import GROUP_INDEX, INDEX
from synth.studies.findings import DesignResult
from synth.studies.instances import SPEC


def report(design: DesignResult) -> list[str]:
    return plain_lines(prose.report(design))


def next_steps(design: DesignResult, game: str, settings: Sequence[str]) -> list[str]:
    return prose.design_steps(
        design, game, settings, INDEX if design.searched == "partitions" else GROUP_INDEX, SPEC
    )
