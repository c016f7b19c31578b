from synth.prose.story import *  # noqa: F403
