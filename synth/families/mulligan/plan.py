"""The jobs for a Mulligan game, and its streamliners: narrower models that can only find strategies."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import product
from random import Random
from typing import TypedDict

from synth.families.mulligan.certifying import certify
from synth.families.mulligan.copies import Embedding, likely_copies, one_copy, repeat
from synth.families.mulligan.counting import short_proof
from synth.families.mulligan.decoding import decode_counts
from synth.families.mulligan.symmetry import Symmetry, fold, promising_symmetries
from synth.families.plan import Job, Plan, Problem
from synth.kernel.certificate import Certificate
from synth.kernel.encoding import Recipe
from synth.kernel.game import Goal
from synth.kernel.games.mulligan.encoding import FORMULATION
from synth.kernel.games.mulligan.histories import CountingModel
from synth.kernel.games.mulligan.moves import Moves
from synth.kernel.games.mulligan.part import MulliganPart
from synth.kernel.games.mulligan.reductions import reduce_deck
from synth.kernel.games.mulligan.setting import Setting
from synth.kernel.referee import Policy, replay
from synth.kernel.tables import Strategy
from synth.solvers.descent import descend
from synth.solvers.engines import Engine

# Delays are in units of the time that it takes to write the model down, or of this many seconds at least.
SHORTEST_UNIT = 0.05
SECONDS_PER_VARIABLE = 3e-5
# A streamliner in which the Slave's plays depend only on what he is told.
_WORDS = {"name": "words"}
_COUNT = Job({"name": "count"}, Engine.OWN, "proof", name="a direct count")
_DESCENTS = [
    Job({"name": "descent", "first": at}, Engine.OWN, "strategy", share=0.4, seed=at, name="local search")
    for at in (0, 1)
]
# The head start of those three jobs, in seconds, and the steps for each constraint in each try at a descent.
LEAD, LEAD_PER_VARIABLE = 0.3, 5e-4
STEPS = (8, 12, 20, 20, 20, 20, 40, 40, 40, 80)


class StreamlinerRecipe(TypedDict):
    """Solves one of `copies` equal parts of the deck, under its `symmetry`-th best symmetry, if any."""

    name: str
    copies: int
    symmetry: int | None


class MulliganPlan(Plan):
    def __init__(self, part: MulliganPart) -> None:
        self.part = part

    def jobs(self, goal: Goal) -> list[Job]:
        part = self.part
        binds = goal.binds(part.schemas)
        jobs = _jobs(part.setting, part.encoding.exact_recipe(goal), binds)
        if binds:
            return [*[replace(_DESCENTS[0], share=12)] * (goal.within is None), *jobs]
        # Most decks are settled before OR-Tools could have been imported.
        lead = LEAD + LEAD_PER_VARIABLE * _variables(part.setting, pooled=True)
        return [_COUNT, *_DESCENTS, *(replace(job, delay=job.delay + lead, held=True) for job in jobs)]

    def search(self, job: Job, goal: Goal, seed: int) -> Strategy | Certificate | None:
        if job.recipe == _COUNT.recipe:
            proof = short_proof(self.part.setting)
            return certify(self.part.encoding, proof) if proof else None
        if goal.binds(self.part.schemas):
            builders = [partial(self.problem, self.part.encoding.exact_recipe(goal), goal)]
        else:
            builders = _streamliners(self.part.setting)
            builders = builders[job.recipe["first"] :] + builders[: job.recipe["first"]]
        policy = _descended(builders, Random(seed))
        return replay(self.part.start, self.part.schemas, policy).used if policy else None

    def problem(self, recipe: Recipe, goal: Goal) -> Problem | None:
        setting = self.part.setting
        if recipe == _WORDS:
            blind = {(setting.table("slave_play"), column) for column in ("bob_so_far", "master_so_far")}
            goal = replace(goal, ignore=goal.ignore | blind)
            recipe = self.part.encoding.exact_recipe(goal)
        if recipe["name"] != FORMULATION:
            return _streamlined(setting, recipe["copies"], recipe["symmetry"])
        counts = self.part.encoding.formulate(recipe, goal).counts
        if recipe["tiers"] != setting.tiers:
            return Problem(counts.model, None)
        return Problem(counts.model, lambda solution: decode_counts(counts, solution).policy(setting))


plan_of = MulliganPlan


def _jobs(setting: Setting, exact: Recipe, has_rows: bool) -> list[Job]:
    """Proofs are listed with the plainest reason first. Delays and shares are tuned on the benchmark."""
    relaxed = [{**exact, "tiers": [tier]} for tier in setting.tiers if len(setting.tiers) > 1]
    unit = max(SHORTEST_UNIT, SECONDS_PER_VARIABLE * _variables(setting, pooled=not has_rows))
    copies = [] if has_rows else likely_copies(setting)[:3]
    many = _many(copies)
    start = 2 * unit if many else 0.0
    # Rows leave little to search for, and propagation finds it.
    clausal = 0.0 if has_rows else start + 5 * unit
    # Without rows, the direct count has already settled most of the decks that any count can.
    counting = 0.0 if has_rows else start + 2 * unit
    jobs = [
        *(Job(recipe, Engine.LP, "proof", counting + at * unit) for at, recipe in enumerate(relaxed)),
        *(Job(recipe, Engine.SAT, "proof", clausal) for recipe in relaxed),
        Job(exact, Engine.LP, "proof", counting + 3 * unit),
        Job(exact, Engine.SAT, delay=clausal and clausal + unit, share=4 if has_rows else 1),
        Job(exact, Engine.SAT_FIXING, delay=start + 5 * unit, share=3),
        Job(exact, Engine.LOCAL_SEARCH, "strategy", start, share=1 if has_rows else 4),
        Job(exact, Engine.CP, delay=start + 40 * unit, share=0.5),
    ]
    if has_rows:
        return [*jobs, Job(_WORDS, Engine.SAT_FIXING, "strategy", unit, share=12)]

    def streamliner(number: int, symmetry: int | None, delay: float, share: float) -> None:
        recipe = StreamlinerRecipe(name="streamliner", copies=number, symmetry=symmetry)
        jobs.append(Job(recipe, Engine.LOCAL_SEARCH, "strategy", delay, share))
        # Local search cannot tell that a streamliner is hopeless, so CaDiCaL looks too.
        jobs.append(Job(recipe, Engine.SAT, "strategy", delay + 10 * unit / number**2, share / 6))

    for symmetry in (0, 1):
        streamliner(1, symmetry, start, share=3)
    for at, number in enumerate(copies):
        delay = at * SHORTEST_UNIT if many else 6 * unit
        streamliner(number, None, delay, share=3 if many else 0.5)
        for symmetry in (0, 1):
            streamliner(number, symmetry, delay + 6 * SHORTEST_UNIT, share=1 if many else 0.2)
    return jobs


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


def _streamliners(setting: Setting) -> list[partial[Problem | None]]:
    numbers = copies[:3] if _many(copies := likely_copies(setting)) else [1]
    return [partial(_streamlined, setting, number, each) for number in numbers for each in (0, 1, None)]


def _descended(builders: Iterable[Callable[[], Problem | None]], chance: Random) -> Policy | None:
    """Local search on each model in turn, and then on each for longer."""
    for steps, build in product(STEPS, map(cache, builders)):
        if (problem := build()) and problem.decode:
            solution = descend(problem.model, steps * (500 + len(problem.model.constraints)), chance)
            if solution is not None:
                return problem.decode(solution)
    return None


@lru_cache(maxsize=4)
def _one_of(setting: Setting, copies: int) -> tuple[CountingModel, list[Symmetry], list[Embedding]] | None:
    if (divided := one_copy(setting, copies) if copies > 1 else (setting, [])) is None:
        return None
    smaller, embeddings = divided
    deck = reduce_deck(smaller, smaller.tiers, dominance=True, pooling=True)
    counts = CountingModel(smaller, deck, given=Moves(), near=Moves(), within=0, named=())
    return counts, promising_symmetries(deck), embeddings


def _streamlined(setting: Setting, copies: int, symmetry: int | None) -> Problem | None:
    if (found := _one_of(setting, copies)) is None:
        return None
    counts, symmetries, embeddings = found
    symmetries = [] if symmetry is None else symmetries[symmetry:]
    if symmetry is not None and not symmetries:
        return None
    model, orbit_of = fold(counts.model, symmetries[0]) if symmetries else (counts.model, None)

    def policy(solution: Sequence[int]) -> Policy:
        moves = decode_counts(counts, [solution[orbit] for orbit in orbit_of] if orbit_of else solution)
        return (repeat(moves, embeddings) if embeddings else moves).policy(setting)

    return Problem(model, policy)
