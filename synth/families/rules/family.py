"""Rules files: the jobs are chosen by the size and structure of the game's graph."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from synth.families import rules as methods
from synth.families.family import Direct, Encoded, Family, Job, Problem
from synth.families.relabelling import Relabelling
from synth.families.rules.decoder import by_induction, problem_of
from synth.families.rules.structure import FEW_ROWS, Structure
from synth.formats.certificates import under
from synth.frontend.budget import is_vast
from synth.frontend.part import RulesPart
from synth.frontend.rules import Rules
from synth.frontend.size import smaller_settings
from synth.frontend.supervision import supervised
from synth.kernel.certificate import Certificate
from synth.kernel.checker import factored
from synth.kernel.errors import TooLarge
from synth.kernel.games.rules import pairs
from synth.kernel.games.rules.encoding import BY_TABLE
from synth.kernel.goal import Goal
from synth.kernel.model import Linear, Recipe
from synth.kernel.tables import Strategy
from synth.runtime.collector import collecting_seldom
from synth.solvers import engine

# The budgets of the first tries: CaDiCaL's conflicts, local search's steps, and belief-state search's.
CONFLICTS, STEPS_PER_ROW, SPLITS_PER_NODE = 2_000, 10, 4
# The favourites' head start, which grows with the time that it takes to build a model.
LEAD, LEAD_PER_NODE = 0.3, 5e-5
MANY_NODES = 8_000
# Factoring pays where it leaves this many times fewer clauses.
SHRINKAGE = 1.5


class RulesFamily(Family[RulesPart]):
    @collecting_seldom()
    def jobs(self, goal: Goal) -> list[Job]:
        """The likeliest to win are tried first, briefly and one at a time. Then the favourites start."""
        part, game = self.part, Structure(self.part, goal)
        build = partial(self.problem, part.encoding.exact_recipe(goal), goal)
        exact = partial(Encoded, build=build, cached=True)
        finder, prover = partial(Direct, finds="strategy"), partial(Direct, finds="proof")
        size, covering, dense = len(game.graph.nodes), game.covering, game.dense

        def beliefs(name: str, bold: bool, work: int | None = None) -> Job:
            return finder(
                name, lambda _: methods.beliefs.belief_strategy(part, goal, bold, game.stages, work)
            )

        def counted(work: int | None = None) -> Job:
            name = "local search on counted histories"
            return finder(
                name, lambda seed: methods.counted_histories.counted_strategy(part, goal, seed, work)
            )

        paired = partial(Encoded, engine.SAT_REFUTING, partial(self._pairs, goal), on="pairs of plays")
        count = prover("counting plays", lambda _: methods.volume_proofs.plain_count(part, goal))
        # Where all move at once, a model is quicker to try than a count of very many plays.
        late = covering and size > MANY_NODES
        first = [
            (Direct("backward induction", lambda _: by_induction(part, goal)), game.perfect),
            (
                finder("matching", lambda _: methods.signals.matched_strategy(part, game.senders)),
                game.senders,
            ),
            (beliefs("belief-state search", True, SPLITS_PER_NODE * size), game.adaptive),
            (count, game.small or not (game.signals or game.design or late)),
            (exact(engine.MATCHING), covering),
            (paired(work=10 * CONFLICTS), game.few_pairs),
            (exact(engine.SAT, work=CONFLICTS if game.small else CONFLICTS // 10), game.small or covering),
            (exact(engine.WEIGHTING, finds="strategy", work=STEPS_PER_ROW * game.rows), covering),
            (count, late and not dense),
            (counted(STEPS_PER_ROW * game.rows), game.signals),
        ]
        histories = prover(
            "counting histories", lambda _: methods.counted_histories.counted_proof(part, goal)
        )
        volumes = prover("counting plays", lambda _: methods.volume_proofs.refute(part, goal))
        annealing = finder(
            "simulated annealing", lambda seed: methods.annealing.annealed_strategy(part, seed)
        )
        formulas = finder("formula search", partial(self.formulas, goal, plain=False))
        factoring = Encoded(engine.SAT_FACTORED, partial(self._factored, goal))
        other = not (covering or game.signals or game.design or game.adaptive)
        local = 5 if game.rows > FEW_ROWS and not game.adaptive else 1.5
        # Each job, whether it suits the game, whether it is a favourite, and its share of the time.
        later = [
            (counted(), game.signals, True, 6),
            (histories, game.signals, True, 6),
            (count, late and dense, True, 2),
            (volumes, not (covering and dense), game.adaptive, 4),
            (exact(engine.LP, finds="proof"), True, False, 0.3),
            (paired(), game.design, True, 100),
            (annealing, game.design, True, 6),
            (exact(engine.SAT_SYMMETRY), True, game.blind, 12 if game.blind else 1.5 if dense else 1),
            (exact(engine.SAT_FIXING), True, covering and not dense, 2 if dense or covering else 0.5),
            (factoring, dense, covering and not game.blind, 8),
            (
                exact(engine.SAT),
                True,
                other or (game.adaptive and size <= MANY_NODES) or (covering and not dense),
                1,
            ),
            (beliefs("belief-state search", True), game.adaptive, False, 2),
            (beliefs("full belief-state search", False), game.adaptive or game.blind, False, 0.5),
            (formulas, goal.within is None, other, 1),
            (exact(engine.WEIGHTING, finds="strategy"), True, False, local),
            (exact(engine.SUBGROUPS, finds="strategy"), True, covering, 8 if covering else local),
            (exact(engine.FEASIBILITY_JUMP, finds="strategy"), True, False, 0.7),
        ]
        return [replace(job, inline=True) for job, suits in first if suits] + [
            replace(job, delay=0 if favourite else LEAD + LEAD_PER_NODE * size, share=share, held=True)
            for job, suits, favourite, share in later
            if suits
        ]

    @collecting_seldom()
    def problem(self, recipe: Recipe, goal: Goal) -> Problem:
        return problem_of(self.part, recipe, goal)

    def _pairs(self, goal: Goal) -> Problem | None:
        with suppress(TooLarge):
            return self.problem(pairs.RECIPE, goal)
        return None

    def _factored(self, goal: Goal) -> Problem | None:
        return self.problem(recipe, goal) if (recipe := self.factored_recipe(goal)) else None

    @property
    def is_vast(self) -> bool:
        rules = self.part.start.function
        return "explored" not in vars(self.part) and isinstance(rules, Rules) and is_vast(rules)

    def without_exploring(self, seconds: float) -> Strategy | Certificate | None:
        search = partial(methods.lazy.lazy_finding, self.part.start, seconds)
        return supervised(rules, search) if isinstance(rules := self.part.start.function, Rules) else search()

    def smaller_settings(self) -> list[dict[str, int]]:
        return smaller_settings(rules) if isinstance(rules := self.part.start.function, Rules) else []

    def short_certificate(self, goal: Goal) -> Certificate | None:
        count = None if self.is_vast else methods.volume_proofs.plain_count(self.part, goal)
        return count and under(count, goal, self.part)

    def tree_of_counts(self, goal: Goal) -> Certificate | None:
        return methods.volume_proofs.tree_of_counts(self.part, goal)

    def factored_recipe(self, goal: Goal) -> Recipe | None:
        model = self.part.encoding.formulate(BY_TABLE, goal).model
        return BY_TABLE if len(factored(model).constraints) * SHRINKAGE <= len(model.constraints) else None

    def align(self, rows: Strategy, target: Strategy) -> Relabelling:
        return methods.relabelling.symmetry_onto(self.part.explored, rows, target)

    def formulas(self, goal: Goal, seed: int, plain: bool) -> Strategy | None:
        return methods.formula_search.formula_strategy(self.part, goal, seed, plain)

    def symmetric(self, goal: Goal, found: Strategy) -> Strategy | None:
        return methods.symmetric_tables.symmetric_strategy(self.part, goal)

    def fewest_exceptions(self, goal: Goal, listed: Strategy) -> tuple[Problem, Linear] | None:
        return methods.exceptions.fewest_exceptions(self.part, goal, listed) if listed else None


FAMILY = RulesFamily
