"""One play at a time, for narrating, sampling and searching. No verdict rests on it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from synth.frontend.rules import Rules
from synth.frontend.supervision import blamed
from synth.kernel.calls import Call, Kind, Then
from synth.kernel.games.rules.known_calls import KnownCalls
from synth.kernel.host import MAX_CALLS, Endless, Host, Stop
from synth.kernel.referee import Play, Step

# The option to take, by its index, or None to pause.
Choose = Callable[[Call], int | None]


class Ending(NamedTuple):
    """A play that is over has an `outcome`. One that has paused has the call that was `asked`."""

    play: Play
    outcome: object
    asked: Call | None


class _CountingHost(Host):
    segments = 0

    def run(self, function: Callable[..., object], args: tuple[Any, ...]) -> object:
        self.segments += 1
        return super().run(function, args)


class Runner:
    def __init__(self, start: Then) -> None:
        self.start, self.host, self._call = start, _CountingHost(start, self._ask), KnownCalls().of

    def play(self, choose: Choose, opening: Play | None = None) -> Ending:
        """The steps of the `opening` are taken as they are, and `choose` is asked for the rest."""
        try:
            return self._play(choose, opening or [])
        except (Exception, SystemExit) as error:
            self.host.faults.clear()
            if isinstance(rules := self.start.function, Rules):
                raise blamed(rules, error, lambda: self._play(lambda call: None, self._steps)) from None
            raise

    def _play(self, choose: Choose, opening: Play) -> Ending:
        self._choose, self._steps, self._depth = choose, list(opening), 0
        self._asked: Call | None = None
        outcome = self.host.play(self.start)
        return Ending(self._steps, outcome, self._asked)

    def _ask(self, kind: Kind, name: str, options: Any, seen: dict[str, Any], player: str | None) -> Any:
        self._depth += 1
        if self._depth > len(self._steps):
            if self._depth > MAX_CALLS * 2:
                raise Endless
            call = self._call(kind, name, options, seen, player)
            if (choice := self._choose(call)) is None:
                self._asked = call
                raise Stop
            self._steps.append(Step(call, choice))
        call, choice = self._steps[self._depth - 1]
        return call.options.values[choice]
