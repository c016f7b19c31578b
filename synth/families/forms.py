from synth.prose.forms import *  # noqa: F403
