"""Rewriting a function into numbered steps, so that it can start again after any call on `game`.

Only the statements and expressions that lead to such a call are taken apart. All else is kept as it is, so
a call that lies somewhere unusual, such as in a `try`, still works, though no run can start from it.
The new function tells `_synth_run` of its live variables before each call, and again after it.
"""

import ast
import builtins
import dis
import itertools
from collections.abc import Callable, Iterator
from copy import copy, deepcopy
from dataclasses import dataclass, field
from inspect import CO_ASYNC_GENERATOR, CO_COROUTINE, CO_GENERATOR
from types import CellType, CodeType, FunctionType
from typing import Any, NamedTuple, cast

from synth.frontend.libraries import codes
from synth.frontend.merging.source import (
    ORDER,
    Comprehension,
    Unmergeable,
    assigned,
    bound_by,
    definition,
    inline_generators,
    is_call_on,
    mark_unordered,
    reads,
)
from synth.frontend.merging.states import RUNTIME, Site

_OURS = "_synth_"
_REFUSED = ast.Global | ast.Nonlocal | ast.ClassDef | ast.AsyncFunctionDef
# They look at the frame that calls them, which a rewritten function does not have.
_FRAME_READERS = ("vars", "dir", "super")
# These look at no item until they have them all, so a generator may as well be a list.
_LISTED = {"tuple", "list", "sorted"}
_EAGER = {*_LISTED, "any", "all", "sum", "set", "frozenset", "dict", "min", "max"}
_FINITE = ("combinations", "combinations_with_replacement", "permutations", "product")
_OPERATORS = {ast.Eq: "eq", ast.NotEq: "ne", ast.In: "in", ast.NotIn: "not in"}
_OPERANDS: dict[type, tuple[str, ...]] = {
    ast.BinOp: ("left", "right"),
    ast.UnaryOp: ("operand",),
    ast.Compare: ("left", "comparators"),
    ast.Call: ("func", "args", "keywords"),
    ast.Tuple: ("elts",),
    ast.List: ("elts",),
    ast.Subscript: ("value", "slice"),
    ast.Attribute: ("value",),
    ast.NamedExpr: ("value",),
}


class Resumable(NamedTuple):
    """`bind` turns arguments into the values with which `steps(0, values, None)` starts.

    `native` has the lines of the loops that call on `game`, but could not be taken apart.
    """

    bind: Callable[..., tuple[object, ...]]
    steps: Callable[[int, Any, object], object]
    native: list[int]


@dataclass(eq=False)
class _Step:
    """In `code`, `_synth_live` stands for the variables that are live `after`, or else on entry."""

    code: list[ast.stmt] = field(default_factory=list)
    jumps: list["_Step"] = field(default_factory=list)
    after: "_Step | None" = None
    # The variable that a run that starts here is given, and the functions that it must define again.
    resumes: tuple[str, list[ast.stmt]] | None = None
    live: set[str] = field(default_factory=set)
    number: int = 0


class _Substitute(ast.NodeTransformer):
    def __init__(self, replace: Callable[[ast.Name], Any]) -> None:
        self.replace = replace

    def visit_Name(self, node: ast.Name) -> Any:
        return self.replace(node) or node


def rewrite(function: FunctionType, game: int | str, run: Any, sites: list[Site]) -> Resumable:
    """`game` is the position or the keyword of that argument. Raises Unmergeable."""
    return _Rewriter(function, game).compiled(run, sites)


class _Rewriter:
    def __init__(self, function: FunctionType, game: int | str) -> None:
        self.function, code = function, function.__code__
        self.tree = tree = definition(function)
        self.line = tree.lineno
        self.locals = {*code.co_varnames, *code.co_cellvars} - _from_outside(code)
        self.game = dict(enumerate(code.co_varnames[: code.co_argcount])).get(game, str(game))  # type: ignore[arg-type]
        self.parameters = [it.arg for it in ast.iter_child_nodes(tree.args) if isinstance(it, ast.arg)]
        if self.game not in self.parameters or code.co_flags & (
            CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR
        ):
            raise Unmergeable("it is a generator, or gives `game` no name of its own", self.line)
        self.hidden = {*code.co_freevars}
        for node in ast.walk(tree):
            name = getattr(node, "id", None) or getattr(node, "attr", None) or getattr(node, "arg", "") or ""
            if isinstance(node, _REFUSED) or name.startswith((_OURS, "__")) or name in _FRAME_READERS:
                raise Unmergeable(f"it uses `{name or ast.unparse(node).split()[0]}`", node.lineno)  # type: ignore[attr-defined]
            if isinstance(node, Comprehension) and any(type(it) is ast.NamedExpr for it in ast.walk(node)):
                raise Unmergeable("it uses := in a comprehension", node.lineno)
            if isinstance(node, ast.arg) or isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
                self.hidden.update([] if isinstance(node, ast.Attribute) else [name])
                if name == self.game and not isinstance(node, ast.arg):
                    raise Unmergeable(f"it assigns to `{name}`", node.lineno)  # type: ignore[attr-defined]
            self.hidden.add(bound := getattr(node, "asname", None) or getattr(node, "name", ""))
            if bound == self.game and node is not tree:
                raise Unmergeable(f"it assigns to `{bound}`", self.line)
        self.hidden |= self.locals
        self.builtins = {name for name in vars(builtins) if self._value(name) is getattr(builtins, name)}
        inline_generators(tree, _EAGER & self.builtins)
        mark_unordered(tree, self.game, self.builtins)
        self.steps = [_Step()]
        self.loops: list[tuple[_Step, _Step]] = []
        self.definitions: list[ast.FunctionDef] = []
        for statement in tree.body:
            self.statement(statement)
            if isinstance(statement, ast.FunctionDef) and self._is_fixed(statement):
                self.definitions.append(statement)
        self.emit("return None")

    def _value(self, name: str) -> object:
        """What a name that the function never binds stands for."""
        space, builtins = self.function.__globals__, cast(Any, self.function).__builtins__
        return None if name in self.hidden else space.get(name, builtins.get(name))

    def _is_range(self, node: Any) -> bool:
        name = getattr(getattr(node, "func", None), "id", "")
        inner = name == "reversed" and len(node.args) == 1 and self._is_range(node.args[0])
        return name in self.builtins and (name == "range" or inner)

    def _is_fixed(self, inner: ast.FunctionDef) -> bool:
        """Whether a local function is only ever called, so that defining it again changes nothing."""
        nodes = list(ast.walk(self.tree))
        called = {id(it.func) for it in nodes if isinstance(it, ast.Call)}
        named = [it for it in nodes if inner.name in (getattr(it, "id", ""), getattr(it, "name", ""))]
        evaluated = [*inner.decorator_list, *inner.args.defaults, *filter(None, inner.args.kw_defaults)]
        return not evaluated and all(it is inner or id(it) in called for it in named)

    # Steps

    def parsed(self, template: str, *parts: ast.AST) -> list[ast.stmt]:
        """`_0`, `_1` and so on stand for the parts, and `$` for our own prefix."""
        module = ast.parse(template.replace("$", _OURS))
        for node in ast.walk(module):
            vars(node).update(lineno=self.line, end_lineno=self.line, col_offset=0, end_col_offset=0)
        named = {f"_{at}": part for at, part in enumerate(parts)}
        return _Substitute(lambda name: named.get(name.id)).visit(module).body  # type: ignore[no-any-return]

    def emit(self, template: str, *parts: ast.AST) -> None:
        self.steps[-1].code += self.parsed(template, *parts)

    def start(self, step: _Step) -> _Step:
        self.steps.append(step)
        return step

    def jump(self, target: _Step, when: str = "True", *parts: ast.AST) -> None:
        self.emit(f"if {when}:\n $at = $target\n continue", *parts)
        self.steps[-1].jumps = [target] if when == "True" else [target, _Step()]
        self.start(_Step() if when == "True" else self.steps[-1].jumps[1])

    def variable(self) -> str:
        self.locals.add(name := f"{_OURS}{len(self.locals)}_{len(self.steps)}")
        return name

    def name(self, variable: str) -> ast.expr:
        return ast.Name(variable, ast.Load(), lineno=self.line, col_offset=0)

    def held(self, value: ast.expr, compared: bool = False) -> ast.expr:
        """Evaluates it here, for use later."""
        if isinstance(value, ast.keyword | ast.Starred):
            wrapped = "[*_0]" if isinstance(value, ast.Starred) else "_0" if value.arg else "{**_0}"
            self.emit(f"{(variable := self.variable())} = {wrapped}", value.value)
            (value := copy(value)).value = self.name(variable)
        elif not isinstance(value, ast.Constant) and getattr(value, "id", "") not in self.builtins:
            self.emit(f"{(variable := self.variable())} = _0", value)
            name = self.name(variable)
            if compared or (isinstance(value, ast.Attribute) and hasattr(value.value, "unordered")):
                vars(name)["unordered"] = True
            return name
        return value

    def checkpoint(self) -> None:
        self.start(_Step())
        self.emit("if $run.wanted():\n $live\n if $run.is_known($state): return $MERGED")
        self.start(_Step())

    def resume_here(self, variable: str, template: str, *parts: ast.AST) -> None:
        """The template saves the state from which a run starts at the next step, given the variable."""
        saving = self.start(_Step())
        self.emit(template, *parts)
        saving.after = self.start(_Step(resumes=(variable, list(self.definitions))))

    # Statements

    def is_helper(self, node: ast.AST) -> bool:
        if not isinstance(node, ast.Call):
            return False
        given = [*node.args, *(each.value for each in node.keywords)]
        return any(isinstance(each, ast.Name) and each.id == self.game for each in given)

    def asks(self, node: ast.AST) -> bool:
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            return False
        return (
            is_call_on(self.game, node)
            or self.is_helper(node)
            or any(map(self.asks, ast.iter_child_nodes(node)))
        )

    def leaves_loop(self, node: ast.AST) -> bool:
        inside = node.orelse if isinstance(node, ast.For | ast.While) else ast.iter_child_nodes(node)
        return isinstance(node, ast.Break | ast.Continue) or any(map(self.leaves_loop, inside))

    def may_ask(self, node: ast.AST) -> bool:
        """Local functions that mention `game` count too."""
        askers = {self.game} | {it.name for it in self.definitions if self.game in reads([it])}
        return not isinstance(node, ast.FunctionDef) and not askers.isdisjoint(reads([node]))

    def block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self.statement(statement)

    def statement(self, node: ast.stmt) -> None:
        self.line = node.lineno
        match node:
            case _ if not self.may_ask(node) and not self.leaves_loop(node):
                self.steps[-1].code.append(node)
            case ast.Break() | ast.Continue():
                self.jump(self.loops[-1][isinstance(node, ast.Break)])
            case ast.If(body=body, orelse=orelse):
                self.choice(node.test, lambda: self.block(body), lambda: self.block(orelse))
            case ast.While(body=body) | ast.For(body=body):
                self.loop(node, lambda: self.block(body))
            case ast.Return(value=ast.expr() as value):
                self.emit("return _0", self.value(value, last=True))
            case ast.Assign(value=value) | ast.Expr(value=value) | ast.AnnAssign(value=ast.expr() as value):
                (node := copy(node)).value = self.value(value)
                self.steps[-1].code.append(node)
            case ast.AugAssign(target=ast.Name() | ast.Subscript(slice=ast.Name() | ast.Constant()) as place):
                if isinstance(place, ast.Subscript):
                    place.value, place.slice = self.held(place.value), self.held(place.slice)
                (read := copy(place)).ctx = ast.Load()
                self.emit(f"{(total := self.variable())} = _0", read)
                (node := copy(node)).value = self.value(node.value)
                node.target = self.parsed(f"{total} = 0")[0].targets[0]  # type: ignore[attr-defined]
                self.steps[-1].code.append(node)
                self.assign(place, self.name(total))
            case _ if self.leaves_loop(node):
                raise Unmergeable("it leaves a loop from inside `try`, `with` or `match`", node.lineno)
            case _:
                self.checkpoint()
                self.steps[-1].code.append(node)

    def assign(self, target: ast.expr, value: ast.expr) -> None:
        self.emit("_0 = _1", target, value)

    def choice(self, test: ast.expr, yes: Callable[[], object], no: Callable[[], object]) -> None:
        otherwise, end = _Step(), _Step()
        self.jump(otherwise, "not _0", self.value(test))
        yes()
        self.jump(end)
        self.start(otherwise)
        no()
        self.start(end)

    def loop(self, node: ast.While | ast.For | ast.comprehension, body: Callable[[], object]) -> None:
        top, spent, end = _Step(), _Step(), _Step()
        if isinstance(node, ast.While):
            self.start(top)
            self.jump(spent, "not _0", self.value(node.test))
        elif self._is_range(node.iter):
            # Whole numbers make a state that is far quicker to save than an iterator.
            item, left, step = self.variable(), self.variable(), self.variable()
            self.emit(f"{item}, {left}, {step} = $counted(_0)", self.value(node.iter))
            self.start(top)
            self.jump(spent, f"not {left}")
            self.emit(f"{item} += {step}\n{left} -= 1")
            self.assign(node.target, self.name(item))
        else:
            maker = self._value(getattr(getattr(node.iter, "func", None), "id", ""))
            how = "$listed" if any(maker is getattr(itertools, name) for name in _FINITE) else "$iter"
            items, item = self.variable(), self.variable()
            if isinstance(node.iter, ast.Set) and not self.asks(node.iter):
                # A loop's own set is compiled to a constant, whose order may differ from that of a new set.
                self.emit(f"{items} = $iter([$each for $each in _0])", node.iter)
            else:
                self.emit(f"{items} = {how}(_0)", self.value(node.iter))
            self.start(top)
            self.emit(f"{item} = $next({items}, $UNSET)")
            self.jump(spent, f"{item} is $UNSET")
            self.assign(node.target, self.name(item))
        self.loops.append((top, end))
        body()
        self.loops.pop()
        self.jump(top)
        self.start(spent)
        self.block(getattr(node, "orelse", []))
        self.start(end)

    # Expressions

    def value(self, node: Any, last: bool = False) -> Any:
        """Emits all up to the last call on `game` that can be lifted, and gives what is left to evaluate."""
        if not self.asks(node):
            if self.may_ask(node) and getattr(getattr(node, "func", None), "attr", "") != "then":
                self.checkpoint()
            return node
        self.line, result = node.lineno, self.variable()
        match node:
            case ast.keyword() | ast.Starred():
                (node := copy(node)).value = self.value(node.value)
                return node
            case ast.Call() if is_call_on(self.game, node):
                self.ask(result, node)
                self.resume_here(result, "$live\n$run.keep($state)")
            case ast.Compare(left=left, ops=[op], comparators=[other]) if (
                type(op) in _OPERATORS and is_call_on(self.game, left) and not self.may_ask(other)
            ):
                self.ask(result, left, checked=not last)
                self.emit("$depth = $run.depth")
                (node := copy(node)).left, node.comparators = self.name(result), [self.held(other, True)]
                test = f"$run.split({_OPERATORS[type(op)]!r}, _0, {last}, $depth)"
                self.resume_here(result, f"if {test}:\n $live\n $run.keep($state)", *node.comparators)
                return node
            case ast.Call() if self.is_helper(node):
                node = self.operands(node)
                node.func, node.args = self.name(f"{_OURS}enter"), [node.func, *node.args]
                self.emit(f"{(helper := self.variable())} = _0", node)
                if last:
                    self.emit(f"return {helper}()")
                call = f"{result} = {helper}()\nif {result} is $MERGED: return $MERGED\n$run.stack = $stack"
                self.resume_here(result, f"$live\n$run.stack = (*$stack, *$state)\n{call}")
            case ast.BoolOp(op=op, values=values):
                end = _Step()
                for each in values[:-1]:
                    self.emit(f"{result} = _0", self.value(each))
                    self.jump(end, f"not {result}" if isinstance(op, ast.And) else result)
                self.emit(f"{result} = _0", self.value(values[-1]))
                self.start(end)
            case ast.IfExp(test=test, body=yes, orelse=no):
                self.choice(
                    test,
                    lambda: self.emit(f"{result} = _0", self.value(yes)),
                    lambda: self.emit(f"{result} = _0", self.value(no)),
                )
            case ast.ListComp() | ast.SetComp() | ast.DictComp():
                return self.comprehension(node, result, type(node).__name__)
            case ast.Call(func=ast.Name(id=name), args=[ast.GeneratorExp() as inner], keywords=[]) if (
                name in self.builtins and name in {"any", "all", "sum", *_LISTED}
            ):
                left = self.comprehension(inner, result, name)
                return left if name in ("any", "all") else self.parsed(f"{name}(_0)", left)[0].value  # type: ignore[attr-defined]
            case ast.Call(
                func=ast.Attribute(value=ast.Constant(), attr="join"), args=[ast.GeneratorExp() as inner]
            ):
                (node := copy(node)).args = [self.comprehension(inner, result, "list")]
                return node
            case _ if type(node) in _OPERANDS and len(getattr(node, "ops", "")) < 2:
                return self.operands(node)
            case _:
                self.checkpoint()
                return node
        return self.name(result)

    def ask(self, result: str, call: Any, checked: bool = True) -> None:
        call = self.operands(call)
        if checked:
            self.checkpoint()
        self.line = call.lineno
        self.emit(f"{result} = _0", call)

    def operands(self, node: Any) -> Any:
        """In Python's own order. Those before the last that asks are held."""
        node = copy(node)
        slots: list[tuple[Any, Any]] = []
        for name in _OPERANDS[type(node)]:
            if isinstance(part := getattr(node, name), list):
                setattr(node, name, part := list(part))
                slots += [(part, at) for at in range(len(part))]
            elif not (name == "func" and is_call_on(self.game, node) and type(part.value) is ast.Name):
                slots.append((vars(node), name))
        if isinstance(getattr(node, "slice", None), ast.Slice | ast.Tuple):
            return node
        while slots and not self.asks(slots[-1][0][slots[-1][1]]):
            slots.pop()
        for owner, at in slots:
            owner[at] = self.value(owner[at])
            if (owner is not slots[-1][0] or at != slots[-1][1]) and not self._is_game(owner[at]):
                owner[at] = self.held(owner[at])
        return node

    def _is_game(self, node: Any) -> bool:
        return (
            getattr(getattr(node, "value", node) if type(node) is ast.keyword else node, "id", "")
            == self.game
        )

    def comprehension(self, node: Any, result: str, kind: str) -> ast.expr:
        """Loops that leave in `result` what a comprehension, or `any`, `all` or `sum` over one, gathers."""
        first, node = node.generators[0].iter, deepcopy(node)
        node.generators[0].iter = ast.Constant(None)
        names = {name: self.variable() for it in node.generators for name in sorted(bound_by(it.target))}
        calls = [it for it in ast.walk(node) if isinstance(it, ast.Call) and it.args]
        eager = _EAGER & self.builtins
        spent = {id(node)} | {
            id(it.args[-1])
            for it in calls
            if getattr(it.func, "id", "") in eager
            or is_call_on(self.game, it)
            or isinstance(getattr(it.func, "value", None), ast.Constant)
        }
        for inner in ast.walk(node):
            # It could outlive the loop, and see the variable when the comprehension runs again.
            if isinstance(inner, ast.Lambda) or (type(inner) is ast.GeneratorExp and id(inner) not in spent):
                raise Unmergeable("a comprehension has both a closure and a call on game", inner.lineno)
        _Substitute(lambda name: setattr(name, "id", names.get(name.id, name.id))).visit(node)
        node.generators[0].iter, end = first, _Step()

        def gather() -> None:
            if kind == "DictComp":
                key = self.held(self.value(node.key))
                self.emit(f"{result}[_0] = _1", key, self.value(node.value))
            elif kind in ("any", "all"):
                self.jump(end, "_0" if kind == "any" else "not _0", self.value(node.elt))
            else:
                add = {"SetComp": "{0}.add(_0)", "sum": "{0} = $add({0}, _0)"}.get(kind, "{0} = (*{0}, _0)")
                self.emit(add.format(result), self.value(node.elt))

        def nest(clauses: Iterator[Any]) -> None:
            if (clause := next(clauses, None)) is None:
                gather()
            elif isinstance(clause, ast.comprehension):
                self.loop(clause, lambda: nest(clauses))
            else:
                self.choice(clause, lambda: nest(clauses), lambda: None)

        empty = {"any": "True", "all": "False", "sum": "(0,)", "SetComp": "{*()}", "DictComp": "{}"}
        self.emit(f"{result} = {empty.get(kind, '()')}")
        nest(clause for each in node.generators for clause in (each, *each.ifs))
        if kind in ("any", "all"):
            self.emit(f"{result} = not {result}")
        elif kind == "ListComp":
            self.emit(f"{result} = [*{result}]")
        self.start(end)
        return self.name(result)

    # The new function

    def find_live(self) -> None:
        inner = {it.name: reads([it]) for it in self.definitions}
        uses = {step: reads(step.code) for step in self.steps}
        for used in uses.values():
            for _ in inner:
                used.update(*(inner[name] for name in used & inner.keys()))
        kills = {step: set().union(*map(assigned, step.code)) for step in self.steps}
        following = dict(itertools.pairwise(self.steps))
        changed = True
        while changed:
            changed = False
            for step in reversed(self.steps):
                ends = any(isinstance(each, ast.Return) for each in step.code) or step not in following
                later = set().union(*(it.live for it in ([] if ends else step.jumps or [following[step]])))
                given = {step.after.resumes[0]} if step.after and step.after.resumes else set()
                live = uses[step] | later - kills[step] - given
                changed, step.live = changed or live != step.live, live

    def compiled(self, run: Any, sites: list[Site]) -> Resumable:
        self.find_live()
        for number, step in enumerate(self.steps):
            step.number = number
        code, fixed = self.function.__code__, {it.name for it in self.definitions}
        first = len(sites)
        starts = self.parsed(f"if $at == 0: [{', '.join(self.parameters)}] = $saved")
        body: list[ast.stmt] = []
        for step in self.steps:
            point = step.after or step
            variable, definitions = point.resumes if step.after and point.resumes else ("", [])
            names = sorted(point.live & self.locals - fixed - {variable, self.game})
            ordered = tuple(name + ORDER in point.live for name in names)
            line = step.code[0].lineno if step.code else 0
            sites.append(Site(code.co_filename, line, tuple(names), ordered, point.number))
            self.line, listed = line or self.line, ", ".join(names)
            saving = (
                f"try: $state = ({first + step.number}, {listed})\n"
                f"except $NameError: $state = $gathered({first + step.number}, {names}, $locals())"
            )
            if step.after:
                unset = "".join(f"\n if {name} is $UNSET: del {name}" for name in names)
                [resume] = self.parsed(
                    f"if $at == {point.number}:\n [{listed}] = $saved{unset}\n {variable} = $value"
                )
                resume.body += definitions  # type: ignore[attr-defined]
                starts.append(resume)
            [guard] = self.parsed(f"if $at <= {step.number}: pass")
            guard.body += step.code  # type: ignore[attr-defined]
            target = ast.Constant(step.jumps[0].number if step.jumps else 0)
            body.append(_Fill(self.parsed(saving)[0], target).visit(guard))
        self.line = self.tree.lineno
        free = ", ".join([*code.co_freevars, *(_OURS + name for name in ("run", "enter", *RUNTIME))])
        outer: Any = self.parsed(
            f"def outer({free}):\n def bind(): return [{', '.join(self.parameters)}]\n"
            f" def steps($at, $saved, $value):\n"
            f"  $stack, {self.game} = $run.stack, $run.game\n  while True: pass"
        )[0]
        bind, steps = outer.body
        bind.args = self.tree.args
        # A variable that is only assigned in dead code is still local.
        steps.body[1:1] = [*starts, *self.parsed(f"if False: [{', '.join(sorted(self.locals))}] = ()")]
        steps.body[-1].body = body
        module = ast.fix_missing_locations(ast.Module([outer], []))
        [made] = _inner(_with_sets_of(code, compile(module, code.co_filename, "exec", dont_inherit=True)))
        cells = dict(zip(code.co_freevars, self.function.__closure__ or (), strict=True))
        values = {**RUNTIME, "run": run, "enter": run.call}
        cells |= {_OURS + name: CellType(value) for name, value in values.items()}
        functions = {
            it.co_name: FunctionType(
                it.replace(co_name=code.co_name, co_qualname=code.co_qualname),
                self.function.__globals__,
                closure=tuple(cells[name] for name in it.co_freevars),
            )
            for it in _inner(made)
            if it.co_name in ("bind", "steps")
        }
        functions["bind"].__defaults__ = self.function.__defaults__
        functions["bind"].__kwdefaults__ = self.function.__kwdefaults__
        for site in sites[first:]:
            site.steps = functions["steps"]
        kept = [it for step in self.steps for each in step.code for it in ast.walk(each)]
        native = [
            it.lineno for it in kept if isinstance(it, ast.For | ast.While | Comprehension) and self.asks(it)
        ]
        return Resumable(functions["bind"], functions["steps"], native)


class _Fill(_Substitute):
    def __init__(self, saving: ast.stmt, target: ast.expr) -> None:
        super().__init__(lambda name: name.id == f"{_OURS}target" and target)
        self.saving = saving

    def visit_Expr(self, node: ast.Expr) -> Any:
        return self.saving if getattr(node.value, "id", "") == f"{_OURS}live" else node


def _from_outside(code: CodeType) -> set[str]:
    """From Python 3.12, a comprehension's variable is listed as the function's, even if it hides these."""
    steps = (step for each in codes(code) for step in dis.get_instructions(each))
    return {*code.co_freevars, *(step.argval for step in steps if step.opname == "LOAD_GLOBAL")}


def _with_sets_of(original: CodeType, made: CodeType) -> CodeType:
    """Compiling a set's constant again can change its order, so the new code gets the very same objects."""
    sets = [it for code in codes(original) for it in code.co_consts if type(it) is frozenset]

    def same(constant: Any) -> Any:
        if type(constant) is not frozenset:
            return _with_sets_of(original, constant) if type(constant) is CodeType else constant
        twins = [it for it in sets if sorted(map(repr, it)) == sorted(map(repr, constant))]
        if len({tuple(twin) for twin in twins}) != 1:
            raise Unmergeable("it has a set whose order cannot be kept. Use a tuple", original.co_firstlineno)
        return twins[0]

    return made.replace(co_consts=tuple(map(same, made.co_consts)))


def _inner(code: CodeType) -> list[CodeType]:
    return [each for each in code.co_consts if isinstance(each, CodeType)]
