"""A strategy's tables, made as short as they can be read."""

from collections.abc import Sequence

from synth.families.story import story_of
from synth.formats.tables import sorted_rows
from synth.kernel.errors import counted
from synth.kernel.game import Game
from synth.kernel.tables import Strategy, Table
from synth.render.layout import aligned, markdown_table, markdown_text
from synth.strategies.minimisation import merged
from synth.strategies.standing import Standing, judge, schemas_in

LEGEND = "* is any value, and ? is any one play. The most specific row that fits gives the move."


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
    lines, wildcards = [], False
    for standing in standings:
        for name, table in compact(standing).items():
            size, arising = counted(len(table.rows), "row"), len(standing.arising[name].rows)
            if standing.wins and arising != len(table.rows):
                size += f" for {counted(arising, 'situation')}"
            lines += [*_table_lines(f"{name}.csv: {size}", table, markdown), ""]
            wildcards |= table.has_wildcards
    notes = [_finding(standings), *[LEGEND] * wildcards]
    return [*lines, *(map(markdown_text, notes) if markdown else notes)]


def _table_lines(title: str, table: Table, markdown: bool) -> list[str]:
    header, rows = table.schema.header, sorted_rows(table)
    if markdown:
        return [f"### {markdown_text(title)}", "", *markdown_table(header, rows)]
    return [title, *aligned([header, *rows], indent=2)]


def _finding(standings: Sequence[Standing]) -> str:
    if all(standing.wins for standing in standings):
        plays = sum(standing.replay.plays for standing in standings if standing.replay)
        return f"These tables win all {counted(plays, 'play')}." if plays else "These tables win for ever."
    return "These tables do not win, and those that fail are shown as written. `synth check` says why."
