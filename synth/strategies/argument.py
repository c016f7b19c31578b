from synth.prose.argument import *  # noqa: F403
