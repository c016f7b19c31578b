"""State that the rules keep from one run to the next: noticing it, and playing without it.

While all that the rules can reach stays as it was, no play can affect another. Once a place has changed, it
is a cache or a leak. To tell which, the game is walked again, and each play starts with every place put back.
"""

import marshal
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate, chain
from operator import is_
from typing import Any

from synth.frontend.reach import Place, Reach
from synth.kernel.calls import Then
from synth.kernel.then import spelling_of

# How many items may be compared after each run, and how many more in all.
ITEMS_PER_RUN, SPARE_ITEMS = 200, 30_000_000
# Emptying a plain cache before each run could undo a long recursion. This many entries may be given up for
# each run, and this many more in all.
ENTRIES_PER_RUN, SPARE_ENTRIES = 10, 200_000
_END = (object(),)


class Watch:
    """It is `partial` if some of the data was too large to compare after each run."""

    def __init__(self, reach: Reach) -> None:
        self.reach, self.places = reach, reach.places
        self.changed: dict[object, Place] = {}
        self.partial, self._credit, self._entries = False, SPARE_ITEMS, SPARE_ENTRIES
        # The changed caches of functools that hold only plain values.
        self._plain: set[object] = set()
        self._wrappers: dict[Hashable, Callable[..., object]] = {}
        self._notice()

    def look(self) -> bool:
        """Whether nothing has changed."""
        same = self._small()
        if self._large_cost:
            self._credit += ITEMS_PER_RUN
            if self._large_cost > self._credit:
                self.partial = True
            else:
                self._credit -= self._large_cost
                same = same and self._large()
        if not same:
            self._notice()
        return not self.changed

    def kept(self) -> list[str]:
        """The names of the places that have changed."""
        self._notice()
        self._plain = {key for key, it in self.changed.items() if it.is_plain and it.is_plain()}
        return sorted({place.name for place in self.changed.values()})

    def stuck(self) -> list[str]:
        """The names of the changed places that cannot be put back."""
        return sorted({place.name for place in self.changed.values() if not place.write})

    def forget(self, entry: dict[object, Place] | None = None) -> None:
        """Puts back what has changed: as it was at first, or as it is in `entry`."""
        self.look()
        places = self.changed | (entry or {})
        self._entries += ENTRIES_PER_RUN
        for key in self._plain:
            if (size := places[key].size()) > self._entries:
                del places[key]
            else:
                self._entries -= size
        _write(places.values())

    def put_back(self) -> None:
        self._notice()
        _write(self.changed.values())

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Afterwards, all but the plain caches is again as it is now."""
        self.kept()
        now = self._stored()[0]
        try:
            yield
        finally:
            self.forget(now)

    def warm(self, start: Then) -> Then:
        """The same game, with a look before each run."""
        if not self.places:
            return start

        def run(game: object, *args: object) -> object:
            self.look()
            outcome = start.function(game, *args)
            return self.warm(outcome) if type(outcome) is Then else outcome

        return self._wrapped(start.function, run, start.args)

    def cold(self, start: Then, entry: dict[object, Place] | None = None, key: Hashable = None) -> Then:
        """The game in which no play knows of another. What a play has stored goes on through `game.then`."""

        def run(game: object, *args: object) -> object:
            self.forget(entry)
            outcome = start.function(game, *args)
            return self.cold(outcome, *self._stored()) if type(outcome) is Then else outcome

        return self._wrapped((start.function, key), run, start.args)

    def _stored(self) -> tuple[dict[object, Place], Hashable]:
        """The changed places as they are, and a key that is equal only for equal contents."""
        self.look()
        stored = {
            key: it._replace(saved=it.read())
            for key, it in self.changed.items()
            if it.write and key not in self._plain
        }
        contents, key = tuple(it.saved for it in stored.values()), object()
        if not any(it.is_plain for it in stored.values()):
            with suppress(ValueError):
                key = marshal.dumps(contents, 2)
        inner = {} if spelling_of(contents) else Reach(contents, self.reach.package).places
        return inner | stored, key

    def _wrapped(self, key: Hashable, run: Callable[..., object], args: tuple[Any, ...]) -> Then:
        """`game.then` knows a state by its function, so there is one wrapper for each."""
        vars(run)["lasting"] = self.reach.functions
        return Then(self._wrappers.setdefault(key, run), args)

    def _notice(self) -> None:
        """A place that has changed once is no longer watched. The cheapest of the rest are read every run."""
        for key, place in self.places.items():
            if key not in self.changed and place.differs():
                self.changed[key] = place
        watched = [it for key, it in self.places.items() if key not in self.changed]
        watched.sort(key=lambda place: place.cost)
        small = sum(total <= ITEMS_PER_RUN for total in accumulate(place.cost for place in watched))
        self._small, self._large = _comparison(watched[:small]), _comparison(watched[small:])
        self._large_cost = sum(place.cost for place in watched[small:])


def _write(places: Iterable[Place]) -> None:
    for place in places:
        if place.write and place.differs():
            with suppress(Exception):
                place.write(place.saved)


def _comparison(places: list[Place]) -> Callable[[], bool]:
    """Says whether the places are as they are now."""
    others = [place for place in places if not place.views]
    # The end of each view is marked, or an item could pass from one to the next unseen.
    views = [view for place in places for each in place.views for view in (each, _END)]
    items, joined = list(chain.from_iterable(views)), chain.from_iterable

    def same() -> bool:
        return all(map(is_, joined(views), items)) and not (others and any(map(Place.differs, others)))

    return same
