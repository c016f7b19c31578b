from synth.solvers.engine import PLAIN, Query  # noqa: F401
