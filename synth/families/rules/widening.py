"""From the game with columns ignored, back to the game itself."""

from synth.kernel.game import Goal
from synth.kernel.games.rules.explore import Explored
from synth.kernel.games.rules.restriction import kept_columns, project
from synth.kernel.referee import Policy


def widened(policy: Policy, explored: Explored, goal: Goal) -> Policy:
    """A policy for `restricted(explored, goal)`, as one for the game itself."""
    kept = kept_columns(explored, goal)
    return (lambda table, situation: policy(table, project(kept, table, situation))) if kept else policy
