"""Seeded rules files, full of what a rewriter could get wrong."""

from random import Random

TOP = """
from collections import Counter, deque
from dataclasses import dataclass
from functools import cache
from itertools import combinations

SHARED = [0, 1]
MEMO = {}

@cache
def square(n):
    return n * n % 3

@dataclass
class Box:
    n: object = 0

def helper(game, items, n=1):
    for i in range(2):
        if game.adversary("h", [0, 1]) == n:
            items.append(i)
            return i
    return 2

def deep(n, game):
    return n if n == 0 else game.decide("deep", [0, 1], n=n) + deep(n - 1, game=game)
"""
START = """
def rules(game, given=[1, 0], size=2):
    a = b = 0
    one, other, table, marks, box, odd = [0], [0], {0: 0}, {8}, Box(), 0
    def near(k):
        return (a + k) % 3
"""
CALLS = [
    "game.adversary('x', range(size))",
    "game.adversary('y', [0, 1, 2][: 2 + a % 2])",
    "game.decide('t', [0, 1], a=a % 2)",
    "game.decide('t', [0, 1], a=b % 2)",
    "game.decide('u', range(3), n=len(one) % 3, m=len(marks))",
    "(game.decide('v', range(3), b=b % 2) == a)",
    "(game.decide('w', range(3)) not in (a, b))",
    "helper(game, one, b % 2)",
    "helper(game, items=other)",
    "deep(2, game)",
    "any(game.decide('s', [False, True], i=i) for i in range(2) if i != a)",
    "all(game.adversary('z', [0, 1]) or a for a in given)",
    "sum(game.adversary('z', [0, 1]) for _ in range(2))",
    "len({game.adversary('z', [0, 1]) for _ in 'ab'})",
    "[game.adversary('z', [0, 1]) + k for k in SHARED][a % 2]",
    "sum({k: game.adversary('z', [0, 1]) for k in (0, 0)}.values())",
    "(lambda: game.adversary('l', [0, 1]))()",
    "(b := game.adversary('x', range(2)))",
]
VALUES = [
    "a", "b", "1", "len(one)", "other[-1]", "sum(table.values())", "near(b)", "box.n", "(a in marks)",
    "len(repr(odd))", "next(iter(table))", "one.pop() if len(one) > 1 else 0", "min(marks)", "given[a % 2]",
    "len(next(iter({'ida', 'dana', 's'})))", "[*{8, 0, 16}][1] // 8",
]  # fmt: skip
RARE = ["next(iter(marks))", "one is other", "late", "hash(tuple(frozenset(marks))) % 3", "2 // a",
    "MEMO.setdefault(a, a % 2)", "min(table.pop(a, 0), 1)", "square(b)"]  # fmt: skip
SIMPLE = [
    "a = # % 3", "b = # % 2", "a += #", "one.append(#)", "other[0] = #", "other[0] += #", "other = one",
    "other = list(one)", "table[# % 2] = #", "marks.add(# * 8)", "box.n = #", "box = Box(box.n)",
    "odd = (1, True, 1.0)[# % 3]", "odd = [(0,), (False,), (-0.0,)][# % 3]", "a, b = #, #", "late = #",
    "table = dict(reversed(table.items()))", "odd = Counter([#])", "odd = deque([#], 1)", "odd = one, other",
    "marks = {# * 8, 0} | marks", "if #: return bool(#)", "if # > 1: return game.decide('e', range(3)) == a",
    "table[a + 2] = table.pop(next(iter(table)))",
    "for k in table: k < 4 and table.update({k + 4: table.pop(k)})",
]  # fmt: skip
HEADS = [
    "if #:", "for i in range(2):", "for a in one[:2]:", "for i, b in enumerate(other[:2]):",
    "for a, b in list(table.items()):", "for a, b in combinations(range(3), 2):", "for b in SHARED:",
    "for b in reversed(range(a % 2, 4, 2)):",
    "for b in {8, 1}:", "for odd in {'ida', 'dana', 's'}:", "for b in sorted(marks):",
]  # fmt: skip


def program(seed):
    random, calls = Random(seed), [0]

    def value(depth=0):
        draw = random.random()
        if draw < 0.4 and calls[0] < 4:
            calls[0] += 1
            return random.choice(CALLS)
        if draw < 0.6 and depth < 2:
            form = random.choice(
                ["# + #", "# and #", "# or #", "# if # else #", "not #", "max(#, #)", "# < #"]
            )
            return f"({filled(form, depth + 1)})"
        return f"({random.choice(RARE if draw > 0.97 else VALUES)})"

    def filled(form, depth=0):
        first, *rest = form.split("#")
        return first + "".join(value(depth) + each for each in rest)

    def block(depth, looping, count):
        lines = []
        for _ in range(count):
            draw = random.random()
            if draw < 0.3 and depth < 2:
                head = random.choice(HEADS)
                lines += [filled(head), *block(depth + 1, looping or head.startswith("for"), 2)]
                lines += ["else:", *block(depth + 1, looping, 1)] if draw < 0.08 else []
            elif draw < 0.36:
                lines += ["try:", filled("    a = 2 // #"), "except ZeroDivisionError:", "    b = 1"]
            elif draw < 0.4 and depth == 0:
                lines += ["n = 0", filled("while n < 2 and #:"), "    n += 1", *block(depth + 1, True, 2)]
            elif draw < 0.43:
                lines += ["get = lambda: a", filled("a = #"), "b = get()"]
            elif draw < 0.53 and looping:
                lines.append(filled(f"if #: {random.choice(['break', 'continue'])}"))
            else:
                lines.append(filled(random.choice(SIMPLE)))
        return [f"    {line}" for line in lines]

    body = block(0, False, 5)
    shown = ", ".join(random.sample(["a", "b", "one", "other", "table", "sorted(marks)", "box", "odd"], 3))
    last = f"    return game.decide('last', [0, 1], a=a % 2) == sum(map(ord, repr(({shown})))) % 2"
    return TOP + START + "\n".join([*body, last]) + "\n"
