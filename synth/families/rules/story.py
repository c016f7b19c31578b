from synth.prose.rules.story import *  # noqa: F403
