from synth.kernel.checker import *  # noqa: F403
