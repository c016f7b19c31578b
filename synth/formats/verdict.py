"""The three answers that a game can get."""

from enum import StrEnum


class Verdict(StrEnum):
    STRATEGY = "strategy"
    IMPOSSIBLE = "impossible"
    UNKNOWN = "unknown"
