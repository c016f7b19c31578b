"""The explorer's memory of the calls that it has met."""

import marshal
from typing import Any, TypeVar

from synth.kernel.calls import LONG, Call, Kind, Options, as_sequence, cell_of
from synth.kernel.then import is_doubtful, spelling_of

MAX_KNOWN, MAX_HELD = 1 << 15, 16
Kept = TypeVar("Kept")


class KnownCalls:
    """Spares checking and encoding the same call again. Equality alone would confuse 1 with True.

    A spelling is kept only if it is exact and its call is valid, so finding it here needs no further check.
    """

    def __init__(self) -> None:
        self._calls: dict[object, Call] = {}
        self._options: dict[object, Options] = {}
        self._twins: dict[object, tuple[object, Options]] = {}
        # Long options by id. Keeping a tuple keeps its id unique.
        self._held: dict[object, tuple[object, Options]] = {}

    def of(self, kind: Kind, name: str, values: Any, seen: dict[str, Any], player: str | None) -> Call:
        if kind == "chance":
            outcomes, odds = zip(*values, strict=True)
            return Call(kind, name, Options(outcomes), {}, None, odds)
        # Short options are spelt with the rest of the call, which then takes one look-up.
        short = type(values) in (tuple, list, dict) and len(values) <= LONG
        options = None if short else self._options_of(values)
        try:
            spelling = marshal.dumps(asked := (kind, name, seen, player, short and values), 2)
        except ValueError:
            spelling = b""
        if call := self._calls.get(key := spelling if short else (options, spelling)):
            return call
        cells = dict(zip(seen, map(cell_of, seen.values())))  # noqa: B905
        call = Call(kind, name, options or self._options_of(values), cells, player)
        if spelling and (not is_doubtful(spelling) or marshal.loads(spelling) == asked):
            _keep(self._calls, key, call, MAX_KNOWN)
        return call

    def _options_of(self, values: Any) -> Options:
        if type(values) is range:
            return self._options.get(values) or _keep(
                self._options, values, Options(as_sequence(values)), MAX_KNOWN
            )
        if type(values) is not tuple:
            values = as_sequence(values)
        if held := self._held.get(id(values)):
            return held[1]
        try:
            spelling: object = marshal.dumps(values, 2)
        except ValueError:
            spelling = None
        if not (options := self._options.get(spelling)):
            if spelling_of(values):
                options = _keep(self._options, spelling, Options(as_sequence(values)), MAX_KNOWN)
            else:
                twin = self._twins.get(text := repr(values))
                options = twin[1] if twin and twin[0] == values else Options(as_sequence(values))
                _keep(self._twins, text, (values, options), MAX_KNOWN)
        if len(values) > LONG or not spelling:
            _keep(self._held, id(values), (values, options), MAX_HELD)
        return options


def _keep(known: dict[object, Kept], key: object, value: Kept, most: int) -> Kept:
    if len(known) >= most:
        known.clear()
    known[key] = value
    return value
