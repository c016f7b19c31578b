"""The value that a cell spells."""

import ast
import re
from functools import lru_cache
from typing import Any

from synth.kernel.cells import LITERAL_OPENERS, Cell, Value, order

_INTEGER = re.compile(r"[+-]?[0-9]+")
_WHOLE_NUMBERS = re.compile(r"\((?:0|-?[1-9][0-9]*)(?:,|(?:, (?:0|-?[1-9][0-9]*))+)\)")
_CONSTANTS: dict[str, Value] = {"True": True, "False": False, "None": None}


def decode(cell: Cell) -> Value:
    """Raises ValueError for a malformed literal."""
    if cell in _CONSTANTS:
        return _CONSTANTS[cell]
    if _INTEGER.fullmatch(cell):
        return int(cell)
    if not cell.startswith(LITERAL_OPENERS):
        return cell
    if _WHOLE_NUMBERS.fullmatch(cell):
        return tuple(map(int, cell.strip("(,)").split(",")))
    try:
        return _from_syntax(ast.parse(cell, mode="eval").body)
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise ValueError(f"{cell:.60} is no literal") from error


def _from_syntax(node: ast.expr) -> Value:
    # ast.literal_eval cannot put a set inside a set.
    match node:
        case ast.Constant(value=None | int() | str() as value):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() as number)):
            return -number
        case ast.Tuple(elts=items):
            return tuple(map(_from_syntax, items))
        case ast.Set(elts=items):
            return frozenset(map(_from_syntax, items))
        case ast.Call(func=ast.Name(id="set" | "frozenset"), args=[], keywords=[]):
            return frozenset()
        case ast.Call(func=ast.Name(id="frozenset"), args=[ast.Set() as members], keywords=[]):
            return _from_syntax(members)
    raise SyntaxError


@lru_cache(maxsize=1 << 16)
def cell_order(cell: Cell) -> tuple[int, Any]:
    return order(decode(cell))
