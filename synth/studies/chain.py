"""`synth chain`: from the tables of a chain's parts to a checked result for the casino game."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from synth.families.casino.chain import flat_rows, plan_chain
from synth.families.casino.spec import casino
from synth.families.loader import GameSource, load_game
from synth.formats.folders import check_destination, game_record, publish
from synth.formats.records import Verdict
from synth.kernel.games.casino.part import FlatCasino
from synth.kernel.tables import Strategy
from synth.kernel.verdicts import verify_part
from synth.search.portfolio import checked_tables
from synth.strategies.loading import StrategySource, load_strategy, source_path
from synth.studies.findings import ChainResult


def chain(
    reference: GameSource, settings: Mapping[str, Any], tables: StrategySource, games: int, out: Path | None
) -> ChainResult:
    """Raises Rejected if the tables do not win their own game."""
    game = load_game(reference, settings)
    links = plan_chain(game, games)
    rounds, mulligans = links[-1].stop, links[0].level(())
    target = casino(rounds, mulligans)
    check_destination(out, target, inputs=[reference], rows=[source_path(tables)])
    strategy = load_strategy(game, tables)
    used = {
        name: table
        for part in game.parts
        for name, table in verify_part(game, part, strategy, {}).used.items()
    }

    (part,) = target.parts
    composed: Strategy
    if isinstance(part, FlatCasino):
        composed = part.strategy(*flat_rows(links, used))
    else:
        from synth.families.casino.chain_graph import chain_graph

        table = chain_graph(links, used).table()
        composed = {table.schema.name: table}
    won = checked_tables(target, part, composed, {}, "chain")
    publish(out, won.files, game_record(target, Verdict.STRATEGY, won.solver))
    return ChainResult(rounds, mulligans, won.replay.plays, won.rows, max(0, rounds - mulligans), out)
