from synth.prose.casino.story import *  # noqa: F403
