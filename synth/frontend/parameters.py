"""The values of a rules function's parameters: its defaults, and what `--set` makes of them."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from synth.formats.specs import overridden, setting_value
from synth.formats.spelling import suggest
from synth.frontend.blame import at_line, code_of
from synth.kernel.cells import plain
from synth.kernel.errors import InputError


def parameters_of(rules: Callable[..., object], settings: Mapping[str, Any], title: str) -> dict[str, Any]:
    listed = list(inspect.signature(rules).parameters.values())
    if not listed or listed[0].kind in (listed[0].KEYWORD_ONLY, listed[0].VAR_KEYWORD):
        raise at_line(
            code_of(rules).co_filename, code_of(rules).co_firstlineno, "rules must take `game` first"
        )
    named = [each for each in listed[1:] if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)]
    values = {each.name: plain(each.default) for each in named}
    for key, value in settings.items():
        name = key.partition(".")[0]
        if name not in values and listed[-1].kind != listed[-1].VAR_KEYWORD:
            raise InputError(f"--set {key}: {title} has no such parameter. {suggest(name, values)}")
        value = setting_value(value, values.get(name)) if name == key else value
        if type(values.get(name)) is bool and isinstance(value, str):
            value = _truth(key, value)
        if isinstance(value, str) and value == "None" and not isinstance(values.get(name), str):
            # TOML has no word for it, so it arrives as text.
            value = None
        changed = overridden({name: values.get(name)}, {key: value})[name] if name != key else value
        values[name] = with_tuples(changed)
    for name, value in values.items():
        if value is inspect.Parameter.empty:
            raise InputError(f"{title} has no default for {name}. Give it with --set {name}=VALUE.")
    return values


def _truth(key: str, text: str) -> bool:
    # As a string, Python's own spelling `False` would count as true.
    if text.casefold() not in ("true", "false"):
        raise InputError(f"--set {key}: it should be true or false, not {text!r}.")
    return text.casefold() == "true"


def with_tuples(value: Any) -> Any:
    if isinstance(value, dict):
        return {with_tuples(key): with_tuples(item) for key, item in value.items()}
    return tuple(map(with_tuples, value)) if type(value) in (list, tuple) else plain(value)
