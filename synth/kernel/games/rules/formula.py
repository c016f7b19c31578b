"""The reduced game as one formula without negation, over facts such as "this decision takes that option"."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

from synth.kernel.games.rules.graph import LOSS, WIN, Node
from synth.kernel.games.rules.pseudo_boolean import PseudoBoolean
from synth.kernel.games.rules.reduce import Reduced

FALSE, TRUE = LOSS, WIN
# Stands for an option: the decision is free to depart from its row in `--near`.
RELEASED = -1
# Copying a shared gate's members into its users must stay cheap.
MAX_COPIED = 64


class Atom(NamedTuple):
    decision: int
    option: int


class Gate(NamedTuple):
    kind: Literal["all", "any"]
    members: tuple[int, ...]


Term: TypeAlias = Atom | Gate | PseudoBoolean
_atom: Callable[[tuple[int, int]], Atom] = partial(tuple.__new__, Atom)


class Formula:
    """Terms are known by their index, and equal terms are one. Members come before their gates."""

    def __init__(self, game: Reduced) -> None:
        self.terms: list[Term] = [Gate("any", ()), Gate("all", ())]
        self._known = {term: at for at, term in enumerate(self.terms)}
        wins = {LOSS: FALSE, WIN: TRUE}
        for at in game.live:
            node = game.graph.nodes[at]
            if at in game.pseudo_booleans:
                wins[at] = self._add(game.pseudo_booleans[at])
            elif node.kind == "adversary":
                wins[at] = self._gate("all", [wins[child] for child in node.children])
            elif node.kind == "toll":
                wins[at] = self._gate(
                    "all", [self._add(Atom(node.decision, RELEASED)), wins[node.children[0]]]
                )
            elif node.decision in game.private:
                wins[at] = self._gate("any", [wins[child] for child in node.children])
            elif sum(node.children) == WIN:
                # The commonest by far: one option wins at once, and the others lose.
                wins[at] = self._add(_atom((node.decision, node.children.index(WIN))))
            else:
                wins[at] = self._decision(node, wins)
        self.root = wins[game.graph.root]
        self._known.clear()
        self.members = [term.members if type(term) is Gate else () for term in self.terms].__getitem__

    def options(self, live: Sequence[int]) -> dict[int, dict[int, Atom]]:
        """The atoms that these terms name, by decision and option."""
        found: defaultdict[int, dict[int, Atom]] = defaultdict(dict)
        for term in map(self.terms.__getitem__, live):
            if type(term) is Atom:
                found[term.decision][term.option] = term
            elif type(term) is PseudoBoolean:
                for each, weights in zip(term.decisions, term.weights, strict=True):
                    found[each] |= {option: _atom((each, option)) for option in range(len(weights))}
        return found

    def decision_depths(self, live: Sequence[int]) -> dict[int, int]:
        """How few "any" gates lie between the root and an atom of each decision."""
        terms, decisions = {self.root: 0}, dict[int, int]()
        for at in reversed(live):
            term, depth = self.terms[at], terms[at]
            if type(term) is Atom:
                if depth <= decisions.get(term.decision, depth):
                    decisions[term.decision] = depth
            elif type(term) is Gate:
                depth += term.kind == "any"
                for member in term.members:
                    if depth <= terms.get(member, depth):
                        terms[member] = depth
        return decisions

    def steps(self, at: int) -> dict[int, int]:
        """If the term only says that some decisions take some options, which. Otherwise empty."""
        term = self.terms[at]
        if not isinstance(term, Gate) or term.kind != "all":
            return {}
        parts = [self.terms[member] for member in term.members]
        moves = [part for part in parts if isinstance(part, Atom) and part.option != RELEASED]
        return dict(moves) if len(moves) == len(parts) else {}

    def _decision(self, node: Node, wins: dict[int, int]) -> int:
        options: dict[int, list[int]] = {}
        for option, child in enumerate(node.children):
            if child != LOSS and wins[child] != FALSE:
                options.setdefault(wins[child], []).append(option)
        never_loses = sum(map(len, options.values())) == len(node.children)
        ways = [self._add(_atom((node.decision, option))) for option in options.pop(TRUE, ())]
        if never_loses and len(options) <= 1:
            # Whatever does not win at once leads to the same place, so there is no need to say which.
            return self._gate("any", [*ways, *(options or [TRUE])])
        for rest, group in options.items():
            taken = self._gate("any", [self._add(_atom((node.decision, option))) for option in group])
            ways.append(self._gate("all", [taken, rest]))
        return self._gate("any", ways)

    def _gate(self, kind: Literal["all", "any"], parts: Iterable[int]) -> int:
        settled = FALSE if kind == "all" else TRUE
        members: set[int] = set()
        for part in parts:
            if part == settled:
                return settled
            term = self.terms[part]
            if type(term) is Gate and term.kind == kind and self._worth_copying(term):
                members.update(term.members)
            else:
                members.add(part)
        return members.pop() if len(members) == 1 else self._add(Gate(kind, tuple(sorted(members))))

    def _worth_copying(self, gate: Gate) -> bool:
        return len(gate.members) <= MAX_COPIED and (
            gate.kind == "any" or all(isinstance(self.terms[at], Atom) for at in gate.members)
        )

    def _add(self, term: Term) -> int:
        at = self._known.setdefault(term, len(self.terms))
        if at == len(self.terms):
            self.terms.append(term)
        return at
