"""Finding the syntax of a function, and reading from it which variables still matter."""

import __future__

import ast
import linecache
import warnings
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from enum import EnumType
from inspect import CO_GENERATOR
from itertools import pairwise
from types import FunctionType
from typing import Any, cast

from synth.frontend.libraries import codes, instructions, is_generated

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
# With these, code can tell equal values apart, or read a variable that it does not name.
_PRYING = frozenset({"id", "locals", "eval", "exec"})
_PRYING_ATTRIBUTES = ("_getframe", "currentframe", "is_", "is_not")
_UNORDERED = frozenset({"len", "sorted", "any", "all", "bool"})
UPDATES = frozenset({"add", "discard", "remove", "update", "clear", "difference_update"})
_TESTS = frozenset({"issubset", "issuperset", "isdisjoint"})
_DELETERS = ("DELETE_SUBSCR", "pop", "popitem", "clear", "__delitem__", "delitem")
_COPIES = frozenset({"range", "list", "tuple", "sorted"})
# The part of a statement or an expression that is evaluated first.
_FIRST_PARTS: dict[type, str] = {
    ast.Return: "value",
    ast.Assign: "value",
    ast.If: "test",
    ast.UnaryOp: "operand",
    ast.Compare: "left",
    ast.BinOp: "left",
}
CALLS = frozenset({"adversary", "chance", "decide"})
# Follows a variable's name, to say that the order of a set in it may be seen.
ORDER = "!"


class Unmergeable(Exception):
    """Says why some code must run natively, and where."""

    def __init__(self, reason: str, line: int = 0) -> None:
        self.reason, self.line = reason, line


def definition(function: FunctionType) -> ast.FunctionDef:
    """Source is believed only if it compiles to the very code that would have run."""
    code = function.__code__
    flags = code.co_flags & __future__.annotations.compiler_flag
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        lines = linecache.getlines(code.co_filename)
        module = ast.parse("\n".join(line.removesuffix("\n") for line in lines))
        # A notebook compiles each statement of a cell by itself.
        for body in (module.body, *([each] for each in module.body)):
            unit = ast.Module(body, [])
            for node in ast.walk(unit):
                if (
                    isinstance(node, ast.FunctionDef)
                    and (node.name, min([node.lineno, *(it.lineno for it in node.decorator_list)]))
                    == (code.co_name, code.co_firstlineno)
                    and code in codes(compile(unit, code.co_filename, "exec", flags, dont_inherit=True))
                ):
                    return node
    raise Unmergeable("it is no `def` whose source can be read", code.co_firstlineno)


def refuse_prying(function: FunctionType) -> None:
    """`is` may only ask about None, True, False, a class or a member of an enum."""
    if is_generated(function):
        return
    space = cast(Any, function).__builtins__ | function.__globals__
    unique = False
    owner: object = None
    for _, step, line in instructions(function.__code__):
        named = step.opname == "LOAD_GLOBAL"
        if (named and step.argval in _PRYING) or step.argval in _PRYING_ATTRIBUTES:
            raise Unmergeable(f"it uses `{step.argval}`", line)
        if step.opname == "IS_OP" and (step.is_jump_target or not unique):
            raise Unmergeable("`is` can tell equal values apart. Use ==", line)
        unique = step.opname == "LOAD_ATTR" and isinstance(owner, EnumType)
        unique |= step.opname == "LOAD_CONST" and (step.argval is None or type(step.argval) is bool)
        owner = space.get(step.argval) if named else None
        # From Python 3.14, the compiler itself asks whether `any`, `all` and `tuple` are the built-in ones.
        unique |= isinstance(owner, type) or step.opname == "LOAD_COMMON_CONSTANT"


def sees_layout(functions: list[FunctionType]) -> bool:
    """Whether a loop may both run over a dictionary and delete from it.

    Which keys it then meets depends on the gaps that earlier deletions left, and a copy has none.
    """
    words = {
        function: {
            word for _, step, _ in instructions(function.__code__) for word in (step.opname, step.argrepr)
        }
        | {name for code in codes(function.__code__) for name in code.co_names}
        for function in functions
    }
    # A Counter drops keys in `-=` and `&=`.
    deleting = {*_DELETERS, *(["-=", "&="] if any("Counter" in each for each in words.values()) else [])}
    for _ in functions:
        for function in (it for it in functions if not deleting.isdisjoint(words[it])):
            deleting |= {code.co_name for code in codes(function.__code__)}
    if all(deleting.isdisjoint(each) for each in words.values()):
        return False
    looping = [function for function in functions if "FOR_ITER" in words[function]]
    return any(map(_has_cursor, functions)) or any(_deletes_in_loop(it, deleting) for it in looping)


def _has_cursor(function: FunctionType) -> bool:
    """Whether it can leave a loop half run: by `iter`, or as a generator of its own."""
    code = function.__code__
    return any(
        "iter" in it.co_names or (it.co_flags & CO_GENERATOR and it.co_name[0] != "<") for it in codes(code)
    )


def _deletes_in_loop(function: FunctionType, deleting: set[str]) -> bool:
    try:
        tree = definition(function)
    except Unmergeable:
        return True
    for loop in ast.walk(tree):
        heads = [loop] if isinstance(loop, ast.For) else getattr(loop, "generators", [])
        if any(getattr(getattr(it.iter, "func", None), "id", "") not in _COPIES for it in heads):
            for node in ast.walk(loop):
                named = getattr(node, "id", None) or getattr(node, "attr", None)
                if (
                    named in deleting
                    or type(node) is ast.Delete
                    or (type(node) is ast.AugAssign and "-=" in deleting)
                ):
                    return True
    return False


def is_call_on(game: str, node: ast.AST) -> bool:
    match node:
        case ast.Call(func=ast.Attribute(value=owner, attr=kind)) if kind in CALLS:
            match owner:
                case ast.Name(id=name) | ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="player")):
                    return name == game
    return False


def inline_generators(function: ast.FunctionDef, consumers: set[str]) -> None:
    """Moves a named generator into the call that uses it, if that is its one use and the next thing done."""
    uses = Counter(node.id for node in ast.walk(function) if isinstance(node, ast.Name))
    for node in ast.walk(function):
        body: Any = getattr(node, "body", None)
        for named, following in list(pairwise(body)) if isinstance(body, list) else ():
            first: Any = following
            while (part := _FIRST_PARTS.get(type(first))) is not None:
                first = getattr(first, part)
            match named, first:
                case (
                    ast.Assign(targets=[ast.Name(id=name)], value=ast.GeneratorExp()),
                    ast.Call(func=ast.Name(id=consumer), args=[ast.Name(id=argument)], keywords=[]),
                ) if argument == name and uses[name] == 2 and consumer in consumers:
                    first.args = [named.value]
                    body.remove(named)


def mark_unordered(function: ast.FunctionDef, game: str, builtins: set[str]) -> None:
    """Marks each use of a variable that would go the same way for a set in any order.

    No loop is such a use, nor are `min`, `max` and `sum`: an exception, a tie or rounding can show the order.
    """

    def mark(node: Any) -> None:
        match node:
            case ast.Name():
                vars(node)["unordered"] = True
            case ast.BinOp(op=ast.BitAnd() | ast.BitOr() | ast.BitXor() | ast.Sub()):
                mark(node.left)
                mark(node.right)
            case ast.Call(func=ast.Name(id="set" | "frozenset" as name), args=[inner]) if name in builtins:
                mark(inner)

    for node in ast.walk(function):
        unordered: list[Any] = []
        match node:
            case ast.Call() if is_call_on(game, node):
                unordered = [*node.args[1:], *(each.value for each in node.keywords if each.arg)]
            case ast.Call(func=ast.Name(id=name), args=[inner], keywords=[]):
                unordered = [inner] * (name in builtins and name in _UNORDERED)
            case ast.Call(func=ast.Attribute(value=ast.Name() as owner, attr=name)):
                unordered = [owner] * (name in UPDATES | _TESTS)
            case ast.Compare():
                unordered = [node.left, *node.comparators]
            case (
                ast.If(test=test)
                | ast.While(test=test)
                | ast.IfExp(test=test)
                | ast.UnaryOp(op=ast.Not(), operand=test)
            ):
                unordered = [test]
            case ast.AugAssign(target=ast.Name() as target):
                unordered = [target]
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.BinOp(left=ast.Name() as left)):
                # Whoever sees the order of the result names this same variable.
                unordered = [left] * (left.id == name and isinstance(node.value.right, ast.Set))  # type: ignore[attr-defined]
        for each in unordered:
            mark(each)


def bound_by(target: ast.AST) -> set[str]:
    return {it.id for it in ast.walk(target) if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store)}


def assigned(statement: ast.AST) -> set[str]:
    """The variables that are sure to have a new value afterwards."""
    match statement:
        case ast.Assign(targets=targets):
            return set().union(*map(assigned, targets))
        case ast.Tuple(elts=targets) | ast.List(elts=targets):
            return set().union(*map(assigned, targets))
        case ast.Name(id=name) | ast.FunctionDef(name=name):
            return {name}
    return set()


def reads(nodes: Iterable[ast.AST]) -> set[str]:
    """At least the variables whose present values the statements may use."""
    found: set[str] = set()
    fresh: set[str] = set()
    for node in nodes:
        found |= _reads(node) - fresh
        fresh |= assigned(node) if isinstance(node, ast.stmt) else set()
    return found


def _reads(node: ast.AST) -> set[str]:
    match node:
        case ast.Name(ctx=ast.Store()):
            return set()
        case ast.Name(id=name):
            return {name} if hasattr(node, "unordered") else {name, name + ORDER}
        case ast.AugAssign(target=ast.Name(id=name)):
            return {name} | _reads(node.value)
        case ast.If() | ast.While():
            return _reads(node.test) | reads(node.body) | reads(node.orelse)
        case ast.For():
            inside = reads(node.body) - assigned(node.target)
            return inside | reads([node.iter, node.target]) | reads(node.orelse)
    found = set().union(*map(_reads, ast.iter_child_nodes(node)))
    if isinstance(node, Comprehension):
        own = set().union(*(assigned(each.target) for each in node.generators))
        return found - own | _reads(node.generators[0].iter)
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        own = {each.arg for each in node.args.args}
        return found - own | _reads(node.args) | reads(getattr(node, "decorator_list", ()))
    return found
