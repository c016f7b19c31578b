"""Numbers too long for Python to turn into text by default."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def all_digits() -> Iterator[None]:
    """Lifts the limit, which exact fractions can pass."""
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(limit)
