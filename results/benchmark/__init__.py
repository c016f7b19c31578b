"""Times synth beside what a capable user would write instead. Run `python -m results.benchmark`."""
