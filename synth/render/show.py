"""A strategy's tables, made as short as they can be read."""

from synth.formats.privacy import without_paths
from synth.kernel.game import Game
from synth.kernel.tables import Strategy
from synth.prose.pages import finding, tables_in_words
from synth.prose.story import story_of
from synth.render.document import as_markdown, as_text
from synth.strategies.minimisation import merged
from synth.strategies.standing import Standing, judge, schemas_in


def compact(standing: Standing) -> Strategy:
    """Tables that fail stay as written, since a wildcard could paper over one of their gaps."""
    # Moves that are worked out from the tables, and not looked up, allow no wildcards.
    if not standing.wins or story_of(standing.part).strategy_in_words(standing.written):
        return standing.written
    tables = dict(standing.written)
    for name in standing.written:
        short = merged(standing.arising[name])
        if len(short.rows) <= len(tables[name].rows):
            tables[name] = short
    return tables


def show_lines(game: Game, strategy: Strategy, markdown: bool = False) -> list[str]:
    standings = [judge(part, strategy, schemas_in(part, strategy)) for part in game.parts]
    shown = [(standing, compact(standing)) for standing in standings]
    page = [block for each in shown for block in tables_in_words(*each)]
    notes = finding(standings, any(table.has_wildcards for _, tables in shown for table in tables.values()))
    # Text is for the user's own terminal, and Markdown is for posting.
    write, page = (as_markdown, without_paths(page)) if markdown else (as_text, page)
    return f"{write(page)}\n\n{write(notes)}".split("\n")
