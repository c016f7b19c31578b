from typing import Annotated

from typer import Option

from synth.cli import options, shell


def command(
    game: options.GameName,
    tables: options.Tables,
    settings: options.Settings = None,
    markdown: Annotated[bool, Option("--markdown", help="Print the tables as Markdown.")] = False,
) -> int:
    """Print a strategy's tables, with rows merged under wildcards."""
    from synth.files.specs import parse_settings
    from synth.games.loader import load_game
    from synth.games.strategies import load_strategy
    from synth.views.show import show_lines

    loaded = load_game(game, parse_settings(settings or ()))
    shell.say(*show_lines(loaded, load_strategy(loaded, tables), markdown))
    return 0
