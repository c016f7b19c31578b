from synth.formats.cnf import *  # noqa: F403
