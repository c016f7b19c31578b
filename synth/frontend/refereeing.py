"""Refereeing on every core. Each process tries a share of the adversary's first options."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice
from typing import Any

from synth.kernel.referee import Referee, Replay
from synth.runtime.spreading import in_shares


class SharingReferee(Referee):
    """With more than one share, the rules' first call must be the adversary's, with an option for each."""

    def __init__(self, *args: Any, share: int = 0, shares: int = 1, **named: Any) -> None:
        super().__init__(*args, **named)
        self.share, self.shares, self.is_split = share, shares, False

    def picks(self, options: Any, ordered: bool) -> tuple[object, Iterable[Any], int]:
        first, values, size = super().picks(options, ordered)
        if not self.is_split:
            self.is_split = True
            # A share has the same options in either direction.
            start = (size - 1 - self.share) % self.shares if self.backwards and size else self.share
            return first, islice(values, start, None, self.shares), -((start - size) // self.shares)
        return first, values, size


def replay_in_shares(replay: Callable[[int, int], Replay], most: int) -> Replay:
    first, *others = in_shares(replay, most)
    # Which loss is told must not depend on the number of cores.
    if others and any(each.lost for each in (first, *others)):
        return replay(0, 1)
    for name, table in (item for each in others for item in each.used.items()):
        first.used.setdefault(name, table).rows.update(table.rows)
    return replace(first, plays=first.plays + sum(each.plays for each in others))
