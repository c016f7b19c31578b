"""Finding evidence: the race between solvers, under one deadline."""
