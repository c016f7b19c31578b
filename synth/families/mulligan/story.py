from synth.prose.mulligan.story import *  # noqa: F403
