from synth.kernel.certificate import *  # noqa: F403
