"""The formula as a constraint model.

`move[table, seen..., option]` is 1 if the table takes that option. `win[n]` is 1 only if the team wins
subgame n. `released[table, seen...]` is 1 if that row of `--near` may change.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, combinations
from math import inf

from synth.kernel.games.rules.formula import MAX_COPIED, RELEASED, Atom, Formula, Gate
from synth.kernel.games.rules.graph import reachable
from synth.kernel.games.rules.pseudo_boolean import PseudoBoolean
from synth.kernel.games.rules.reduce import ILLEGAL, Reduced
from synth.kernel.model import Formulation, Linear, Model


class RulesFormulation(Formulation):
    """`atoms` gives the variable for each fact about the reduced `game`."""

    def __init__(self, game: Reduced, within: int | None, by_table: bool = False) -> None:
        self.game, self.formula, self.model = game, Formula(game), Model()
        self.atoms: dict[Atom, int] = {}
        self.gates: dict[int, int] = {}
        live = reachable(self.formula.root, self.formula.members)
        self.uses = Counter(chain.from_iterable(map(self.formula.members, live)))
        self._declare(live, within, by_table)
        self._pending: list[int] = []
        self._require(self.formula.root, [])
        for at in self._pending:
            self._require(at, [self.gates[at]])
        self._exclude_rivals()

    def _declare(self, live: Sequence[int], within: int | None, by_table: bool) -> None:
        """Each decision takes one of the options that the formula mentions: no other can be better."""
        options = self.formula.options(live)
        # Symmetry breaking goes by the order of the variables, and does most good on the opening moves.
        depths = self.formula.decision_depths(live)
        order = sorted(options, key=lambda at: (depths.get(at, inf), at))
        if by_table:
            tables = list(dict.fromkeys(self.game.decisions[at].table for at in order))
            order.sort(key=lambda at: tables.index(self.game.decisions[at].table))
        for decision in order:
            table, situation, known = self.game.decisions[decision]
            wanted = {option: atom for option, atom in options[decision].items() if option != RELEASED}
            row = ILLEGAL if within is None or not wanted else self.game.near.get(decision, ILLEGAL)
            if row != ILLEGAL:
                wanted[row] = Atom(decision, row)
            if listed := sorted(wanted):
                moves = self.model.one_of([("move", table, *situation, known.cells[at]) for at in listed])
                self.atoms.update(zip(map(wanted.__getitem__, listed), moves, strict=True))
            if row != ILLEGAL or RELEASED in options[decision]:
                [released] = self.model.booleans([("released", table, *situation)])
                self.atoms[Atom(decision, RELEASED)] = released
                if row != ILLEGAL:
                    self.model.clause([released, self.atoms[Atom(decision, row)]])
        if within is not None:
            changes = {variable: 1 for atom, variable in self.atoms.items() if atom.option == RELEASED}
            self.model.limit(changes, within)

    def _require(self, top: int, guard: list[int]) -> None:
        """`top` holds, if the guard's variable is 1. Under a guard, a shared part has its own variable."""
        terms = self.formula.terms

        def opened(at: int) -> bool:
            return not guard or at == top or self.uses[at] == 1

        def conjuncts(at: int) -> tuple[int, ...]:
            term = terms[at]
            return term.members if isinstance(term, Gate) and term.kind == "all" and opened(at) else ()

        for at in reachable(top, conjuncts):
            term = terms[at]
            if isinstance(term, Atom) or not opened(at):
                self.model.clause([self._literal(at)], guard, demand=not guard)
            elif isinstance(term, PseudoBoolean):
                waived = len(guard) - Linear(dict.fromkeys(guard, 1))
                term.require(self.model, lambda decision, option: self.atoms[Atom(decision, option)], waived)
            elif term.kind == "any":
                self.model.clause(map(self._literal, term.members), guard, demand=not guard)

    def _exclude_rivals(self) -> None:
        """A move made in several steps is still one move. Counting arguments need to be told so."""
        groups: dict[int, dict[int, dict[int, int]]] = {}
        for at, variable in self.gates.items():
            if steps := self.formula.steps(at):
                groups.setdefault(min(steps), {})[variable] = steps
        for first, rivals in groups.items():
            # An option that none of them starts with may be a whole move by itself.
            started = {steps[first] for steps in rivals.values()}
            for option in range(len(self.game.decisions[first].options.cells)):
                if option not in started and Atom(first, option) in self.atoms:
                    rivals[self.atoms[Atom(first, option)]] = {first: option}
            if 2 < len(rivals) <= MAX_COPIED and all(
                any(other.get(decision, option) != option for decision, option in one.items())
                for one, other in combinations(rivals.values(), 2)
            ):
                self.model.limit(dict.fromkeys(rivals, 1), 1)

    def _literal(self, at: int) -> int:
        term = self.formula.terms[at]
        if type(term) is Atom:
            return self.atoms[term]
        if at not in self.gates:
            [self.gates[at]] = self.model.booleans([("win", len(self.gates))])
            self._pending.append(at)
        return self.gates[at]
