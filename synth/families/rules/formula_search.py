"""A streamliner: each table is a formula whose weights are unknown. It can only find strategies.

CaDiCaL picks weights that beat the adversary's choices met so far, and each round adds choices that beat
those weights. So the clauses stay few, however large the game.
"""

import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from itertools import groupby, product
from operator import add, xor

from synth.families.formulas import TIES, Formula, Variable, variables_of
from synth.families.rules.decoder import winning
from synth.frontend.part import RulesPart
from synth.kernel.cells import Cell
from synth.kernel.games.rules.graph import LOSS, WIN, reachable
from synth.kernel.goal import Goal
from synth.kernel.model import Model
from synth.kernel.tables import Situation, Strategy
from synth.solvers.engine import SAT, Query, Solved

MAX_MODULUS = 32
MAX_CLAUSES = 200_000
CONFLICTS = 10_000


@dataclass(frozen=True)
class _Template:
    """A formula less its constant and weights. Each group of variables takes one of its listed weights."""

    moves: tuple[Cell, ...]
    groups: tuple[tuple[tuple[Variable, ...], tuple[int, ...]], ...]
    exclusive: bool


def formula_strategy(part: RulesPart, goal: Goal, seed: int, plain: bool = False) -> Strategy | None:
    """Winning tables that are all formulas, or all but a player who must see more than the others.

    A `plain` formula gives all its variables one weight, which makes the search quick.
    """
    if goal.within is not None:
        return None
    explored, rng = part.explored, random.Random(seed)
    for templates in _shapes(part, goal, plain):
        if (move := _WeightSearch(part, goal, templates, rng).run()) is not None:
            break
    else:
        return None
    numbers = {(table, seen): at for at, (table, seen, _) in enumerate(explored.decisions)}
    return winning(part, lambda table, seen: move(numbers[table, seen]))


def _shapes(part: RulesPart, goal: Goal, plain: bool) -> Iterator[dict[str, _Template]]:
    """The templates to try. A table that has none is free to be anything."""
    situations: dict[str, list[Situation]] = {table: [] for table in part.schemas}
    for table, situation, _ in part.explored.decisions:
        situations[table].append(situation)
    numbered = {}
    for table, schema in part.schemas.items():
        if moves := _numbering(schema.move.cells):
            variables = variables_of(schema, situations[table])
            numbered[table] = moves, [v for v in variables if (table, v.column) not in goal.ignore]
    sizes = Counter({table: len(situations[table]) for table in numbered})
    larger = [table for table, size in sizes.most_common(2) if size > min(sizes.values())]
    tried: list[dict[str, _Template]] = [{}]
    for free, ties, exclusive in product([None, *larger], TIES[:1] if plain else TIES, (False, True)):
        shape = {
            table: _template(moves, variables, ties, exclusive)
            for table, (moves, variables) in numbered.items()
            if table != free
        }
        if shape not in tried:
            tried.append(shape)
            yield shape


def _numbering(cells: tuple[Cell, ...]) -> tuple[Cell, ...]:
    if not all(cell.isdecimal() for cell in cells):
        return cells if len(cells) <= 3 else ()
    size = max(map(int, cells)) + 1
    return tuple(map(str, range(size))) if size <= MAX_MODULUS else ()


def _template(
    moves: tuple[Cell, ...], variables: list[Variable], ties: Callable[[Variable], Hashable], exclusive: bool
) -> _Template:
    size = len(moves)
    exclusive = exclusive and size > 2 and size.bit_count() == 1
    plain = {0, 1 % size} if exclusive else {0, 1 % size, size - 1}
    weights = tuple(range(size) if ties is TIES[-1] else sorted(plain))
    return _Template(
        moves, tuple((tuple(group), weights) for _, group in groupby(variables, ties)), exclusive
    )


class _WeightSearch:
    """`met` holds the adversary's choices that the model answers: for a node, some of its children.

    A value is a list of variables, one for each thing that it may be. The true one is forced to 1, and a
    further 1 could only add demands, so none is forbidden.
    """

    def __init__(
        self, part: RulesPart, goal: Goal, templates: Mapping[str, _Template], rng: random.Random
    ) -> None:
        self.explored, self.goal, self.templates, self.rng = part.explored, goal, templates, rng
        self.nodes, self.schemas, self.model = part.explored.graph.nodes, part.schemas, Model()
        self.met: dict[int, set[int]] = {}
        self.wins: dict[int, int] = {}
        self.sums: dict[Hashable, list[int]] = {}
        self.free: dict[Hashable, dict[Cell, int]] = {}
        self.constants = {table: self._unknown(len(each.moves)) for table, each in templates.items()}
        self.weights = {
            table: [self._unknown(len(weights)) for _, weights in each.groups]
            for table, each in templates.items()
        }
        self.model.clause([self._win(part.explored.graph.root)])

    def run(self) -> Callable[[int], Cell] | None:
        """The move for each decision, unless there is none or the budget runs out."""
        while len(self.model.constraints) < MAX_CLAUSES:
            answer = SAT.solve(self.model, Query(with_proof=False, work=CONFLICTS))
            if not isinstance(answer, Solved):
                break
            move = self._moves(answer.values)
            if not self._meet_losses(move):
                return move
        return None

    def _moves(self, values: Sequence[int]) -> Callable[[int], Cell]:
        def first(value: Sequence[int]) -> int:
            return next(at for at, variable in enumerate(value) if values[variable])

        formulas = {}
        for table, template in self.templates.items():
            pairs = zip(template.groups, map(first, self.weights[table]), strict=True)
            terms = tuple((v, weights[at]) for (group, weights), at in pairs for v in group if weights[at])
            formulas[table] = Formula(template.moves, terms, first(self.constants[table]), template.exclusive)
        free = {key: list(made)[first(list(made.values()))] for key, made in self.free.items()}

        @cache
        def move(decision: int) -> Cell:
            table, situation, _ = self.explored.decisions[decision]
            if table in formulas:
                return formulas[table].move(situation)
            return free.get(self._seen(decision), self.schemas[table].move.cells[0])

        return move

    def _meet_losses(self, move: Callable[[int], Cell]) -> bool:
        """Adds some plays that these moves lose, more as the rounds go on. Returns whether there are any."""

        def following(at: int) -> tuple[int, ...]:
            node = self.nodes[at]
            return (self._after(at, move(node.decision)),) if node.kind == "decide" else node.children

        root, lost = self.explored.graph.root, {LOSS}
        for at in reachable(root, following):
            if not lost.isdisjoint(following(at)):
                lost.add(at)
        for _ in range(8 + len(self.met) if root in lost else 0):
            at = root
            while at != LOSS:
                child = self.rng.choice([child for child in following(at) if child in lost])
                if self.nodes[at].kind != "decide" and child not in self.met.setdefault(at, set()):
                    self.met[at].add(child)
                    self.model.clause([self._win(child)], [self._win(at)])
                at = child
        return root in lost

    def _after(self, at: int, move: Cell) -> int:
        """A move loses if it is not legal, or breaks a given row."""
        table, situation, options = self.explored.decisions[self.nodes[at].decision]
        row = self.goal.given[table].move(situation) if table in self.goal.given else None
        allowed = move in options.index and row in (None, move)
        return self.nodes[at].children[options.index[move]] if allowed else LOSS

    def _win(self, top: int) -> int:
        """A variable that is 1 only if the team wins from there, against the choices that are met."""

        def unopened(at: int) -> tuple[int, ...]:
            return self.nodes[at].children if self.nodes[at].kind == "decide" and at not in self.wins else ()

        for at in [at for at in reachable(top, unopened) if at not in self.wins]:
            self.wins[at] = self._variable()
            if at == LOSS:
                self.model.clause([], [self.wins[at]])
            elif self.nodes[at].kind == "decide":
                for move, made in self._made(self.nodes[at].decision).items():
                    if (child := self._after(at, move)) != WIN:
                        self.model.clause([self.wins[child]] if child != LOSS else [], [self.wins[at], made])
        return self.wins[top]

    def _made(self, decision: int) -> Mapping[Cell, int]:
        table, situation, _ = self.explored.decisions[decision]
        if table not in self.templates:
            if (seen := self._seen(decision)) not in self.free:
                cells = self.schemas[table].move.cells
                self.free[seen] = dict(zip(cells, self._unknown(len(cells)), strict=True))
            return self.free[seen]
        template, value = self.templates[table], self.constants[table]
        size, plus = len(template.moves), xor if template.exclusive else add
        for (group, weights), unknown in zip(template.groups, self.weights[table], strict=True):
            numbers = [variable.value(situation) for variable in group]
            terms = tuple(reduce(plus, (number * weight for number in numbers)) % size for weight in weights)
            if not any(terms):
                continue
            if (key := (value[0], unknown[0], terms)) not in self.sums:
                after = self.sums[key] = [self._variable() for _ in range(size)]
                for (before, was), (term, taken) in product(
                    enumerate(value), zip(terms, unknown, strict=True)
                ):
                    self.model.clause([after[plus(before, term) % size]], [was, taken])
            value = self.sums[key]
        return dict(zip(template.moves, value, strict=True))

    def _seen(self, decision: int) -> Hashable:
        table, situation, _ = self.explored.decisions[decision]
        pairs = zip(self.explored.columns[table], situation, strict=True)
        return table, *(cell for column, cell in pairs if (table, column) not in self.goal.ignore)

    def _unknown(self, size: int) -> list[int]:
        value = [self._variable() for _ in range(size)]
        self.model.clause(value)
        return value

    def _variable(self) -> int:
        self.model.integer(("formula", len(self.model.highs)), 1)
        return len(self.model.highs) - 1
