"""Rules files: the jobs are chosen by the size and structure of the game's graph."""

from dataclasses import dataclass, replace
from functools import partial

from synth.families.family import Direct, Encoded, Family, Job, Problem
from synth.families.relabelling import Relabelling
from synth.families.rules import counted_histories, exceptions, factored_clauses, volume_proofs
from synth.families.rules.annealing import annealed_strategy
from synth.families.rules.beliefs import belief_strategy
from synth.families.rules.decoder import arising, problem_of
from synth.families.rules.formula_search import formula_strategy
from synth.families.rules.lazy import lazy_strategy
from synth.families.rules.signals import matched_strategy, signals_of
from synth.families.rules.stages import Stages
from synth.frontend.rules import Rules
from synth.frontend.size import smaller_settings
from synth.kernel.certificate import Certificate
from synth.kernel.encoding import Recipe
from synth.kernel.game import Goal
from synth.kernel.games.rules.graph import WIN
from synth.kernel.games.rules.part import RulesPart
from synth.kernel.games.rules.restriction import restricted
from synth.kernel.model import Linear, Model
from synth.kernel.referee import Policy
from synth.kernel.tables import Strategy
from synth.runtime.collector import collecting_seldom
from synth.solvers import engine

# The head start that CaDiCaL has on engines that are slow to import, and on all searches in a small game.
FIRST_TRY = 0.1
SMALL_GAME, FEW_ROWS = 2_000, 1_500
# The head start of a belief-state search, which is about the time that it takes to build the model.
SECONDS_PER_NODE = 6e-5
# The head start of a maximum flow, which is a few times what it needs.
SECONDS_PER_MATCHING_EDGE = 1e-4
# Factoring pays where few rows serve very many plays.
NODES_PER_DECISION = 20


@dataclass
class Structure:
    """What a game's graph shows of how to search it."""

    nodes: int
    small: bool
    # No move changes what comes next unless it ends the play, as when all guess at once.
    covering: bool
    # Few rows serve very many plays.
    dense: bool
    # One player must find a signal of its own for each secret.
    matching: bool = False
    # A player who sees all can move between the moves of those who do not.
    signals: bool = False
    # One player forgets nothing, and learns something between moves, or else nothing at all.
    adaptive: bool = False
    blind: bool = False
    # A few rows are fixed in advance, and then one observation must tell all.
    design: bool = False


def structure_of(part: RulesPart, goal: Goal) -> Structure:
    graph, free = restricted(part.explored, goal).graph, not goal.binds(part.schemas)
    covering = all(
        kind != "decide" or len({child for child in children if child > WIN}) < 2
        for kind, children, _, _ in graph.nodes
    )
    dense = len(part.explored.graph.nodes) > NODES_PER_DECISION * len(part.explored.decisions)
    game = Structure(len(graph.nodes), len(graph.nodes) < SMALL_GAME, covering, dense)
    game.matching = not game.small and free and bool(signals_of(graph))
    if goal.within is None and not game.matching:
        stages = Stages(graph)
        game.signals = not covering and counted_histories.has_signals(graph, stages.live)
        # Players who move at once make one huge stage, which no search of moves can take.
        narrow = game.small or 2 * stages.widest < len(stages.of)
        game.adaptive = not covering and stages.observations > 1 and narrow
        game.blind = not stages.observations and stages.one_by_one
        game.design = stages.observations == 1 and len(stages.of) < FEW_ROWS and free
    return game


class RulesFamily(Family[RulesPart]):
    @collecting_seldom()
    def jobs(self, goal: Goal) -> list[Job]:
        part, game = self.part, structure_of(self.part, goal)
        build = partial(self.problem, part.encoding.exact_recipe(goal), goal)
        exact = partial(Encoded, build=build, cached=True)
        # The head starts of the searches that need no model, and of a maximum flow.
        lead = flow = 0.0
        if game.matching:
            flow = game.nodes * SECONDS_PER_MATCHING_EDGE
        elif (game.adaptive or game.signals) and not game.small:
            lead = game.nodes * SECONDS_PER_NODE
        elif game.design and not game.small:
            lead = FIRST_TRY
        else:
            flow = _matching_edges(build().model) * SECONDS_PER_MATCHING_EDGE
        counts, direct = flow / 2 + FIRST_TRY * game.small, flow + FIRST_TRY * game.small
        proofs, later = flow / 2 + lead + FIRST_TRY, flow + lead + FIRST_TRY
        # With many rows, local search is the likeliest to finish. With few, strengthened models are cheap.
        local = 5 if not game.adaptive and len(part.explored.decisions) > FEW_ROWS else 1.5
        symmetry = 6 if game.blind else 1.5 if game.dense else 1
        fixing = 2 if game.dense or game.covering else 0.5

        flow_alone = Direct("max flow without a model", lambda _: matched_strategy(part), finds="strategy")
        plays = Direct("counting plays", lambda _: volume_proofs.plain_count(part, goal), finds="proof")
        volumes = Direct("counting plays", lambda _: volume_proofs.refute(part, goal), finds="proof")
        factored = Direct("CaDiCaL on factored clauses", lambda _: factored_clauses.by_factoring(part, goal))
        bold = Direct("belief-state search", lambda _: belief_strategy(part, goal, True), finds="strategy")
        wary = Direct(
            "full belief-state search", lambda _: belief_strategy(part, goal, False), finds="strategy"
        )
        annealing = Direct("simulated annealing", partial(annealed_strategy, part), finds="strategy")
        formulas = Direct("formula search", partial(formula_strategy, part, goal), finds="strategy")
        # Each job, whether it suits the game, its delay and its share.
        table: list[tuple[Job, bool, float, float]] = [
            (flow_alone, game.matching, 0, 1),
            (exact(engine.MATCHING), flow > 0, flow / 4 * game.matching, 1),
            (plays, game.covering, counts, 1),
            (volumes, not game.covering, counts, 4),
            (exact(engine.LP, finds="proof"), True, proofs, 0.3),
            (exact(engine.SAT_SYMMETRY), True, proofs + 0.1, symmetry),
            (exact(engine.SAT_FIXING), True, proofs + 0.2, fixing),
            (factored, game.dense, counts + 0.5, 5),
            (exact(engine.SAT), True, flow + lead, 1),
            (bold, game.adaptive, direct, 2),
            (wary, game.adaptive or game.blind, direct + 0.1, 0.5),
            (annealing, game.design, direct, 1.5),
            (formulas, goal.within is None and not game.matching, direct, 1),
            (exact(engine.WEIGHTING, finds="strategy"), True, later, local),
            (exact(engine.SUBGROUPS, finds="strategy"), True, later + 0.3, max(local, 4 * game.covering)),
            (exact(engine.FEASIBILITY_JUMP, finds="strategy"), True, later + 0.3, 0.7),
        ]
        behind = 2 * lead * game.signals
        jobs = [
            replace(job, delay=behind + delay, share=share, held=True)
            for job, suits, delay, share in table
            if suits
        ]
        if not game.signals:
            return jobs
        history = partial(Direct, delay=FIRST_TRY * game.small, held=True)
        histories = [
            history(
                "local search on counted histories",
                partial(counted_histories.counted_strategy, part, goal),
                finds="strategy",
                share=2,
            ),
            history(
                "counting histories",
                lambda _: counted_histories.counted_proof(part, goal),
                finds="proof",
                share=3,
            ),
        ]
        return [*jobs, *histories] if game.small else [*histories, *jobs]

    @collecting_seldom()
    def problem(self, recipe: Recipe, goal: Goal) -> Problem:
        return problem_of(self.part, recipe, goal)

    def rows(self, policy: Policy) -> Strategy:
        return arising(self.part, policy)

    def unexplored_strategy(self, seconds: float) -> Strategy | None:
        return lazy_strategy(self.part.start, seconds)

    def smaller_settings(self) -> list[dict[str, int]]:
        return smaller_settings(rules) if isinstance(rules := self.part.start.function, Rules) else []

    def short_certificate(self, goal: Goal) -> Certificate | None:
        count = volume_proofs.plain_count(self.part, goal)
        return count and count.under(goal, self.part)

    def tree_of_counts(self, goal: Goal) -> Certificate | None:
        return volume_proofs.tree_of_counts(self.part, goal)

    def factored_recipe(self, goal: Goal) -> Recipe | None:
        return factored_clauses.factored_recipe(self.part, goal)

    def align(self, rows: Strategy, target: Strategy) -> Relabelling:
        from synth.families.rules.relabelling import symmetry_onto

        return symmetry_onto(self.part.explored, rows, target)

    def formulas(self, goal: Goal, seed: int, plain: bool) -> Strategy | None:
        return formula_strategy(self.part, goal, seed, plain)

    def fewest_exceptions(self, goal: Goal, listed: Strategy) -> tuple[Problem, Linear] | None:
        return exceptions.fewest_exceptions(self.part, goal, listed) if listed else None


FAMILY = RulesFamily


def _matching_edges(model: Model) -> int:
    """0 unless the demands share no variable. Then a matching exists, or a count says why not."""
    asked = [variable for at in model.demands for variable, _ in model.constraints[at].terms]
    return len(asked) if len(set(asked)) == len(asked) == len(model.highs) else 0
