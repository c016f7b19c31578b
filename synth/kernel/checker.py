"""The checker of proofs that a system of linear inequalities has no solution in integers.

It imports only the standard library. `check` is the way in, and docs/soundness.md has the arguments.

    system = System()
    x, y = system.booleans([("x",), ("y",)])
    system.clause([x]), system.clause([y]), system.limit({x: 1, y: 1}, 1)
    check(system, COUNTING, "1 1\\n2 1\\n3 1")

A proof is text in one of three grammars. Constraints, clauses and variables are numbered from 1 in it.

COUNTING, a Farkas certificate. The multiples add up to an inequality that no values within bounds satisfy.

    count     = (constraint multiplier)*

CLAUSAL, LRAT without RAT steps, over the order encoding of the system. Lemmas are numbered after the clauses,
in rising order. With a lemma's literals all false, each clause that it cites must in turn force one literal,
until one is wholly false. The proof succeeds at a lemma with no literals.

    lrat      = (lemma | deletion)*
    lemma     = id literal* "0" id* "0"
    deletion  = id "d" id* "0"

CASES, a tree. A split names a weighted sum. Its first subtree assumes that the sum is at most `bound`, and
its second that it is greater. A leaf refutes the system with its assumptions added, outermost first. A stored
leaf has its LRAT lines in a gzip file of their own, and its name is 16 hexadecimal digits.

    tree      = split tree tree | leaf
    split     = "split" bound (variable weight)+
    leaf      = "count" count | "clauses" lrat | "stored" name

Each pair of a count, each lemma, each deletion and each keyword starts a line.

A proof may first strengthen the system in three ways, in this order. Each keeps a solution if there is one.

    symmetries   permutations, as cycles of variables from 0, for lex-leader constraints
    tightening   [constraint, multiplier] pairs, for reduced-cost fixing
    lowering     FACTORED, for clauses that end alike to share their ending
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cache, partial
from itertools import accumulate, combinations, pairwise
from operator import itemgetter
from typing import NamedTuple, Self, TypeAlias, TypeVar

CLAUSAL, COUNTING, CASES = KINDS = "clausal", "counting", "cases"
LOWERING, FACTORED = {"name": "order", "version": 1}, {"name": "factored order", "version": 1}
MAX_CLAUSES, MAX_LEAF_BYTES = 8_000_000, 2**27


class Invalid(Exception):
    """The proof does not show what it claims."""


class TooManyClauses(Exception):
    """The order encoding is past its limit, so the proof is neither accepted nor rejected."""


# ---- Systems

# A variable's meaning: its group, then its indices.
Name: TypeAlias = tuple[Hashable, ...]


class Constraint(NamedTuple):
    """`sum(weight * variable) <= bound`, with the terms in order of variable and no zero weights."""

    terms: tuple[tuple[int, int], ...]
    bound: int


class System:
    """Variable v is an integer from 0 to `highs[v]`, which is at least 1.

    `demands` index the constraints that stand for the adversary's choices.
    """

    def __init__(self) -> None:
        self.names: list[Name] = []
        self.highs: list[int] = []
        self.constraints: list[Constraint] = []
        self.demands: list[int] = []

    def copy(self) -> Self:
        other = copy(self)
        other.names, other.highs = list(self.names), list(self.highs)
        other.constraints, other.demands = list(self.constraints), list(self.demands)
        return other

    def booleans(self, names: list[Name]) -> list[int]:
        """New variables in 0..1."""
        self.names += names
        self.highs += [1] * len(names)
        return list(range(len(self.highs) - len(names), len(self.highs)))

    def limit(self, weights: Mapping[int, int], bound: int, *, demand: bool = False) -> None:
        """The weighted sum is at most `bound`. Nothing is added if the variables' ranges ensure that."""
        highs = self.highs
        if sum([weight * highs[variable] for variable, weight in weights.items() if weight > 0]) > bound:
            self._add(filter(itemgetter(1), weights.items()), bound, demand)

    def clause(self, true: Iterable[int], false: Iterable[int] = (), *, demand: bool = False) -> None:
        """One of the 0/1 variables `true` is 1, or one of `false` is 0."""
        wanted, unwanted = dict.fromkeys(true, -1), dict.fromkeys(false, 1)
        if wanted.keys().isdisjoint(unwanted):
            self._add((wanted | unwanted).items(), len(unwanted) - 1, demand)

    def _add(self, terms: Iterable[tuple[int, int]], bound: int, demand: bool) -> None:
        if demand:
            self.demands.append(len(self.constraints))
        self.constraints.append(Constraint(tuple(sorted(terms)), bound))


_System = TypeVar("_System", bound=System)


def opposite(constraint: Constraint) -> Constraint:
    """Sums are whole numbers, so "not at most b" is "at least b + 1"."""
    return Constraint(tuple((v, -weight) for v, weight in constraint.terms), -constraint.bound - 1)


# ---- Farkas certificates

_MULTIPLE = re.compile(r"\s*([0-9]{1,18})\s+([0-9]{1,1000})\s*")


class Count(NamedTuple):
    """Of the adversary's `choices` (the system's demands), at most `covered` can be met at once."""

    choices: int
    covered: int


def check_count(system: System, proof: str) -> Count | None:
    """Returns None for a valid certificate that cannot be put as a shortfall of demands."""
    multipliers: Counter[int] = Counter()
    for number, text in enumerate(proof.split("\n"), 1):
        if not text.strip():
            continue
        if not (line := _MULTIPLE.fullmatch(text)):
            raise Invalid(f"Line {number} of the count is not a constraint's number and a multiplier.")
        if not 1 <= int(line[1]) <= len(system.constraints):
            raise Invalid(f"Line {number} of the count cites constraint {line[1]}, which this game lacks.")
        multipliers[int(line[1]) - 1] += int(line[2])
    gap = excess(system, multipliers)
    if gap <= 0:
        raise Invalid("The count does not add up to a contradiction for this game.")

    # Each unit of demand left unmet closes the gap by at most the heaviest demand's multiplier.
    heaviest = max((multipliers[index] for index in system.demands), default=0)
    if not heaviest:
        return None
    choices = sum(max(1, -system.constraints[index].bound) for index in system.demands)
    covered = choices + (-gap // heaviest)
    return Count(choices, covered) if covered >= 0 else None


def excess(system: System, multipliers: Mapping[int, int]) -> int:
    """By how much the least value of the summed left side is above the summed bound."""
    weights, bound = add_up(system, multipliers)
    return sum(weight * system.highs[variable] for variable, weight in weights.items() if weight < 0) - bound


def add_up(system: System, multipliers: Mapping[int, int]) -> tuple[Counter[int], int]:
    """Each variable's weight in the sum of the multiples, and that sum's bound."""
    weights: defaultdict[int, int] = defaultdict(int)
    bound = 0
    for index, multiplier in multipliers.items():
        constraint = system.constraints[index]
        bound += multiplier * constraint.bound
        for variable, weight in constraint.terms:
            weights[variable] += multiplier * weight
    return Counter(weights), bound


# ---- The order encoding

MAX_PAIRWISE = 8
Clause: TypeAlias = tuple[int, ...]
# A quantity of 0 or more, as (value, the literal "at least that value"), in rising order of value.
_Ladder: TypeAlias = list[tuple[int, int]]


class OrderEncoding:
    """A system as clauses. The literal `offsets[v] + k` means that variable v is at least k.

    A constraint is a tree of partial sums, each with literals "at least s". Giving every literal its meaning
    turns a solution of the system into one of the clauses. `size` is the one allocator of literals: a second
    could reuse a number, and fake a refutation.
    """

    def __init__(self, system: System) -> None:
        self.highs = system.highs
        self.offsets = list(accumulate(system.highs, initial=0))
        self.size = self.offsets[-1]
        self.clauses: list[Clause] = []
        for variable, high in enumerate(self.highs):
            if high > 1:
                self.clauses += [(lower, -higher) for lower, higher in pairwise(self.literals(variable))]
        self.require(system.constraints)

    def assuming(self, constraints: Iterable[Constraint]) -> Self:
        """The clauses of the system with these constraints after its own."""
        longer = copy(self)
        longer.clauses = list(self.clauses)
        longer.require(constraints)
        return longer

    def literals(self, variable: int) -> range:
        """The literals "at least 1", "at least 2", ... of a variable."""
        return range(self.offsets[variable] + 1, self.offsets[variable + 1] + 1)

    def require(self, constraints: Iterable[Constraint]) -> None:
        highs, offsets = self.highs, self.offsets
        for terms, bound in constraints:
            # Most constraints are clauses already, and need no ladders.
            unwanted, wanted = [], []
            for variable, weight in terms:
                if weight == -1 and highs[variable] == 1:
                    wanted.append(offsets[variable] + 1)
                elif weight == 1 and highs[variable] == 1:
                    unwanted.append(-offsets[variable] - 1)
            if bound == len(unwanted) - 1 and len(unwanted) + len(wanted) == len(terms):
                self.clauses.append((*unwanted, *wanted))
            else:
                self._keep_below(terms, bound + 1)

    def _keep_below(self, terms: Iterable[tuple[int, int]], too_much: int) -> None:
        rising: list[_Ladder] = []
        falling: list[_Ladder] = []
        for variable, weight in terms:
            literals = self.literals(variable)
            if weight > 0:
                rising.append([(weight * step, literal) for step, literal in enumerate(literals, 1)])
            else:
                # A negative term counts the distance from its variable's top instead.
                falling.append([(-weight * step, -literal) for step, literal in enumerate(literals[::-1], 1)])
                too_much -= weight * len(literals)
        ladders = rising + falling
        if too_much <= 0:
            self.clauses.append(())
        elif too_much == _top(ladders):
            self.clauses.append(tuple(-ladder[-1][1] for ladder in ladders))
        elif too_much == 2 and len(ladders) <= MAX_PAIRWISE and _top(ladders) == len(ladders):
            self.clauses += combinations([-ladder[0][1] for ladder in ladders], 2)
        else:
            middle = len(rising) if rising and falling else len(ladders) // 2
            self._join(ladders[:middle], ladders[middle:], too_much, too_much, forbid=True)

    def _sum(self, ladders: list[_Ladder], low: int, high: int) -> list[tuple[int, Clause]]:
        """The sum's values from 0, each with the literal, if any, that says that it is not reached."""
        if middle := len(ladders) // 2:
            ladders = [self._join(ladders[:middle], ladders[middle:], low, high, forbid=False)]
        return [(0, ()), *[(value, (-rung,)) for ladder in ladders for value, rung in ladder if value >= low]]

    def _join(self, left: list[_Ladder], right: list[_Ladder], low: int, high: int, forbid: bool) -> _Ladder:
        """The sum's ladder, for the values from `low` to `high` only. With `forbid` it stays below `high`."""
        firsts, seconds = self._sum(left, low - _top(right), high), self._sum(right, low - _top(left), high)
        clauses, rungs = self.clauses, dict[int, int]()
        for first, unless_first in firsts:
            for second, unless_second in seconds:
                value = first + second if first + second < high else high
                if value < low or value == 0:
                    continue
                if forbid:
                    clauses.append(unless_first + unless_second)
                else:
                    if value not in rungs:
                        rungs[value] = self.size = self.size + 1
                    clauses.append((*unless_first, *unless_second, rungs[value]))
                if value == high:
                    break
            if len(clauses) > MAX_CLAUSES:
                raise TooManyClauses(f"The game needs over {MAX_CLAUSES:,} clauses, which is the limit.")
            if first >= high:
                break
        ladder = sorted(rungs.items())
        clauses += [(lower, -higher) for (_, lower), (_, higher) in pairwise(ladder)]
        return ladder


def _top(ladders: list[_Ladder]) -> int:
    return sum([ladder[-1][0] for ladder in ladders])


# ---- LRAT

_FOREIGN = re.compile(r"[^0-9d\- \t\r\n]")


class _Database(dict[str, Clause]):
    """Clauses by their ids as written, which spares parsing the hints. The system's own enter when cited."""

    def __init__(self, own: Sequence[Clause]) -> None:
        self.own, self.deleted = own, set[str]()

    def __missing__(self, name: str) -> Clause:
        number = int(name)
        if not 0 < number <= len(self.own) or name != str(number) or name in self.deleted:
            raise Invalid("RAT steps are not accepted" if number < 0 else f"there is no clause {name:.30}")
        clause = self[name] = self.own[number - 1]
        return clause

    def delete(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            self.pop(str(number), None)
            if number <= len(self.own):
                self.deleted.add(str(number))


def check_refutation(clauses: Sequence[Clause], proof: str) -> int:
    """Returns the number of lemmas."""
    if foreign := _FOREIGN.search(proof):
        line = proof.count("\n", 0, foreign.start()) + 1
        raise Invalid(f"Line {line} of the proof holds {foreign[0]!r}, which is not LRAT.")
    known, last, lemmas = _Database(clauses), len(clauses), 0
    for line, words in enumerate(map(str.split, proof.split("\n")), 1):
        if not words:
            continue
        try:
            if words.pop() != "0":
                raise ValueError
            if words[1:2] == ["d"]:
                known.delete(_nonzero(words[2:]))
                continue
            end = words.index("0", 1)
            name, lemma, hints = int(words[0]), _nonzero(words[1:end]), iter(words[end + 1 :])
            if name <= last:
                raise Invalid(f"its number is not above {last}")
            _propagate(known, lemma, hints)
            # Hints after the conflict are idle, but must be well formed.
            _nonzero(hints)
        except ValueError:
            raise Invalid(f"Line {line} of the proof is neither a lemma nor a deletion.") from None
        except Invalid as fault:
            raise Invalid(f"Line {line} of the proof does not hold for this game: {fault}.") from None
        known[str(name)], last, lemmas = lemma, name, lemmas + 1
        if not lemma:
            return lemmas
    raise Invalid("The proof ends before it reaches a contradiction.")


def _nonzero(words: Iterable[str]) -> tuple[int, ...]:
    numbers = tuple(map(int, words))
    if 0 in numbers:
        raise ValueError
    return numbers


def _propagate(known: _Database, lemma: Clause, hints: Iterable[str]) -> None:
    false = set(lemma)
    for hint in hints:
        forced = 0
        for literal in known[hint]:
            if literal not in false:
                if forced and forced != literal:
                    raise Invalid(f"clause {hint} forces nothing")
                forced = literal
        if not forced:
            return
        false.add(-forced)
    raise Invalid("the clauses that it cites end in no conflict")


# ---- Trees of cases

SPLIT, COUNT, CLAUSES, STORED = "split", "count", "clauses", "stored"
LEAVES, LEAF_SUFFIX = "leaves", ".lrat.gz"
_KEYWORD = re.compile(rf"^(?:{SPLIT}\b.*|{COUNT}|{CLAUSES}|{STORED} ([0-9a-f]{{16}}))$", re.MULTILINE)
_SPLIT = re.compile(rf"{SPLIT} -?[0-9]{{1,18}}(?: [0-9]{{1,18}} -?[0-9]{{1,18}})+")


class Leaf(NamedTuple):
    """`proof` is the name of a leaf that is stored."""

    assumptions: tuple[Constraint, ...]
    kind: str
    proof: str


# Like `map`, but free to use other processes.
Spread: TypeAlias = Callable[[Callable[[Leaf], str], Sequence[Leaf]], Iterable[str]]


def check_cases(system: System, proof: str, files: Mapping[str, bytes] = {}, spread: Spread = map) -> int:
    """Returns the number of leaves."""
    narrowed, cnf, number = system.copy(), cache(lambda: OrderEncoding(system)), 0
    stored: dict[int, Leaf] = {}
    for number, leaf in enumerate(leaves(system, proof), 1):
        try:
            if leaf.kind == COUNT:
                narrowed.constraints[len(system.constraints) :] = leaf.assumptions
                check_count(narrowed, leaf.proof)
            elif leaf.kind == CLAUSES:
                check_refutation(cnf().assuming(leaf.assumptions).clauses, leaf.proof)
            else:
                stored[number] = leaf
        except Invalid as invalid:
            raise Invalid(f"Case {number} is not closed. {invalid}") from None
    faults = spread(partial(_fault, cnf(), files), list(stored.values())) if stored else ()
    for (at, leaf), fault in zip(stored.items(), faults, strict=True):
        if fault:
            raise Invalid(f"Case {at} is not closed by {leaf_file(leaf.proof)}. {fault}")
    return number


def leaves(system: System, proof: str) -> Iterator[Leaf]:
    """Raises Invalid, in the end, unless they cover every case."""
    open_cases: list[tuple[Constraint, ...]] = [()]
    for keyword, following in pairwise([*_KEYWORD.finditer(proof), None]):
        assert keyword
        if not open_cases:
            raise Invalid("The proof goes on after its last case.")
        assumptions = open_cases.pop()
        if keyword[0] in (COUNT, CLAUSES):
            yield Leaf(assumptions, keyword[0], proof[keyword.end() + 1 : following and following.start()])
        elif keyword[1]:
            yield Leaf(assumptions, STORED, keyword[1])
        else:
            at_most = _read_split(system, keyword[0])
            open_cases += [(*assumptions, opposite(at_most)), (*assumptions, at_most)]
    if open_cases:
        raise Invalid("The proof ends with a case still open.")


def _read_split(system: System, line: str) -> Constraint:
    if not _SPLIT.fullmatch(line):
        raise Invalid(f"{line!r:.60} is no split: give a bound, and then variables with their weights.")
    bound, *numbers = map(int, line.split()[1:])
    weights: Counter[int] = Counter()
    for variable, weight in zip(numbers[::2], numbers[1::2], strict=True):
        if not 1 <= variable <= len(system.highs):
            raise Invalid(f"A split cites variable {variable}, which this game lacks.")
        weights[variable - 1] += weight
    return Constraint(tuple(sorted(term for term in weights.items() if term[1])), bound)


def leaf_file(name: str) -> str:
    return f"{LEAVES}/{name}{LEAF_SUFFIX}"


def stored_lines(files: Mapping[str, bytes], name: str) -> str:
    if leaf_file(name) not in files:
        raise Invalid("A leaf's file is missing.")
    stream = zlib.decompressobj(wbits=16 + zlib.MAX_WBITS)
    try:
        text = stream.decompress(files[leaf_file(name)], MAX_LEAF_BYTES + 1)
    except zlib.error:
        raise Invalid("A leaf's file is damaged.") from None
    if len(text) > MAX_LEAF_BYTES:
        raise Invalid(f"A leaf holds over {MAX_LEAF_BYTES:,} bytes, which is the limit.")
    if not stream.eof or stream.unused_data:
        raise Invalid("A leaf's file is cut short, or goes on after its end.")
    return text.decode(errors="replace")


def _fault(cnf: OrderEncoding, files: Mapping[str, bytes], leaf: Leaf) -> str:
    try:
        check_refutation(cnf.assuming(leaf.assumptions).clauses, stored_lines(files, leaf.proof))
    except Invalid as fault:
        return str(fault)
    return ""


# ---- Strengthening

# Only the first places of a comparison prune much, and stopping early only demands less.
MAX_PLACES = 50
Cycles: TypeAlias = Sequence[Sequence[int]]


def break_symmetries(system: _System, symmetries: Sequence[Cycles]) -> _System:
    """A copy with lex-leader constraints. Raises Invalid unless each permutation keeps the system."""
    if symmetries:
        # A constraint is compared as the set of its terms, each of which is numbered along with its bound.
        numbers: dict[tuple[int, int, int], int] = {}
        uses: list[list[frozenset[int]]] = [[] for _ in system.highs]
        for terms, bound in system.constraints:
            whole = frozenset([numbers.setdefault((v, weight, bound), len(numbers)) for v, weight in terms])
            for variable, _ in terms:
                uses[variable].append(whole)
        constraints = set().union(*uses)
        for number, cycles in enumerate(symmetries, 1):
            image = _permutation(cycles, system, number)
            moved = [
                numbers.get((image.get(v, v), weight, bound)) for v, weight, bound in numbers
            ].__getitem__
            touched = set().union(*map(uses.__getitem__, image))
            if not constraints.issuperset([frozenset(map(moved, whole)) for whole in touched]):
                raise Invalid(f"Symmetry {number} is no symmetry of this game.")
    return lex_leader(system, symmetries)


def lex_leader(system: _System, symmetries: Sequence[Cycles]) -> _System:
    """The greatest solution, in the order of the variables, is at least as great as each of its images."""
    broken = system.copy()
    for number, cycles in enumerate(symmetries, 1):
        _prefer_greater(broken, _permutation(cycles, system, number), number)
    return broken


def _permutation(cycles: Cycles, system: System, number: int) -> dict[int, int]:
    image: dict[int, int] = {}
    if not isinstance(cycles, list | tuple) or not all(isinstance(cycle, list | tuple) for cycle in cycles):
        raise Invalid(f"Symmetry {number} is not a list of cycles.")
    for cycle in cycles:
        for at, variable in enumerate(cycle):
            if type(variable) is not int or not 0 <= variable < len(system.highs) or variable in image:
                raise Invalid(f"Symmetry {number} is no permutation of this game's variables.")
            image[variable] = cycle[(at + 1) % len(cycle)]
    if any(system.highs[variable] != system.highs[target] for variable, target in image.items()):
        raise Invalid(f"Symmetry {number} exchanges variables with different ranges.")
    return {variable: target for variable, target in image.items() if variable != target}


def _prefer_greater(system: System, image: dict[int, int], number: int) -> None:
    """`tied[symmetry, variable]` must be 1 if a solution and its image agree up to that variable."""
    # The second place of a swapped pair is tied whenever the first is.
    places = [at for at in sorted(image) if not (image[at] < at and image[image[at]] == at)][:MAX_PLACES]
    tied: list[int] = []
    for variable in places:
        if system.highs[variable] > 1:
            return
        system.clause([variable], [image[variable], *tied])
        if variable != places[-1]:
            still_tied = system.booleans([("tied", number, variable)])
            system.clause([*still_tied, variable], tied)
            system.clause(still_tied, [image[variable], *tied])
            tied = still_tied


def tighten(system: _System, count: Sequence[Sequence[int]]) -> _System:
    """Reduced-cost fixing: a copy with what follows from a count that falls short of a contradiction.

    Each constraint's slack, and each variable's distance from its best bound, uses up the room that is left
    in proportion to its multiplier or weight, so none can exceed it alone.
    """
    multipliers: Counter[int] = Counter()
    for pair in count:
        if list(map(type, pair)) != [int, int] or min(pair) < 1 or pair[0] > len(system.constraints):
            raise Invalid(
                f"The tightening cites {pair!r:.40}, which is no constraint of this game and a multiplier."
            )
        multipliers[pair[0] - 1] += pair[1]
    room, tight = -excess(system, multipliers), system.copy()
    for index, multiplier in multipliers.items():
        terms, bound = system.constraints[index]
        tight.limit({variable: -weight for variable, weight in terms}, room // multiplier - bound)
    for variable, weight in add_up(system, multipliers)[0].items():
        if weight > 0:
            tight.limit({variable: 1}, room // weight)
        elif weight < 0:
            tight.limit({variable: -1}, room // -weight - system.highs[variable])
    return tight


def factored(system: _System) -> _System:
    """A copy in which the demands "one of these 0/1 variables is 1" are the least automaton that spells them.

    A state's variable is 1 just if all the clauses that it goes on to spell hold, so a solution stays one.
    Lemmas about a state then serve for every clause that passes it.
    """
    clauses = {
        at: tuple([variable for variable, _ in terms])
        for at in system.demands
        for terms, bound in [system.constraints[at]]
        if terms and bound == -1 and all(weight == -1 and system.highs[v] == 1 for v, weight in terms)
    }
    shared = system.copy()
    shared.constraints = [each for at, each in enumerate(system.constraints) if at not in clauses]
    shared.demands = []
    # For each beginning of a clause, by length: each next variable, with the state after it if there is one.
    steps: dict[int, dict[Clause, dict[int, Clause]]] = defaultdict(lambda: defaultdict(dict))
    for clause in clauses.values():
        steps[len(clause) - 1][clause[:-1]][clause[-1]] = ()
    states: dict[tuple[tuple[int, Clause], ...], int] = {}
    for length in range(max(steps, default=-1), -1, -1):
        for start, nexts in sorted(steps[length].items()):
            if (key := tuple(sorted(nexts.items()))) not in states:
                [states[key]] = shared.booleans([("rest", len(states) + 1)])
                for variable, rest in key:
                    shared.clause([variable, *rest], [states[key]])
            if start:
                steps[length - 1][start[:-1]].setdefault(start[-1], (states[key],))
            else:
                shared.clause([states[key]])
    return shared


# ---- A whole proof


def require_lowering(kind: str, lowering: object) -> None:
    if kind not in KINDS:
        raise Invalid(f"This release knows no proof of kind {kind!r:.40}.")
    if lowering not in ([None] if kind == COUNTING else [LOWERING, FACTORED]):
        raise Invalid(f"This release does not know the lowering {lowering!r:.80}.")


def strengthened(
    system: _System, symmetries: Sequence[Cycles], tightening: Sequence[Sequence[int]], lowering: object
) -> _System:
    """What the proof itself refutes."""
    if symmetries or tightening:
        system = tighten(break_symmetries(system, symmetries), tightening)
    return factored(system) if lowering == FACTORED else system


def check(
    system: System,
    kind: str,
    proof: str,
    lowering: object = None,
    symmetries: Sequence[Cycles] = (),
    tightening: Sequence[Sequence[int]] = (),
    files: Mapping[str, bytes] = {},
    spread: Spread = map,
) -> int | Count | None:
    """Raises Invalid unless the system has no solution. Returns the lemmas, the leaves or the shortfall."""
    require_lowering(kind, lowering)
    refuted = strengthened(system, symmetries, tightening, lowering)
    if kind == CLAUSAL:
        return check_refutation(OrderEncoding(refuted).clauses, proof)
    if kind == CASES:
        return check_cases(refuted, proof, files, spread)
    count = check_count(refuted, proof)
    # Strengthening assumes that every demand is met, so the count then says nothing of how many can be.
    return count if refuted is system else None
