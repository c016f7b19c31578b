from synth.solvers.engine import Answer, GaveUp, ProofLost, Refuted, Solved  # noqa: F401
