"""The untrusted half of each family of games. A family is the subpackage that its parts name."""

from importlib import import_module
from typing import TYPE_CHECKING

from synth.kernel.game import Part

if TYPE_CHECKING:
    from synth.families.plan import Plan


def plan_of(part: Part) -> "Plan":
    plan: Plan = import_module(f"{__name__}.{part.family}.plan").plan_of(part)
    return plan
