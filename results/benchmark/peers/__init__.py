"""The programs that synth is timed against. They import nothing of synth.

Each is run as `python -m results.benchmark.peers.NAME FILE [KEY=VALUE ...]`, and prints its solver's verdict.
"""
