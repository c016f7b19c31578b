"""A proof that needs no graph: whatever the tables say, the adversary has a play that beats them.

    case = pick* ["/" option+] case*

A case takes one line, and names a play by the adversary's and chance's options, which are numbered from 0.
The play is run by the rules as written, and must lose. Where it meets a row that has no move yet, every move
is assumed in turn. At the first such row, each listed option is left to one of the cases that follow.
"""

import re
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from synth.kernel.calls import Call, Kind, Then, as_sequence, team_won
from synth.kernel.errors import Mistake, Rejected, Unrepeatable
from synth.kernel.games.rules.known_calls import KnownCalls
from synth.kernel.host import ITERATORS, MAX_CALLS, Endless, Host, Stop

KIND, RECIPE = "counterplay", {"name": "rules-counterplay", "version": 1}
MAX_ROWS = 200
_CASE = re.compile(r"((?: *+[0-9]{1,9}\b)*+) *+(?:/((?: *+[0-9]{1,9}\b)++))?\s*+")


class _Branch(NamedTuple):
    picks: list[int]
    others: "dict[int, _Branch]"


class _Answered(NamedTuple):
    """A call of the current play, which has then used so many `picks`."""

    name: str
    seen: dict[str, Any]
    value: object
    picks: int


def check_counterplay(start: Then, proof: str, backwards: bool = False) -> int:
    """Returns the number of plays that were lost. Raises Rejected."""
    lines = iter(proof.splitlines())
    tree = _read(lines, 0)
    if any(map(str.strip, lines)):
        raise Rejected("The proof goes on after its last case.")
    return _Adversary(start, backwards).beat(tree, [])


def _read(lines: Iterator[str], depth: int) -> _Branch:
    if depth > MAX_ROWS or not (line := _CASE.fullmatch(next(lines, "end"))):
        raise Rejected("The proof has a case that is missing, malformed or too deep.")
    picks, options = ([int(word) for word in (part or "").split()] for part in line.groups())
    return _Branch(picks, {option: _read(lines, depth + 1) for option in options})


class _Adversary:
    def __init__(self, start: Then, backwards: bool) -> None:
        self.start, self.order = start, -1 if backwards else 1
        self.host, self.call = Host(start, self.ask), KnownCalls().of
        self.assumed: dict[Hashable, tuple[Call, int]] = {}

    def beat(self, case: _Branch, answers: list[_Answered]) -> int:
        """`answers` are those that the case's play is known to start with."""
        self.picks, self.answers, self.depth = case.picks, answers, 0
        outcome = self.host.play(self.start)
        if self.depth < len(answers):
            raise Unrepeatable
        if outcome is not Stop:
            if team_won(outcome):
                raise Rejected("The team wins a play that the proof says is lost.")
            return 1
        if len(self.assumed) >= MAX_ROWS:
            raise Rejected(f"A case of the proof assumes over {MAX_ROWS} rows.")
        (row, call, seen, used), same, lost = self.open, _Branch(case.picks, {}), 0
        for option, value in list(enumerate(call.options.values))[:: self.order]:
            self.assumed[row] = call, option
            if option in case.others:
                lost += self.beat(case.others[option], [])
            else:
                lost += self.beat(same, [*answers, _Answered(call.name, seen, value, used)])
        del self.assumed[row]
        return lost

    def ask(self, kind: Kind, name: str, options: Any, seen: dict[str, Any], player: str | None) -> Any:
        answers, depth = self.answers, self.depth
        self.depth = depth + 1
        if type(options) in ITERATORS:
            options = as_sequence(options)
        if depth < len(answers):
            known = answers[depth]
            if known.name != name or known.seen != seen:
                raise Unrepeatable
            return known.value
        if depth >= MAX_CALLS:
            raise Endless
        call, used = self.call(kind, name, options, seen, player), answers[-1].picks if answers else 0
        if kind != "decide":
            if used >= len(self.picks) or (option := self.picks[used]) >= len(call.options.cells):
                raise Rejected(f"A play of the proof has no legal choice for {name!r:.40}.")
            used += 1
        elif (row := (name, frozenset(call.seen.items()))) in self.assumed:
            first, option = self.assumed[row]
            if first.options.cells != call.options.cells:
                raise Mistake(f"{name} has two different sets of options in one situation")
        else:
            self.open = row, call, seen, used
            raise Stop
        answers.append(_Answered(name, seen, call.options.values[option], used))
        return answers[-1].value
