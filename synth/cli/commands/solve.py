from synth.cli.searching import search_command

command = search_command(
    "strategy",
    "Find tables that always win, or prove that none exist.\n\n"
    "Exit 0: a strategy. 1: impossible. 3: unknown.",
)
