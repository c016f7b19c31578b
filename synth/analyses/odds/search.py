"""The best odds of a game: first the search for a guarantee, then for the likeliest tables.

Each better answer is replayed and handed to the parent at once, so the deadline may fall at any moment.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache

from synth.analyses.evidence import proof_folder
from synth.analyses.odds.answer import PartOdds, odds_answer, refuse_many_plays
from synth.analyses.odds.local_search import far_sighted, restarts
from synth.analyses.odds.optimiser import Incumbent, improve
from synth.analyses.records import OddsAnswer
from synth.formats.certificates import certificate_files
from synth.formats.tables import read_strategy, strategy_files
from synth.kernel.analyses.odds import RECIPE, Moves, OddsTree, explored_part, file_name
from synth.kernel.errors import InputError, TooLarge, Undecided
from synth.kernel.game import Game, Part
from synth.kernel.games.rules.graph import Explored
from synth.kernel.goal import Goal
from synth.kernel.tables import Strategy, Table
from synth.runtime.deadline import NEVER, Deadline
from synth.runtime.processes import TICK, Processes
from synth.runtime.progress import keep, report
from synth.search.jobs import Effort
from synth.search.portfolio import Disproved, Won, run_portfolio

STAGE_SECONDS = 60.0
# Once the solver finds the tables best, a proof gets this long.
PROOF_SECONDS = 15.0


def best_odds(game: Game, effort: Effort, deadline: Deadline) -> OddsAnswer:
    """The deadline only shares out the time. Without one, each stage of the work has STAGE_SECONDS."""

    def seconds(share: float) -> float:
        return share * (STAGE_SECONDS if deadline == NEVER else deadline.left)

    report("Reading the game")
    _ = game.schemas
    found, searches = dict[str, PartOdds](), list[_Likeliest]()
    likeliest = cache(lambda part: _Likeliest(part, effort.seed))
    # Rules are explored by now, so some tables can be in hand before any time goes on a guarantee.
    if deadline != NEVER and not (only := game.parts[0]).declares_tables:
        keep(answer := odds_answer(game, {only.name: likeliest(only).checked(likeliest(only).first)}))
        if answer.best == "proved":
            return answer
    # A family's own search reaches games that are far too large to explore.
    shares = [0.6 if part.declares_tables else 0.25 for part in game.parts]
    verdicts = [
        _guarantee(game, part, effort, seconds(it)) for part, it in zip(game.parts, shares, strict=True)
    ]
    for part, verdict in zip(game.parts, verdicts, strict=True):
        if not isinstance(verdict, Won):
            try:
                searches.append(search := likeliest(part))
                search.must_lose = verdict
                found[part.name] = search.checked(search.first)
                continue
            except TooLarge:
                # It ends before the deadline, so that the refusal below can say why.
                verdict = verdict or _guarantee(game, part, effort, seconds(0.8))
        too_many = "It has too many plays to weigh them all"
        if verdict is None:
            raise Undecided(f"No tables that always win {game.name} were found in time. {too_many}.")
        if isinstance(verdict, Disproved):
            raise TooLarge(f"No tables always win {game.name}. {too_many}, so try a smaller game.")
        found[part.name] = PartOdds(files=verdict.files, merged=verdict.replay.merged)
    keep(odds_answer(game, found))
    for done, search in enumerate(searches):
        until = Deadline.after(seconds(1 / (len(searches) - done)))
        for better in search.improvements(found[search.part.name], effort, until):
            found[search.part.name] = better
            keep(odds_answer(game, found))
    return odds_answer(game, found)


def tables_of(part: Part, explored: Explored, moves: Moves) -> Strategy:
    """With a row for every decision, even those that the moves never lead to."""
    tables = {file_name(name): Table(schema) for name, schema in part.schemas.items()}
    for (name, situation, options), move in zip(explored.decisions, moves, strict=True):
        seen, table = dict(zip(explored.columns[name], situation, strict=True)), tables[name]
        table.rows[tuple(seen[column.name] for column in table.schema.seen)] = options.cells[move]
    return {table.schema.name: table for table in tables.values()}


def _guarantee(game: Game, part: Part, effort: Effort, seconds: float) -> Won | Disproved | None:
    try:
        outcome = run_portfolio(game, [part], Goal(), effort, seconds)
    except (Undecided, TooLarge):
        return None
    return outcome if isinstance(outcome, Disproved) else outcome[part.name]


class _Likeliest:
    """The search in one part, for which no tables are known that always win."""

    def __init__(self, part: Part, seed: int) -> None:
        report("Exploring every play")
        refuse_many_plays(part)
        self.part, self.explored = part, explored_part(part)
        self.must_lose: Disproved | None = None
        self._replayed = lru_cache(1)(self._replay)
        self.merged = part.confirm_graph()
        self.tree = tree = OddsTree(self.explored)
        self.first = Incumbent(moves := far_sighted(tree), tree.values(moves)[tree.root])
        # A climb costs less than a replay, and its tables may be the only ones that there is time to replay.
        if self.first.odds < self.ceiling:
            climbed = Incumbent(moves := next(restarts(tree, seed + 1)), tree.values(moves)[tree.root])
            self.first = max(self.first, climbed, key=lambda each: each.odds)

    @property
    def ceiling(self) -> Fraction:
        return self.tree.ceiling(self.must_lose is not None)

    def _replay(self, moves: tuple[int, ...]) -> tuple[Fraction, dict[str, bytes]]:
        replay = self.part.verify(tables_of(self.part, self.explored, list(moves)), weigh=True)
        written = read_strategy(files := strategy_files(replay.used), self.part.schemas, "")
        if any(table.rows != replay.used[name].rows for name, table in written.items()):
            raise Undecided("The tables did not read back as they were written.")
        return replay.odds, files

    def checked(self, found: Incumbent) -> PartOdds:
        part, (odds, files) = self.part, self._replayed(tuple(found.moves))
        if odds != found.odds or odds > self.ceiling:
            # As Undecided, this would leave an earlier answer standing, with a bound from the same graph.
            raise InputError("The rules get no answer, as they gave other odds in a replay than before.")
        if found.proof:
            proof = replace(found.proof, part=part.name, recipe=RECIPE)
            files = files | certificate_files(proof, proof_folder(part.name, "best"))
        elif self.must_lose and self.ceiling < self.tree.ceiling(must_lose=False):
            files = files | certificate_files(self.must_lose.certificate, proof_folder(part.name, "loss"))
        return PartOdds(odds, odds if found.proof else self.ceiling, files, found.optimal, self.merged)

    def improvements(self, best: PartOdds, effort: Effort, until: Deadline) -> Iterator[PartOdds]:
        """A child searches on while its latest tables are replayed here."""
        if best.odds == best.at_most:
            return
        report("Searching for the likeliest tables")
        with Processes() as processes:
            task = processes.submit(improve, self.tree, self.first, self.ceiling, effort, until)
            seen = None
            while processes and not until.passed:
                processes.wait(until.within(TICK))
                if task.progress.kept is not seen:
                    seen = task.progress.kept
                    yield (best := self.checked(seen))
                    if seen.optimal:
                        report("Proving that no tables do better")
                        until = until.within(PROOF_SECONDS)
        if task.error:
            yield replace(best, failure=str(task.error))
