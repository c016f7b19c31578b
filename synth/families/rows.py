from synth.families.rules.decoding import arising  # noqa: F401
