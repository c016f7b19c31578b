"""The moment by which work must end."""

import time
from math import inf
from typing import NamedTuple

from synth.kernel.errors import InputError


class Deadline(NamedTuple):
    """It holds in every process of one machine. The default never comes."""

    at: float = inf

    @classmethod
    def after(cls, seconds: float | None) -> "Deadline":
        return cls() if seconds is None else cls(time.monotonic() + seconds)

    @property
    def left(self) -> float:
        return max(0.0, self.at - time.monotonic())

    @property
    def passed(self) -> bool:
        return not self.left

    def within(self, seconds: float) -> "Deadline":
        return Deadline(min(self.at, time.monotonic() + seconds))


NEVER = Deadline()


def check_time_limit(time_limit: float | None) -> None:
    if time_limit is not None and not time_limit > 0:
        raise InputError(f"--time-limit must be a positive number of seconds, not {time_limit:g}.")
