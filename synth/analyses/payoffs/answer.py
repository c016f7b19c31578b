"""The answer for a game with payoffs, from backward induction or from stored tables."""

from dataclasses import replace

from synth.analyses.evidence import Stored, evidence_file
from synth.analyses.payoffs.induction import FIRST, Equilibrium, backward_induction
from synth.analyses.records import PayoffsAnswer, asked
from synth.formats.folders import RECORD
from synth.formats.tables import strategy_files
from synth.kernel.analyses.payoffs import replay_payoffs
from synth.kernel.errors import InputError, Rejected, Undecided
from synth.kernel.game import Game


def payoffs_answer(game: Game, found: Equilibrium) -> PayoffsAnswer:
    return PayoffsAnswer(
        values=found.values,
        ties=found.ties,
        ties_matter=bool(found.telling_ties),
        telling_ties=found.telling_ties,
        merged=found.game.merged,
        files=strategy_files(found.tables) | evidence_file("payoffs"),
        **asked(game),
    )


def confirm(game: Game, stored: Stored) -> PayoffsAnswer:
    # The induction names the tables' columns, and refuses a game in which something is hidden.
    found = backward_induction(start := game.parts[0].start)
    if (ties := stored.record.get("ties", FIRST)) != FIRST:
        try:
            found = backward_induction(start, str(ties))
        except InputError:
            raise Rejected(f"{RECORD} gives ties as {ties!r:.80}, which is no rule for this game.") from None
    tables = stored.tables({name: table.schema for name, table in found.tables.items()})
    try:
        values = dict(sorted(replay_payoffs(found.game, tables).items()))
    except Undecided as fault:
        raise Rejected(str(fault)) from None
    for name, table in found.tables.items() if "ties" in stored.record else ():
        if any(tables[name].move(seen) != move for seen, move in table.rows.items()):
            raise Rejected(f"{RECORD} gives ties as {ties!r:.80}, but {name}.csv breaks ties otherwise.")
    return replace(payoffs_answer(game, found), values=values, files={})
