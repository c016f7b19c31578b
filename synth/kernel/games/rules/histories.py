"""A relaxation in sequence form (Koller, Megiddo and von Stengel), with interchangeable histories counted.

A history is the moves that a play has made, less the informed ones, and it is live if the tables make them.
A fork is a history and a decision that can come next. Forks whose options win the same tasks and open the
same forks are of one kind. `histories[kind, outcome]` counts the live forks of a kind whose move has that
outcome, and `win[n]` is 1 if a history is live and the team wins from the adversary's node after it.
Any winning tables give a solution. `--near` is not modelled, which only relaxes.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

from synth.kernel.errors import TooLarge
from synth.kernel.games.rules.free import informed
from synth.kernel.games.rules.graph import LOSS, WIN
from synth.kernel.games.rules.reduce import Reduced
from synth.kernel.model import Formulation, Linear, Model, total

RECIPE = {"name": "rules-histories", "version": 1}
MAX_STEPS = 2_000_000
EMPTY = 0


class Outcome(NamedTuple):
    """The tasks that a history wins outright, and the kinds of its forks, with repeats."""

    tasks: tuple[int, ...]
    kinds: tuple[int, ...]


class Histories:
    """A task is to win from a node after a history. Histories are numbered, each after its prefixes.

    `forks[history][decision][option]` is a longer history. `gates` has the adversary's nodes that win a
    task, and the tasks that they set in turn. Those that the root sets are `demands`.
    """

    def __init__(self, game: Reduced, steps: int = MAX_STEPS) -> None:
        self.game, self.steps, self.informed = game, steps, informed(game.graph, game.live)
        self.forks: list[dict[int, dict[int, int]]] = [{}]
        self.won: list[list[int]] = [[]]
        self.tasks: dict[tuple[int, int], int] = {}
        self.gates: dict[tuple[int, int], tuple[list[int], list[int]]] = {}
        self._pending: list[tuple[int, int]] = []
        nodes, openings = game.graph.nodes, [game.graph.root]
        seen = set(openings)
        for at in openings:
            if nodes[at].kind == "adversary":
                openings += [child for child in nodes[at].children if child not in seen]
                seen.update(nodes[at].children)
        self.demands = [self._task(at, EMPTY) for at in openings if nodes[at].kind != "adversary"]
        for task, start in enumerate(self._pending):
            self._unfold(task, start)
        self.kinds: dict[tuple[Outcome, ...], int] = {}
        self.kind_of: dict[tuple[int, int], int] = {}
        self.outcomes: dict[int, Outcome] = {}
        for history in reversed(range(len(self.forks))):
            self._classify(history)

    def _task(self, at: int, history: int) -> int:
        if (task := self.tasks.setdefault((at, history), len(self._pending))) == len(self._pending):
            self._pending.append((at, history))
        return task

    def _unfold(self, task: int, start: tuple[int, int]) -> None:
        """Follows all the team's moves, as far as a win or the adversary's turn."""
        places, seen = [start], {start}
        for at, history in places:
            kind, children, decision, _ = self.game.graph.nodes[at]
            self.steps -= 1 + len(children)
            if self.steps < 0:
                raise TooLarge("The game has too many histories to count them.")
            if at == WIN:
                self.won[history].append(task)
            elif kind == "decide":
                for option, child in enumerate(children):
                    place = child != LOSS and (child, self._after(history, decision, option))
                    if place and place not in seen:
                        seen.add(place)
                        places.append(place)
            elif at != LOSS:
                if (at, history) not in self.gates:
                    self.gates[at, history] = [], [self._task(child, history) for child in children]
                self.gates[at, history][0].append(task)

    def _after(self, history: int, decision: int, option: int) -> int:
        if decision in self.informed:
            return history
        longer = self.forks[history].setdefault(decision, {}).setdefault(option, len(self.forks))
        if longer == len(self.forks):
            self.forks.append({})
            self.won.append([])
        return longer

    def _classify(self, history: int) -> None:
        for decision, options in self.forks[history].items():
            outcomes = tuple(sorted({self.outcomes[longer] for longer in options.values()}))
            self.kind_of[history, decision] = self.kinds.setdefault(outcomes, len(self.kinds))
        kinds = sorted(self.kind_of[history, decision] for decision in self.forks[history])
        self.outcomes[history] = Outcome(tuple(self.won[history]), tuple(kinds))


class HistoriesFormulation(Formulation):
    """`counts` has the variable for each kind and outcome."""

    def __init__(self, histories: Histories) -> None:
        self.histories, self.counts = histories, dict[tuple[int, Outcome], int]()
        self.model = model = Model()
        start = histories.outcomes[EMPTY]
        ways: dict[int, list[Linear | int]] = defaultdict(list, {task: [1] for task in start.tasks})
        forks: dict[int, list[Linear | int]] = defaultdict(list)
        most = Counter(start.kinds)
        for kind in start.kinds:
            forks[kind].append(1)
        # A kind's number is above those of the kinds that it opens.
        for outcomes, kind in reversed(histories.kinds.items()):
            taken, widest = [], Counter[int]()
            for number, outcome in enumerate(outcomes):
                taken.append(count := model.integer(("histories", kind, number), most[kind]))
                [self.counts[kind, outcome]] = count.terms
                widest |= Counter(outcome.kinds)
                for task in outcome.tasks:
                    ways[task].append(count)
                for opened in outcome.kinds:
                    forks[opened].append(count)
            model.at_most(total(taken), total(forks[kind]))
            most.update({opened: times * most[kind] for opened, times in widest.items()})
        wins = [model.integer(("win", number), 1) for number in range(len(histories.gates))]
        for win, (served, _) in zip(wins, histories.gates.values(), strict=True):
            for task in served:
                ways[task].append(win)
        for win, (_, needed) in zip(wins, histories.gates.values(), strict=True):
            for task in needed:
                model.at_most(win, total(ways[task]))
        for task in histories.demands:
            model.at_most(1, total(ways[task]), demand=True)
