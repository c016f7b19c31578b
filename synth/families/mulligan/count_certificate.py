"""A short proof as a certificate. Its multipliers are the very numbers that the argument prints."""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from synth.families.mulligan.history_counts import Answer, Proof, Reply, Split
from synth.formats.cases import count_leaf, count_lines, split
from synth.kernel.certificate import Certificate
from synth.kernel.checker import CASES, COUNTING, LOWERING, opposite
from synth.kernel.games.mulligan.encoding import MulliganEncoding
from synth.kernel.games.mulligan.histories import UNNAMED
from synth.kernel.games.mulligan.reductions import reduce_deck
from synth.kernel.games.mulligan.setting import COLOURS, OTHER_COLOUR, sequences
from synth.kernel.goal import Goal
from synth.kernel.model import Constraint, total


def certify(encoding: MulliganEncoding, proof: Proof) -> Certificate:
    recipe = {**encoding.exact_recipe(Goal()), "tiers": proof.tiers}
    pools = reduce_deck(encoding.setting, proof.tiers, dominance=True, pooling=True).bob_groups
    if any(len({proof.weights.get(card, 0) for card in pool.cards}) > 1 for pool in pools):
        recipe["reductions"] = ["counting", "dominance"]
    writer, part = _Writer(encoding, recipe, proof), encoding.setting.name
    if proof.answer is None:
        return Certificate(COUNTING, part, recipe, count_lines(writer.multipliers("", ())))
    return Certificate(CASES, part, recipe, "".join(writer.tree(proof.answer, proof.start, "", ())), LOWERING)


class _Assumption(NamedTuple):
    """A limit on how many histories with `level` Mulligans play `colour`, once Bob has played `bob`."""

    bob: str
    level: int
    colour: str
    constraint: Constraint


class _Writer:
    def __init__(self, encoding: MulliganEncoding, recipe: dict[str, object], proof: Proof) -> None:
        self.proof, self.counts = proof, encoding.formulate(recipe, Goal())
        counts, model = self.counts, self.counts.model
        cases = {case for listener in proof.told for case in listener.cases}
        self.told = [listener for listener in counts.deck.listeners if listener.cases[0] in cases]
        labels, groups = {listener.label for listener in self.told}, counts.deck.bob_groups
        # The constraints that limit the told cases' plays and guesses, by Bob's plays so far.
        self.limits: dict[str, list[int]] = {}
        covers = []
        for at, (terms, _) in enumerate(model.constraints):
            for kind, label, bob, *_ in [model.names[v] for v, weight in terms if weight > 0][:1]:
                if kind == "send":
                    covers.append(at)
                elif label in labels:
                    self.limits.setdefault(str(bob), []).append(at)
        # The constraints that count Bob's choices, each with his plays and his card's weight.
        choices = list(zip(model.demands, product(sequences(counts.setting.rounds), groups), strict=True))
        for at, ((listener, bob), group) in zip(covers, product(counts.guesses, groups), strict=True):
            choices += [(at, (bob, group))] * (listener in self.told)
        self.choices = [(at, bob, proof.weights.get(group.cards[0], 0)) for at, (bob, group) in choices]

    def tree(
        self, answer: Answer | None, position: tuple[int, ...], bob: str, case: tuple[_Assumption, ...]
    ) -> Iterator[str]:
        match answer:
            case None:
                yield count_leaf(self.multipliers(bob, case))
            case Reply(colour, left, then):
                yield from self.tree(then, left, bob + colour, case)
            case Split(level, most, few, more):
                red = total(self.counts.splits[each, bob, UNNAMED]["R"].get(level, 0) for each in self.told)
                at_most = Constraint(tuple(sorted(red.terms.items())), most)
                yield split(at_most)
                yield from self.tree(few, position, bob, (*case, _Assumption(bob, level, "R", at_most)))
                other = _Assumption(bob, level, "B", opposite(at_most))
                yield from self.tree(more or _mirrored(few, position), position, bob, (*case, other))

    def multipliers(self, opening: str, case: tuple[_Assumption, ...]) -> dict[int, int]:
        """Counts the choices that begin with `opening`, and cancels variables from the last round back."""
        constraints = [*self.counts.model.constraints, *(each.constraint for each in case)]
        weights: Counter[int] = Counter()
        found = {}

        def add(at: int, times: int) -> None:
            found[at] = times
            for variable, weight in constraints[at].terms:
                weights[variable] += times * weight

        for at, bob, weight in self.choices:
            if bob.startswith(opening):
                add(at, weight)
        # Of two assumptions about the same histories, the later is the tighter.
        assumed = {each[:3]: at for at, each in enumerate(case, len(constraints) - len(case))}
        for bob in sorted(self.limits, key=len, reverse=True):
            for (where, level, colour), at in assumed.items():
                if where == bob and colour == opening[len(bob)]:
                    worth = {each: self._worth(weights, bob, level, each) for each in COLOURS}
                    add(at, worth[colour] - worth[OTHER_COLOUR[colour]])
            held = [{v for v, weight in constraints[at].terms if weight > 0} for at in self.limits[bob]]
            # A dear guess is limited again by a later constraint, which takes what is left of its weight.
            for place, at in enumerate(self.limits[bob]):
                add(at, max(0, *(-weights[v] for v in held[place].difference(*held[place + 1 :]))))
        return dict(sorted(found.items()))

    def _worth(self, weights: Counter[int], bob: str, level: int, colour: str) -> int:
        plays = total(self.counts.splits[each, bob, UNNAMED][colour].get(level, 0) for each in self.told)
        return max(-weights[variable] for variable in plays.terms)


def _mirrored(answer: Answer, position: tuple[int, ...]) -> Answer:
    """The same answer with this round's colours swapped."""
    if isinstance(answer, Reply):
        return answer._replace(colour=OTHER_COLOUR[answer.colour])
    assert answer.more
    most = position[answer.level] - answer.most - 1
    return Split(answer.level, most, _mirrored(answer.more, position), _mirrored(answer.few, position))
