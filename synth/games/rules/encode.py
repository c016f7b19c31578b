"""The formula as a constraint model.

`move[table, seen..., option]` is 1 if the table takes that option. `win[n]` is 1 only if the team wins
subgame n. `released[table, seen...]` is 1 if that row of `--near` may change.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from synth.core.game import Formulation, Goal
from synth.core.model import Linear, Model
from synth.core.replay import Policy
from synth.games.rules.explore import Explored
from synth.games.rules.formula import RELEASED, Atom, Formula, Gate
from synth.games.rules.graph import reachable
from synth.games.rules.reduce import ILLEGAL, Reduced


def encode(explored: Explored, goal: Goal) -> Formulation:
    encoder = _Encoder(Reduced(explored, goal), goal.within)
    return Formulation(encoder.model, encoder.lift, shortfall=_shortfall)


def _shortfall(demands: int, met: int) -> str:
    return f"The adversary can set the team {demands:,} different tasks; any tables meet at most {met:,}."


class _Encoder:
    def __init__(self, game: Reduced, within: int | None) -> None:
        self.game, self.formula, self.model = game, Formula(game), Model()
        self.atoms: dict[Atom, int] = {}
        self.gates: dict[int, int] = {}
        terms = self.formula.terms
        live = reachable(self.formula.root, self.formula.members)
        self.uses = Counter(member for at in live for member in self.formula.members(at))
        self._declare({term for at in live if isinstance(term := terms[at], Atom)}, within)
        self._pending: list[int] = []
        for clause in self._clauses(self.formula.root, required=True):
            self.model.clause(clause, demand=True)
        for at in self._pending:
            for clause in self._clauses(at, required=False):
                self.model.clause(clause, [self.gates[at]])

    def lift(self, solution: Sequence[int]) -> Policy:
        true = [atom for atom, variable in self.atoms.items() if solution[variable]]
        chosen = {decision: option for decision, option in true if option != RELEASED}
        moves = self.game.moves(chosen, {decision for decision, option in true if option == RELEASED})
        rows = {
            (table, situation): options.cells[moves[at]]
            for at, (table, situation, options) in enumerate(self.game.decisions)
        }
        return lambda table, situation: rows.get((table, situation))

    def _declare(self, atoms: set[Atom], within: int | None) -> None:
        """Each decision takes one of the options that the formula mentions: no other can be better."""
        options: dict[int, set[int]] = {}
        for decision, option in atoms:
            options.setdefault(decision, set()).add(option)
        for decision in sorted(options):
            table, situation, known = self.game.decisions[decision]
            wanted = options[decision] - {RELEASED}
            row = ILLEGAL if within is None or not wanted else self.game.near.get(decision, ILLEGAL)
            moves = []
            for option in sorted(wanted | {row} - {ILLEGAL}):
                moves.append(self._variable("move", table, *situation, known.cells[option]))
                self.atoms[Atom(decision, option)] = moves[-1]
            if moves:
                self.model.at_most(Linear(dict.fromkeys(moves, 1)), 1)
                self.model.clause(moves)
            if row != ILLEGAL or RELEASED in options[decision]:
                released = self.atoms[Atom(decision, RELEASED)] = self._variable(
                    "released", table, *situation
                )
                if row != ILLEGAL:
                    self.model.clause([released, self.atoms[Atom(decision, row)]])
        if within is not None:
            changes = {variable: 1 for atom, variable in self.atoms.items() if atom.option == RELEASED}
            self.model.at_most(Linear(changes), within)

    def _clauses(self, top: int, required: bool) -> Iterator[list[int]]:
        """Clauses that together say `top`. A shared part has its own variable, unless all is `required`."""
        terms = self.formula.terms

        def opened(at: int) -> bool:
            return required or at == top or self.uses[at] == 1

        def conjuncts(at: int) -> tuple[int, ...]:
            term = terms[at]
            return term.members if isinstance(term, Gate) and term.kind == "all" and opened(at) else ()

        for at in reachable(top, conjuncts):
            term = terms[at]
            if not isinstance(term, Gate) or not opened(at):
                yield [self._literal(at)]
            elif term.kind == "any":
                yield [self._literal(member) for member in term.members]

    def _literal(self, at: int) -> int:
        term = self.formula.terms[at]
        if isinstance(term, Atom):
            return self.atoms[term]
        if at not in self.gates:
            self.gates[at] = self._variable("win", len(self.gates))
            self._pending.append(at)
        return self.gates[at]

    def _variable(self, *name: str | int) -> int:
        self.model.integer(name, 1)
        return len(self.model.highs) - 1
