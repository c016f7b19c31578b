"""The untrusted half of each family of games. `family.py` says what a family must provide."""

from importlib import import_module


def plan_of(part: object) -> object:
    return import_module(f"{__name__}.family").family_of(part)
