"""From options chosen for a game's decisions to its tables, with moves for those that have no variable."""

from collections.abc import Container, Mapping, Sequence
from functools import partial

from synth.families.family import Problem
from synth.formats.cases import count_lines
from synth.frontend.part import RulesPart
from synth.kernel.certificate import Certificate
from synth.kernel.checker import COUNTING
from synth.kernel.games.rules.exact import RulesFormulation
from synth.kernel.games.rules.formula import RELEASED
from synth.kernel.games.rules.graph import LOSS, WIN, InformationSet, reachable
from synth.kernel.games.rules.pairs import PairsFormulation
from synth.kernel.games.rules.reduce import ILLEGAL
from synth.kernel.games.rules.restriction import kept_columns, project
from synth.kernel.goal import Goal
from synth.kernel.model import Formulation, Recipe
from synth.kernel.referee import Policy
from synth.kernel.tables import Strategy, Table


def problem_of(part: RulesPart, recipe: Recipe, goal: Goal) -> Problem:
    """For any recipe that a certificate can cite."""
    formulation = part.encoding.formulate(recipe, goal)
    return Problem(formulation.model, partial(_decoded, part, goal, formulation), recipe)


def _decoded(part: RulesPart, goal: Goal, model: Formulation, solution: Sequence[int]) -> Strategy | None:
    if isinstance(model, PairsFormulation):
        early = {at: [solution[each] for each in moves].index(1) for at, moves in model.moves.items()}
        return with_last_moves(part, early)
    if not isinstance(model, RulesFormulation):
        return None
    true = [atom for atom, variable in model.atoms.items() if solution[variable]]
    chosen = {decision: option for decision, option in true if option != RELEASED}
    released = {decision for decision, option in true if option == RELEASED}
    return completed(part, goal, chosen, model.game.private, released)


def tables_of(
    part: RulesPart, goal: Goal, decisions: Sequence[InformationSet], moves: Mapping[int, int]
) -> Strategy | None:
    """`moves` has options for `decisions`, which are those of the game without the ignored columns."""
    kept = kept_columns(part.explored, goal)
    rows = {decisions[at][:2]: decisions[at].options.cells[option] for at, option in moves.items()}
    return winning(part, lambda table, situation: rows.get((table, project(kept, table, situation))))


def winning(part: RulesPart, policy: Policy) -> Strategy | None:
    """The rows that a policy calls on, unless it loses. The graph is far quicker to follow than the rules."""
    explored = part.explored
    tables = {name: Table(schema) for name, schema in part.schemas.items()}

    def follow(at: int) -> tuple[int, ...]:
        kind, children, decision, _ = explored.graph.nodes[at]
        if kind != "decide":
            return children
        table, situation, options = explored.decisions[decision]
        if (move := policy(table, situation)) is None or (option := options.find(move)) is None:
            return (LOSS,)
        tables[table].rows[situation] = move
        return (children[option],)

    return None if reachable(explored.graph.root, follow)[0] == LOSS else tables


def with_last_moves(part: RulesPart, chosen: Mapping[int, int]) -> Strategy | None:
    """Gives each other row, which ends the play, a move that wins all the plays that reach it."""
    explored, right = part.explored, dict[int, set[int]]()

    def follow(at: int) -> tuple[int, ...]:
        kind, children, decision, _ = explored.graph.nodes[at]
        if kind != "decide":
            return children
        if decision in chosen:
            return (children[chosen[decision]],)
        ours = {option for option, child in enumerate(children) if child == WIN}
        right[decision] = ours & right.get(decision, ours)
        return ()

    reachable(explored.graph.root, follow)
    last = {decision: min(options, default=0) for decision, options in right.items()}
    return tables_of(part, Goal(), explored.decisions, {**chosen, **last})


def by_induction(part: RulesPart, goal: Goal) -> Strategy | Certificate | None:
    """Where each row has one node, folding the graph settles the game. A lost game's model is one clause."""
    game = part.encoding.reduced(goal)
    if game.graph.root == LOSS:
        return Certificate(COUNTING, part.name, part.encoding.exact_recipe(goal), count_lines({0: 1}))
    return completed(part, goal, {}, range(len(game.decisions)))


def completed(
    part: RulesPart,
    goal: Goal,
    chosen: Mapping[int, int],
    private: Container[int],
    released: Container[int] = (),
) -> Strategy | None:
    """Keeps the options that a solution chose, and gives each `private` decision one that then wins."""
    game = part.encoding.reduced(goal)
    moves = {at: max(game.near.get(at, 0), 0) for at in range(len(game.decisions))}
    moves |= {at: option for at, option in game.given.items() if option != ILLEGAL}
    moves |= chosen
    nodes, won = game.graph.nodes, {WIN}
    for at in game.live:
        kind, children, decision, _ = nodes[at]
        if kind != "decide":
            wins = won.issuperset(children) and (kind != "toll" or decision in released)
        elif decision in private:
            wins = not won.isdisjoint(children)
        else:
            wins = children[moves[decision]] in won
        if wins:
            won.add(at)

    def follow(at: int) -> tuple[int, ...]:
        kind, children, decision, _ = nodes[at]
        if kind != "decide":
            return children
        if decision in private and children[moves[decision]] not in won:
            moves[decision] = next((move for move, child in enumerate(children) if child in won), 0)
        return (children[moves[decision]],)

    reachable(game.graph.root, follow)
    return tables_of(part, goal, game.decisions, moves)
