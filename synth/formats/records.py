"""What the records of all commands share."""

from enum import StrEnum


class Verdict(StrEnum):
    STRATEGY = "strategy"
    IMPOSSIBLE = "impossible"
    UNKNOWN = "unknown"


class Displayed:
    def _repr_html_(self) -> str:
        # The one import that points away from the kernel. It runs only in a notebook.
        from synth.render.notebook import html

        return html(self)
