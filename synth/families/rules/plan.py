"""The jobs for a rules file, chosen by the game's size and structure."""

from dataclasses import replace

from synth.families.plan import Job, Plan, Problem
from synth.families.rules import sequences
from synth.families.rules.proving import problem_of, proof_jobs, prove
from synth.families.rules.signals import matched_strategy, signals_of
from synth.families.rules.size import collecting_seldom
from synth.families.rules.stages import Stages
from synth.kernel.certificate import Certificate
from synth.kernel.encoding import Recipe
from synth.kernel.game import Goal
from synth.kernel.games.rules.graph import WIN, Graph
from synth.kernel.games.rules.part import RulesPart
from synth.kernel.games.rules.restriction import restricted
from synth.kernel.model import Model
from synth.kernel.tables import Strategy
from synth.solvers.engines import Engine

# The head start that CaDiCaL has on engines that are slow to import, and on all searches in a small game.
FIRST_TRY = 0.1
SMALL_GAME, FEW_ROWS = 2_000, 1_500
# The head start of a belief-state search, which is about the time that it takes to build the model.
SECONDS_PER_NODE = 6e-5
# The head start of a maximum flow, which is a few times what it needs.
SECONDS_PER_MATCHING_EDGE = 1e-4

_MATCHING = Job({"name": "matching"}, Engine.OWN, "strategy", name="max flow")
_FORMULAS = Job({"name": "formulas"}, Engine.OWN, "strategy", name="formula search")
_BELIEFS = Job({"name": "beliefs", "bold": True}, Engine.OWN, "strategy", share=2, name="belief-state search")
_ANNEALING = Job({"name": "annealing"}, Engine.OWN, "strategy", share=1.5, name="simulated annealing")
_ALL_BELIEFS = replace(_BELIEFS, recipe={"name": "beliefs", "bold": False}, delay=0.1, share=0.5)
_HISTORIES = Job(sequences.RECIPE, Engine.OWN, "strategy", share=2, name="local search on counted histories")
_HISTORY_CASES = Job(
    sequences.RECIPE | {"cases": True}, Engine.OWN, "proof", share=3, name="counting histories"
)


class RulesPlan(Plan):
    def __init__(self, part: RulesPart) -> None:
        self.part, self.encoding = part, part.encoding

    def problem(self, recipe: Recipe, goal: Goal) -> Problem | None:
        return problem_of(self.part, recipe, goal)

    @collecting_seldom()
    def prepare(self, job: Job, goal: Goal) -> None:
        if job.engine != Engine.OWN and job.recipe == self.encoding.exact_recipe(goal):
            self.encoding.formulate(job.recipe, goal)

    def search(self, job: Job, goal: Goal, seed: int) -> Strategy | Certificate | None:
        if job.recipe == _MATCHING.recipe:
            return matched_strategy(self.part)
        if job.recipe == _FORMULAS.recipe:
            from synth.families.rules.streamliner import formula_strategy

            return formula_strategy(self.part, goal, seed)
        if job.recipe in (_BELIEFS.recipe, _ALL_BELIEFS.recipe):
            from synth.families.rules.beliefs import belief_strategy

            return belief_strategy(self.part, goal, job.recipe["bold"])
        if job.recipe == _ANNEALING.recipe:
            from synth.families.rules.annealing import annealed_strategy

            return annealed_strategy(self.part, seed)
        if job.recipe == _HISTORIES.recipe:
            return sequences.counted_strategy(self.part, goal, seed)
        if job.recipe == _HISTORY_CASES.recipe:
            return sequences.counted_proof(self.part, goal)
        return prove(self.part, job, goal)

    @collecting_seldom()
    def jobs(self, goal: Goal) -> list[Job]:
        recipe, graph = self.encoding.exact_recipe(goal), restricted(self.part.explored, goal).graph
        small = len(graph.nodes) < SMALL_GAME
        direct, adaptive, blind, design, signals = [], False, False, False, False
        covering = _is_covering(graph)
        matching = not small and not goal.binds(self.part.schemas) and bool(signals_of(graph))
        if goal.within is None and not matching:
            stages = Stages(graph)
            signals = not covering and sequences.has_signals(graph, stages.live)
            # Players who move at once make one huge stage, which no search of moves can take.
            adaptive = (
                not covering and stages.observations > 1 and (small or 2 * stages.widest < len(stages.of))
            )
            blind = not stages.observations and stages.one_by_one
            # A few rows are fixed in advance, and then one observation must tell all.
            design = (
                stages.observations == 1 and len(stages.of) < FEW_ROWS and not goal.binds(self.part.schemas)
            )
            direct = [
                *[_BELIEFS] * adaptive,
                *[_ALL_BELIEFS] * (adaptive or blind),
                *[_ANNEALING] * design,
                _FORMULAS,
            ]
        lead = wait = 0.0
        if matching:
            wait = len(graph.nodes) * SECONDS_PER_MATCHING_EDGE
        elif (adaptive or signals) and not small:
            lead = len(graph.nodes) * SECONDS_PER_NODE
        elif design and not small:
            lead = FIRST_TRY
        else:
            wait = _matching_edges(self.encoding.formulate(recipe, goal).model) * SECONDS_PER_MATCHING_EDGE
        # With many rows, local search is the likeliest to finish.
        local = 5 if not adaptive and len(self.part.explored.decisions) > FEW_ROWS else 1.5
        later = [
            Job(recipe, Engine.WEIGHTING, "strategy", share=local),
            Job(recipe, Engine.SUBGROUPS, "strategy", delay=0.3, share=max(local, 4 * covering)),
            Job(recipe, Engine.LOCAL_SEARCH, "strategy", delay=0.3, share=0.7),
            Job(recipe, Engine.CP, "strategy", delay=2.0, share=0.3),
        ]
        proofs = proof_jobs(self.part, goal, blind, covering)
        jobs = [
            *[_MATCHING] * matching,
            *[_held(Job(recipe, Engine.MATCHING), wait / 4 * matching)] * (wait > 0),
            *(
                _held(job, wait / 2 + (FIRST_TRY * small if job.engine == Engine.OWN else lead + FIRST_TRY))
                for job in proofs
            ),
            _held(Job(recipe, Engine.SAT), lead + wait),
            *(_held(job, wait + FIRST_TRY * small) for job in direct),
            *(_held(job, lead + wait + FIRST_TRY) for job in later),
        ]
        if not signals:
            return jobs
        if small:
            return [*jobs, _held(_HISTORIES, FIRST_TRY), _held(_HISTORY_CASES, FIRST_TRY)]
        return [_HISTORIES, _HISTORY_CASES, *(_held(job, 2 * lead) for job in jobs)]


plan_of = RulesPlan


def _held(job: Job, seconds: float) -> Job:
    return replace(job, delay=job.delay + seconds, held=True)


def _matching_edges(model: Model) -> int:
    """0 unless the demands share no variable. Then a matching exists, or a count says why not."""
    asked = [variable for at in model.demands for variable, _ in model.constraints[at].terms]
    return len(asked) if len(set(asked)) == len(asked) == len(model.highs) else 0


def _is_covering(graph: Graph) -> bool:
    """Whether no move changes what comes next unless it ends the play, as when all guess at once."""
    return all(
        kind != "decide" or len({child for child in children if child > WIN}) < 2
        for kind, children, _, _ in graph.nodes
    )
