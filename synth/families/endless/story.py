from synth.prose.endless.story import *  # noqa: F403
