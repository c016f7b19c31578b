"""Keeping Python's garbage collector out of the way."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """For work that makes millions of lasting objects, which each collection would look through."""
    before, made = gc.get_threshold(), gc.get_count()[0]
    gc.set_threshold(5_000_000)
    try:
        yield
    finally:
        if gc.get_count()[0] - made > 50_000:
            # They pass to the oldest generation unread.
            gc.freeze()
            gc.unfreeze()
        gc.set_threshold(*before)
