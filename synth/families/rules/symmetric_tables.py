"""A streamliner: tables that treat values alike, or players who follow one rule. It only finds strategies."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TypeAlias

from synth.families.renamings import Renamings, Row, renamings
from synth.families.rules.decoder import completed
from synth.frontend.part import RulesPart
from synth.kernel.games.rules.exact import RulesFormulation
from synth.kernel.games.rules.restriction import kept_columns, project
from synth.kernel.goal import Goal
from synth.kernel.model import Constraint
from synth.kernel.tables import Strategy
from synth.solvers.drawing import Drawing
from synth.solvers.engine import SAT, GaveUp, Query, Solved
from synth.solvers.orbits import Permutation, fold, orbits

MOST_MOVES, MOST_GROUPS, MOST_TURNS, DRAWS = 50_000, 6, 4, 200
# The conflicts for one group. Over all groups, the constraints folded and a charge for giving up.
CONFLICTS, WORK, GIVING_UP = 20_000, 200_000, 40_000
# A table's name, and a row of it.
Move: TypeAlias = tuple[str, Row]


def symmetric_strategy(part: RulesPart, goal: Goal) -> Strategy | None:
    """Tries renamings in all the tables, then shared rules, and then renamings in each table alone."""
    if sum(len(each.options.cells) for each in part.explored.decisions) > MOST_MOVES:
        return None
    search = _OrbitSearch(part, goal)
    groups = {table: [*islice(renamings(rows), MOST_GROUPS)] for table, rows in search.rows.items()}

    def everywhere(kind: str) -> list[Permutation]:
        firsts = {table: next((g for g in each if g.kind == kind), None) for table, each in groups.items()}
        return [image for table, group in firsts.items() if group for image in search.renamed(table, group)]

    search.improve(map(everywhere, ("any", "even", "shift")))
    values = search.kept
    search.improve([turn, *more] for turn in search.turns() for more in dict.fromkeys([(), tuple(values)]))
    if search.kept is values:
        for table in sorted(groups, key=lambda table: -len(search.rows[table])):
            search.improve([*search.kept, *search.renamed(table, group)] for group in groups[table])
    return search.best


class _OrbitSearch:
    """The exact model leaves out moves that cannot matter, but a rule must state them too.

    So every move gets a further variable, and the groups act on those. `kept` is the best group so far.
    """

    def __init__(self, part: RulesPart, goal: Goal) -> None:
        exact = part.encoding.formulate(part.encoding.exact_recipe(goal), goal)
        assert isinstance(exact, RulesFormulation)
        self.part, self.goal, self.exact, self.model = part, goal, exact, exact.model.copy()
        kept = kept_columns(part.explored, goal)
        self.columns = {table: project(kept, table, names) for table, names in part.explored.columns.items()}
        self.numbers: dict[Move, int] = {}
        self.rows: dict[str, list[Row]] = defaultdict(list)
        self.options: list[Sequence[int]] = []
        for table, seen, options in exact.game.decisions:
            moves = [(table, (*seen, cell)) for cell in options.cells]
            self.options.append(variables := self.model.booleans([*moves]))
            self.model.limit(dict.fromkeys(variables, 1), 1)
            self.numbers.update(zip(moves, variables, strict=True))
            self.rows[table] += [row for _, row in moves]
        self._hand_over()
        self.kept: list[Permutation] = []
        self.best: Strategy | None = None
        self.work = 0

    def _hand_over(self) -> None:
        """Pairs the two variables of each move as `twins`, and drops the demand that each row have a move."""
        self.twins, rows = list(range(len(self.model.highs))), defaultdict(list)
        for (decision, option), one in self.exact.atoms.items():
            other = self.options[decision][option]
            self.twins[one], self.twins[other] = other, one
            rows[decision].append((one, -1))
        waived = {Constraint(tuple(sorted(terms)), -1) for terms in rows.values()}
        constraints, self.model.constraints, self.model.demands = self.model.constraints, [], []
        for constraint in constraints:
            # A second copy is a demand of the game's own.
            if constraint in waived:
                waived.remove(constraint)
            else:
                self.model.constraints.append(constraint)

    def improve(self, groups: Iterable[list[Permutation]]) -> None:
        """Keeps the group with the fewest orbits that has a strategy, if they are fewer than before."""

        def count(generators: list[Permutation]) -> int:
            return len(orbits(len(self.model.highs), generators))

        for generators in sorted(groups, key=count) if self.work < WORK else ():
            if self.work >= WORK or count(generators) >= count(self.kept):
                return
            if found := self._solve(generators):
                self.best, self.kept = found, generators

    def _solve(self, generators: list[Permutation]) -> Strategy | None:
        game, model = self.exact.game, self.model.copy()
        orbit_of = {at: orbit[0] for orbit in orbits(len(model.highs), generators) for at in orbit}
        tied = []
        for decision, variables in enumerate(self.options):
            # A row whose every move has a like one under the group can have none, and must not arise.
            if decision not in game.private and 1 in Counter(orbit_of[at] for at in variables).values():
                tied.append(decision)
                model.clause([variables[game.given[decision]]] if decision in game.given else variables)
        folded = fold(model, [*generators, self.twins])
        answer = SAT.solve(folded.model, Query(with_proof=False, work=CONFLICTS))
        self.work += len(model.constraints) + GIVING_UP * isinstance(answer, GaveUp)
        if not isinstance(answer, Solved):
            return None
        values = folded.unfold(answer.values)
        chosen = {decision: option for (decision, option), at in self.exact.atoms.items() if values[at]}
        chosen |= {at: [values[variable] for variable in self.options[at]].index(1) for at in tied}
        return completed(self.part, self.goal, chosen, game.private)

    def renamed(self, table: str, group: Renamings) -> list[Permutation]:
        images = (
            self._permutation({(table, row): (table, group.apply(names, row)) for row in self.rows[table]})
            for names in group.generators
        )
        return found if all(found := list(images)) else []

    def turns(self) -> Iterator[Permutation]:
        """Ways to pass each player's rule to another, as around a circle. They keep who sees what."""
        drawing, tables = Drawing(), list(self.columns)
        for table in tables:
            drawing.vertex(len(self.rows[table]))
        names = list(dict.fromkeys(name for each in self.columns.values() for name in each))
        for name in names:
            seeing = [at for at, table in enumerate(tables) if name in self.columns[table]]
            drawing.vertex(name if len(seeing) == len(tables) else None, *seeing)
        shapes = {}
        for element in drawing.random_automorphisms(DRAWS * (len(tables) > 1)):
            if len(cycles := orbits(len(tables), [element])) < len(tables):
                shapes[len(cycles), len(orbits(len(element), [element]))] = element
        for _, element in sorted(shapes.items())[:MOST_TURNS]:
            new = {name: names[element[at] - len(tables)] for at, name in enumerate(names, len(tables))}
            images: dict[Move, Move] = {}
            for table, heir in zip(tables, map(tables.__getitem__, element), strict=False):
                order = [*map([new[name] for name in self.columns[table]].index, self.columns[heir]), -1]
                images |= {(table, row): (heir, tuple(row[at] for at in order)) for row in self.rows[table]}
            if image := self._permutation(images):
                yield image

    def _permutation(self, images: Mapping[Move, Move]) -> Permutation:
        """Empty if some image is no move of the game."""
        if not all(image in self.numbers for image in images.values()):
            return ()
        moved = {self.numbers[move]: self.numbers[image] for move, image in images.items()}
        return tuple(moved.get(at, at) for at in range(len(self.model.highs)))
