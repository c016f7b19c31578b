from synth.cli.searching import search_command

command = search_command(
    "impossible",
    "Prove that no strategy exists, or else find one.\n\nExit 0: impossible. 1: a strategy. 3: unknown.",
)
