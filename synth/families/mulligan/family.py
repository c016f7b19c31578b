"""The jobs for a Mulligan game, and its streamliners: narrower models that can only find strategies."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import product
from random import Random

from synth.families.family import Build, Direct, Encoded, Family, Job, Problem
from synth.families.mulligan import exceptions
from synth.families.mulligan.copies import Embedding, likely_copies, one_copy, repeat
from synth.families.mulligan.count_certificate import certify
from synth.families.mulligan.decoder import decode_counts, policy_of
from synth.families.mulligan.history_counts import short_proof
from synth.families.mulligan.symmetry import Symmetry, on_variables, promising_symmetries
from synth.families.relabelling import Relabelling
from synth.kernel.cells import encode
from synth.kernel.certificate import Certificate
from synth.kernel.encoding import Recipe
from synth.kernel.game import Goal
from synth.kernel.games.mulligan.histories import CountingModel
from synth.kernel.games.mulligan.moves import Moves
from synth.kernel.games.mulligan.part import MulliganPart
from synth.kernel.games.mulligan.reductions import reduce_deck
from synth.kernel.games.mulligan.setting import Setting
from synth.kernel.model import Linear, Name
from synth.kernel.referee import Policy
from synth.kernel.tables import Situation, Strategy
from synth.solvers.descent import descend
from synth.solvers.engine import CP, FEASIBILITY_JUMP, LP, SAT, SAT_FIXING
from synth.solvers.orbits import fold

# Delays are in units of the time that it takes to write the model down, or of this many seconds at least.
SHORTEST_UNIT = 0.05
SECONDS_PER_VARIABLE = 3e-5
# The head start of the jobs that need no library, in seconds.
LEAD, LEAD_PER_VARIABLE = 0.3, 5e-4
# The steps for each constraint, in each try at a descent.
STEPS = (8, 12, 20, 20, 20, 20, 40, 40, 40, 80)


class MulliganFamily(Family[MulliganPart]):
    """Delays and shares are tuned on the benchmark."""

    def jobs(self, goal: Goal) -> list[Job]:
        return self._bound_jobs(goal) if goal.binds(self.part.schemas) else self._free_jobs(goal)

    def _bound_jobs(self, goal: Goal) -> list[Job]:
        """Rows leave little to search for, and propagation finds it."""
        exact, tiers = self._models(goal)
        unit = max(SHORTEST_UNIT, SECONDS_PER_VARIABLE * _variables(self.part.setting, pooled=False))
        descent = Direct("local search", partial(self._descend, [exact], 0), finds="strategy", share=12)
        return [
            *[descent] * (goal.within is None),
            *(
                Encoded(LP, tier, on="one tier", finds="proof", delay=at * unit)
                for at, tier in enumerate(tiers)
            ),
            *(Encoded(SAT, tier, on="one tier", finds="proof") for tier in tiers),
            Encoded(LP, exact, finds="proof", delay=3 * unit),
            Encoded(SAT, exact, share=4),
            Encoded(SAT_FIXING, exact, delay=5 * unit, share=3),
            Encoded(FEASIBILITY_JUMP, exact, finds="strategy"),
            Encoded(CP, exact, delay=40 * unit, share=0.5),
            Encoded(
                SAT_FIXING, partial(self._words, goal), on="words", finds="strategy", delay=unit, share=12
            ),
        ]

    def _free_jobs(self, goal: Goal) -> list[Job]:
        """Most decks are settled by the direct searches, before OR-Tools could have been imported."""
        setting, (exact, tiers) = self.part.setting, self._models(goal)
        size, copies = _variables(setting, pooled=True), likely_copies(setting)[:3]
        unit, many = max(SHORTEST_UNIT, SECONDS_PER_VARIABLE * size), _many(copies)
        start = 2 * unit * many
        solvers = [
            *(
                Encoded(LP, tier, on="one tier", finds="proof", delay=start + (2 + at) * unit)
                for at, tier in enumerate(tiers)
            ),
            *(Encoded(SAT, tier, on="one tier", finds="proof", delay=start + 5 * unit) for tier in tiers),
            Encoded(LP, exact, finds="proof", delay=start + 5 * unit),
            Encoded(SAT, exact, delay=start + 6 * unit),
            Encoded(SAT_FIXING, exact, delay=start + 5 * unit, share=3),
            Encoded(FEASIBILITY_JUMP, exact, finds="strategy", delay=start, share=4),
            Encoded(CP, exact, delay=start + 40 * unit, share=0.5),
        ]

        def streamliner(number: int, symmetry: int | None, delay: float, share: float) -> None:
            on = "a symmetric deck" if number == 1 else "one copy of the deck"
            job = partial(
                Encoded, build=partial(streamlined, setting, number, symmetry), on=on, finds="strategy"
            )
            solvers.append(job(FEASIBILITY_JUMP, delay=delay, share=share))
            # Local search cannot tell that a streamliner is hopeless, so CaDiCaL looks too.
            solvers.append(job(SAT, delay=delay + 10 * unit / number**2, share=share / 6))

        for symmetry in (0, 1):
            streamliner(1, symmetry, start, share=3)
        for at, number in enumerate(copies):
            delay = at * SHORTEST_UNIT if many else 6 * unit
            streamliner(number, None, delay, share=3 if many else 0.5)
            for symmetry in (0, 1):
                streamliner(number, symmetry, delay + 6 * SHORTEST_UNIT, share=1 if many else 0.2)
        narrowed = [
            partial(streamlined, setting, n, each) for n in (copies if many else [1]) for each in (0, 1, None)
        ]
        return [
            Direct("a direct count", lambda _: self._count(), finds="proof"),
            *(
                Direct("local search", partial(self._descend, narrowed, first), finds="strategy", share=0.4)
                for first in (0, 1)
            ),
            *(replace(job, delay=job.delay + LEAD + LEAD_PER_VARIABLE * size, held=True) for job in solvers),
        ]

    def _models(self, goal: Goal) -> tuple[Build, list[Build]]:
        """The exact model, and those of the easier games in which Bob may tell only one tier."""
        recipe, tiers = self.part.encoding.exact_recipe(goal), self.part.setting.tiers
        easier = [
            partial(self.problem, {**recipe, "tiers": [tier]}, goal) for tier in tiers if len(tiers) > 1
        ]
        return partial(self.problem, recipe, goal), [*easier]

    def _words(self, goal: Goal) -> Problem:
        """A streamliner in which the Slave's plays depend only on what he is told."""
        blind = {
            (self.part.setting.table("slave_play"), column) for column in ("bob_so_far", "master_so_far")
        }
        goal = replace(goal, ignore=goal.ignore | blind)
        return self.problem(self.part.encoding.exact_recipe(goal), goal)._replace(recipe=None)

    def _descend(self, builders: Sequence[Build], first: int, seed: int) -> Strategy | None:
        """Local search on each model in turn, from the `first`, and then on each for longer."""
        chance = Random(seed + first)
        for steps, build in product(STEPS, map(cache, [*builders[first:], *builders[:first]])):
            if (problem := build()) and problem.decode:
                solution = descend(problem.model, steps * (500 + len(problem.model.constraints)), chance)
                if solution is not None:
                    return self.rows(problem.decode(solution))
        return None

    def problem(self, recipe: Recipe, goal: Goal) -> Problem:
        setting, counts = self.part.setting, self.part.encoding.formulate(recipe, goal).counts
        if recipe["tiers"] != setting.tiers:
            return Problem(counts.model, None, recipe)
        return Problem(
            counts.model, lambda solution: policy_of(decode_counts(counts, solution), setting), recipe
        )

    def short_certificate(self, goal: Goal) -> Certificate | None:
        return self._count()

    def _count(self) -> Certificate | None:
        """A count of histories, which assumes nothing of the goal."""
        proof = short_proof(self.part.setting)
        return certify(self.part.encoding, proof) if proof else None

    def released_row(self, variable: Name) -> tuple[str, Situation]:
        """The model names values, and has a silent card and case where the part has none."""
        _, table, *seen = variable
        if not self.part.setting.has_pick:
            del seen[0 if str(table).startswith("slave") else 2]
        return self.part.setting.table(str(table)), tuple(
            encode(value) for value in seen if value is not None
        )

    def align(self, rows: Strategy, target: Strategy) -> Relabelling:
        from synth.families.mulligan.relabelling import align

        return align(self.part.setting, rows, target) if self.has_rows else Relabelling()

    def column_sets(self) -> list[list[tuple[str, str]]]:
        return exceptions.column_sets(self.part)

    def fewest_exceptions(self, goal: Goal, listed: Strategy) -> tuple[Problem, Linear] | None:
        blind = (self.part.setting.table("slave_play"), "bob_so_far") in goal.ignore
        return None if blind else exceptions.fewest_exceptions(self.part, goal)


FAMILY = MulliganFamily


def _many(copies: list[int]) -> bool:
    """One of a few copies is seldom large enough to win."""
    return bool(copies) and copies[0] > 4


def _variables(setting: Setting, pooled: bool) -> int:
    """Roughly how many the exact model has."""
    deck = reduce_deck(setting, setting.tiers, pooled, pooled)
    levels = sum(min(listener.mulligans, setting.rounds) + 1 for listener in deck.listeners)
    return (
        2 * levels + len(deck.bob_groups) * (len(deck.pick_groups) + 2 * len(deck.listeners))
    ) << setting.rounds


@lru_cache(maxsize=4)
def _one_of(setting: Setting, copies: int) -> tuple[CountingModel, list[Symmetry], list[Embedding]] | None:
    if (divided := one_copy(setting, copies) if copies > 1 else (setting, [])) is None:
        return None
    smaller, embeddings = divided
    deck = reduce_deck(smaller, smaller.tiers, dominance=True, pooling=True)
    counts = CountingModel(smaller, deck, given=Moves(), near=Moves(), within=0, named=())
    return counts, promising_symmetries(deck), embeddings


def streamlined(setting: Setting, copies: int, symmetry: int | None) -> Problem | None:
    """One of `copies` equal parts of the deck, under its `symmetry`-th best symmetry, if any."""
    if (found := _one_of(setting, copies)) is None:
        return None
    counts, symmetries, embeddings = found
    if symmetry is not None and symmetry >= len(symmetries):
        return None
    folded = (
        None if symmetry is None else fold(counts.model, [on_variables(counts.model, symmetries[symmetry])])
    )

    def policy(solution: Sequence[int]) -> Policy:
        moves = decode_counts(counts, folded.unfold(solution) if folded else solution)
        return policy_of(repeat(moves, embeddings) if embeddings else moves, setting)

    return Problem((folded or counts).model, policy)
