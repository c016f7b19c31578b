"""Reading moves off a solution, those of the decisions that have no variable included."""

from collections.abc import Container, Mapping, Sequence

from synth.families.family import Problem
from synth.formats.cases import count_lines
from synth.frontend.part import RulesPart
from synth.kernel.certificate import Certificate
from synth.kernel.checker import COUNTING
from synth.kernel.encoding import Recipe
from synth.kernel.game import Goal
from synth.kernel.games.rules.exact import RulesFormulation
from synth.kernel.games.rules.formula import RELEASED
from synth.kernel.games.rules.graph import LOSS, WIN, Explored, Graph, reachable
from synth.kernel.games.rules.reduce import ILLEGAL, Reduced
from synth.kernel.games.rules.restriction import kept_columns, project
from synth.kernel.referee import Policy
from synth.kernel.tables import Strategy, Table


def problem_of(part: RulesPart, recipe: Recipe, goal: Goal) -> Problem:
    """For any recipe that a certificate can cite."""
    formulation = part.encoding.formulate(recipe, goal)
    if not isinstance(formulation, RulesFormulation):
        return Problem(formulation.model, None, recipe)
    return Problem(
        formulation.model, lambda values: widened(decode(formulation, values), part.explored, goal), recipe
    )


def widened(policy: Policy, explored: Explored, goal: Goal) -> Policy:
    """A policy for `restricted(explored, goal)`, as one for the game itself."""
    kept = kept_columns(explored, goal)
    return (lambda table, situation: policy(table, project(kept, table, situation))) if kept else policy


def arising(part: RulesPart, policy: Policy) -> Strategy:
    """The rows that a policy's plays call on. Following the graph is far quicker than running the rules."""
    return _followed(part, policy)[0]


def winning(part: RulesPart, policy: Policy) -> Strategy | None:
    """Those rows, unless a play is lost."""
    tables, met = _followed(part, policy)
    return None if met[0] == LOSS else tables


def _followed(part: RulesPart, policy: Policy) -> tuple[Strategy, list[int]]:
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

    return tables, reachable(explored.graph.root, follow)


def openings(graph: Graph) -> list[int]:
    """Where plays first wait for the team, or end without it."""
    nodes = graph.nodes
    opening = reachable(graph.root, lambda at: () if nodes[at].kind == "decide" else nodes[at].children)
    return [at for at in opening if nodes[at].kind in ("decide", "end")]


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
    moves = {**chosen, **{decision: min(options, default=0) for decision, options in right.items()}}
    rows = {explored.decisions[at][:2]: explored.decisions[at].options.cells[moves[at]] for at in moves}
    return winning(part, lambda *row: rows.get(row))


def by_induction(part: RulesPart, goal: Goal) -> Strategy | Certificate:
    """Where each row has one node, folding the graph settles the game. A lost game's model is one clause."""
    game = part.encoding.reduced(goal)
    if game.graph.root == LOSS:
        return Certificate(COUNTING, part.name, part.encoding.exact_recipe(goal), count_lines({0: 1}))
    return arising(part, widened(policy_of(game, {}, range(len(game.decisions))), part.explored, goal))


def decode(formulation: RulesFormulation, solution: Sequence[int]) -> Policy:
    true = [atom for atom, variable in formulation.atoms.items() if solution[variable]]
    chosen = {decision: option for decision, option in true if option != RELEASED}
    released = {decision for decision, option in true if option == RELEASED}
    return policy_of(formulation.game, chosen, formulation.game.private, released)


def policy_of(
    game: Reduced, chosen: Mapping[int, int], private: Container[int], released: Container[int] = ()
) -> Policy:
    moves = _moves(game, chosen, private, released)
    rows = {
        (table, situation): options.cells[moves[at]]
        for at, (table, situation, options) in enumerate(game.decisions)
    }
    return lambda table, situation: rows.get((table, situation))


def _moves(
    game: Reduced, chosen: Mapping[int, int], private: Container[int], released: Container[int]
) -> dict[int, int]:
    """An option for every decision, from those that a solution chose."""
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
    return moves
