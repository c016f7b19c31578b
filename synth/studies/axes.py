"""Reading `--set KEY=VALUES` as the axes of a family, and naming its cells."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations_with_replacement, islice, product
from math import prod
from typing import Any, TypeAlias

from synth.formats.privacy import without_paths
from synth.formats.specs import parse_value
from synth.kernel.cells import encode
from synth.kernel.errors import InputError, TooLarge
from synth.kernel.goal import digest_of

# Each parameter's values. A parameter with one value is the same in every cell.
Axes: TypeAlias = Mapping[str, list[Any]]

MAX_CELLS = 10_000
MAX_LENGTH = 100
_RANGE = r"(-?[0-9]{1,18})\s*\.\.\s*(-?[0-9]{1,18})"
_LISTS = rf"([0-9]{{1,18}})\s*[x×]\s*{_RANGE}"
_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|(?<!\w)'[^']*'|.""", re.DOTALL)
_FORMS = "Write a range as 3..5, a list as 2,4,8, and all pairs of sizes as 2x1..10."


def parse_axes(assignments: Iterable[str]) -> Axes:
    given: dict[str, str] = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals or not key:
            raise InputError(f"--set {assignment}: write it as KEY=VALUES, such as --set rounds=3..5.")
        if key in given:
            raise InputError(f"--set {key} is given twice. Give its values once, with commas between them.")
        given[key] = text
    return axes_of(given)


def axes_of(parameters: Mapping[str, Any]) -> Axes:
    """Each parameter is given as its values, as one value, or as text that `--set` takes."""
    if not parameters:
        raise InputError(f"There is nothing to sweep: add --set KEY=VALUES. {_FORMS}")
    axes: dict[str, list[Any]] = {}
    for key, given in parameters.items():
        values = given.tolist() if hasattr(given, "tolist") else given
        if isinstance(values, str):
            values = (value for item in _items(values) for value in _values(item, f"--set {key}={given}"))
        elif isinstance(values, Mapping) or not isinstance(values, Iterable):
            values = [values]
        if not (listed := list(islice(values, MAX_CELLS + 1))):
            raise InputError(f"{key} has no values to sweep.")
        if len(listed) * prod(map(len, axes.values())) > MAX_CELLS:
            raise TooLarge(f"The values of {key} make over {MAX_CELLS:,} cells, which is the limit.")
        # By repr, because Python finds 1 == True.
        axes[key] = list({repr(value): value for value in listed}.values())
    return axes


def combinations(axes: Axes) -> list[dict[str, Any]]:
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def varying(axes: Axes) -> list[str]:
    """The parameters that tell the cells apart; in a family of one, all of them."""
    return [key for key, values in axes.items() if len(values) > 1] or list(axes)


def is_sizes(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(type(size) is int and size >= 0 for size in value)


def label(value: Any) -> str:
    """Printable, and never a spreadsheet formula."""
    if is_sizes(value):
        return "+".join(map(str, value)) if len(value) > 1 else str(value)
    return encode(str(value)) if isinstance(value, str) else json.dumps(value, default=str)


def cell_name(settings: Mapping[str, Any]) -> str:
    """A folder name that any file system keeps apart from those of other settings."""
    pairs = sorted(settings.items())
    name = ",".join(f"{key}={label(value)}" for key, value in pairs)
    plain = re.sub(r"^\W|[^a-z0-9_.,=+-]|\.$", "_", without_paths(name).lower())[:100]
    mistakable = any(isinstance(value, str) and not re.fullmatch(r"[a-z][\w-]*", value) for _, value in pairs)
    return name if plain == name and not mistakable else f"{plain}-{digest_of(repr(pairs))[:8]}"


def _items(text: str) -> list[str]:
    """Splits at the commas that stand outside brackets and quotes."""
    items, depth = [""], 0
    for token in _TOKEN.findall(text):
        depth += (token in "[{(") - (token in "]})")
        if token == "," and depth == 0:
            items.append("")
        else:
            items[-1] += token
    return [item.strip() for item in items]


def _values(item: str, source: str) -> Iterator[Any]:
    if found := re.fullmatch(_RANGE, item):
        yield from _range(found[1], found[2], source)
    elif found := re.fullmatch(_LISTS, item):
        length, sizes = int(found[1]), _range(found[2], found[3], source)
        if not 1 <= length <= MAX_LENGTH:
            raise InputError(f"{source}: the number before x must be from 1 to {MAX_LENGTH}, not {length}.")
        yield from map(list, combinations_with_replacement(sizes[: MAX_CELLS + 1], length))
    elif not item or (".." in item and re.fullmatch(r"[-0-9.x×:= ]+", item)):
        raise InputError(f"{source}: {f'{item} is no range' if item else 'a value is missing'}. {_FORMS}")
    else:
        yield parse_value(item)


def _range(first: str, last: str, source: str) -> range:
    if int(first) > int(last):
        raise InputError(f"{source}: {first}..{last} is empty. Put the smaller number first.")
    return range(int(first), int(last) + 1)
