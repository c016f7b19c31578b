import signal
import sys

import pytest

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def recursion_limit():
    """Some searches raise it, since the product gives each a process of its own."""
    before = sys.getrecursionlimit()
    yield
    sys.setrecursionlimit(before)


@pytest.fixture
def in_process(monkeypatch):
    """The API may start a process for the sake of the hash seed, and a test's patches would not reach it."""
    monkeypatch.setattr("synth.frontend.hash_order.hashing_modules", lambda sources: None)
    # A thread that another test has left would have workers spawned, and not forked.
    monkeypatch.setattr("threading.active_count", lambda: 1)
