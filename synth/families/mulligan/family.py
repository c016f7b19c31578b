"""The jobs for a Mulligan game, and its streamliners: narrower models that can only find strategies."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import compress, product
from random import Random

from synth.families.family import Build, Direct, Encoded, Family, Job, Problem
from synth.families.mulligan import exceptions
from synth.families.mulligan.copies import Embedding, likely_copies, one_copy, repeat
from synth.families.mulligan.count_certificate import certify
from synth.families.mulligan.decoder import decode_counts, tables_of
from synth.families.mulligan.history_counts import short_proof
from synth.families.mulligan.symmetry import Symmetry, on_variables, promising_symmetries
from synth.families.relabelling import Relabelling
from synth.kernel.cells import encode
from synth.kernel.certificate import Certificate
from synth.kernel.checker import tighten
from synth.kernel.games.mulligan.histories import CountingModel
from synth.kernel.games.mulligan.moves import Moves
from synth.kernel.games.mulligan.reductions import reduce_deck
from synth.kernel.games.mulligan.rules import MulliganPart
from synth.kernel.games.mulligan.setting import COLOURS, Setting
from synth.kernel.goal import Goal
from synth.kernel.model import Linear, Model, Name, Recipe
from synth.kernel.tables import Situation, Strategy
from synth.solvers.engine import DESCENT, FEASIBILITY_JUMP, LP, SAT, SAT_FIXING, Query, Solved
from synth.solvers.orbits import fold

# Delays are in units of the time that it takes to write the model down, or of this many seconds at least.
SHORTEST_UNIT = 0.05
SECONDS_PER_VARIABLE = 3e-5
# The head start of the jobs that need no library, in seconds.
LEAD, LEAD_PER_VARIABLE = 0.3, 5e-4
# The steps for each constraint, in each try at a descent.
STEPS = (8, 12, 20, 20, 20, 20, 40, 40, 40, 80)
# A model of so few variables has these tries in less time than other processes would take to start.
SMALL_MODEL, FIRST_STEPS = 1000, (8, 8)
# One of so few is solved sooner than its symmetries are found.
TINY_MODEL = 500


class MulliganFamily(Family[MulliganPart]):
    def jobs(self, goal: Goal) -> list[Job]:
        """Delays and shares are tuned on the benchmark."""
        setting, bound, (exact, tiers) = self.part.setting, goal.binds(self.part.schemas), self._models(goal)
        size = _variables(setting, pooled=not bound)
        unit = max(SHORTEST_UNIT, SECONDS_PER_VARIABLE * size)
        # Rows leave little to search for, and propagation finds it.
        wait = 0 if bound else unit
        relaxed = partial(Encoded, on="one tier", finds="proof")
        solvers: list[Job] = [
            *(relaxed(LP, tier, delay=2 * wait + at * unit) for at, tier in enumerate(tiers)),
            *(relaxed(SAT, tier, delay=5 * wait) for tier in tiers),
            Encoded(LP, exact, finds="proof", delay=2 * wait + 3 * unit),
            Encoded(SAT, exact, delay=6 * wait, share=4 if bound else 1),
            Encoded(SAT_FIXING, exact, delay=5 * unit, share=3),
            Encoded(FEASIBILITY_JUMP, exact, finds="strategy", share=1 if bound else 4),
        ]
        descent = partial(Direct, DESCENT.name, finds="strategy")
        if bound:
            words = partial(self._words, goal)
            return [
                *[descent(partial(self._descend, [exact], STEPS), share=12)] * (goal.within is None),
                *solvers,
                Encoded(SAT_FIXING, words, on="words", finds="strategy", delay=unit, share=12),
            ]
        ways = list(product(_copies(setting), (0, 1, None)))
        narrowed = [partial(streamlined, setting, *way) for way in ways]
        for build in compress(narrowed, [way != (1, None) for way in ways]):
            job = partial(Encoded, build=build, on="a streamliner", finds="strategy")
            # Local search cannot tell that a streamliner is hopeless, so CaDiCaL looks too.
            solvers += [job(FEASIBILITY_JUMP, share=3), job(SAT, delay=10 * unit, share=0.5)]
        tight = partial(self._descend, [partial(tightened, exact)], STEPS[2:])
        name = f"{DESCENT.name} after reduced-cost fixing"
        solvers.append(Direct(name, tight, finds="strategy", delay=2 * unit, share=3))
        first = partial(self._descend, [exact] if size < TINY_MODEL else narrowed, FIRST_STEPS, even=True)
        # Most decks are settled before OR-Tools could have been imported.
        return [
            Direct("a direct count", lambda _: self._count(), finds="proof", inline=True),
            *[descent(first, inline=True)] * (size < SMALL_MODEL),
            descent(partial(self._descend, narrowed, STEPS, even=True), share=0.4),
            descent(partial(self._descend, [*narrowed[1:], narrowed[0]], STEPS), share=0.4),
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

    def _descend(
        self, builders: Sequence[Build], tries: Sequence[int], seed: int, even: bool = False
    ) -> Strategy | None:
        """Local search on each model in turn, and then on each for longer."""
        chance = Random(f"{seed} {tries} {even}")
        for steps, build in product(tries, map(cache, builders)):
            if problem := build():
                work = steps * (500 + len(problem.model.constraints))
                hint = even_splits(problem.model, chance) if even else ()
                answer = DESCENT.solve(
                    problem.model, Query(work=work, seed=chance.getrandbits(30), hint=hint)
                )
                if isinstance(answer, Solved):
                    return problem.decode(answer.values)
        return None

    def problem(self, recipe: Recipe, goal: Goal) -> Problem:
        if recipe["tiers"] != (setting := self.part.setting).tiers:
            return super().problem(recipe, goal)
        counts = self.part.encoding.formulate(recipe, goal)
        return Problem(counts.model, lambda values: tables_of(decode_counts(counts, values), setting), recipe)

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

    def symmetric(self, goal: Goal, found: Strategy) -> Strategy | None:
        from synth.families.mulligan.symmetric_picks import symmetric_strategy

        return symmetric_strategy(self.part.setting, goal, found)

    def fewest_exceptions(self, goal: Goal, listed: Strategy) -> tuple[Problem, Linear] | None:
        blind = (self.part.setting.table("slave_play"), "bob_so_far") in goal.ignore
        return None if blind else exceptions.fewest_exceptions(self.part, goal)


FAMILY = MulliganFamily


def _copies(setting: Setting) -> list[int]:
    """The numbers of equal parts to divide the deck into. One of a few is seldom large enough to win."""
    numbers = likely_copies(setting)[:3]
    return numbers if numbers and numbers[0] > 4 else [1]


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


def even_splits(model: Model, chance: Random) -> list[int]:
    """A start at which half of the histories play each colour. A split's constraint is its first."""
    values, met = [0] * len(model.highs), set[int]()
    for terms, bound in model.constraints:
        fresh = [at for at, _ in terms if at not in met and model.names[at][0] in COLOURS]
        room = bound - sum([values[at] * factor for at, factor in terms]) if fresh else 0
        for done, at in enumerate(chance.sample(fresh, len(fresh))):
            values[at] = max(0, min(model.highs[at], room // (len(fresh) - done)))
            room -= values[at]
        met.update(fresh)
    return values


def tightened(build: Build) -> Problem | None:
    """Where a count leaves no room, no history may be wasted. Local search does far better for being told."""
    from synth.solvers.lp import tightest_count

    if (problem := build()) is None:
        return None
    tight = tighten(problem.model, tightest_count(problem.model))
    return Problem(tight, problem.decode) if len(tight.constraints) > len(problem.model.constraints) else None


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

    def decode(solution: Sequence[int]) -> Strategy:
        moves = decode_counts(counts, folded.unfold(solution) if folded else solution)
        return tables_of(repeat(moves, embeddings) if embeddings else moves, setting)

    return Problem((folded or counts).model, decode)
