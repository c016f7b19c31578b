"""A stored proof in the formats of outside checkers. A tree is written one leaf at a time."""

from collections.abc import Iterable, Iterator
from itertools import count

from synth.formats.cnf import Cnf, literal_offsets
from synth.formats.export import SIGNATURE, opb_size, opb_sum
from synth.kernel import checker
from synth.kernel.certificate import Certificate, synth_errors
from synth.kernel.checker import CASES, CLAUSAL, CLAUSES, COUNT, STORED, Clause, Constraint, Leaf, opposite
from synth.kernel.model import Model

# Each format's version, and its last lines. The steps between are written alike in both.
VERIPB = {
    "veripb": ("1.2", "c {}"),
    "veripb2": ("2.0", "output NONE\nconclusion UNSAT : {}\nend pseudo-Boolean proof"),
}


def _leaves(model: Model, certificate: Certificate) -> Iterator[Leaf]:
    if certificate.kind != CASES:
        yield Leaf((), CLAUSES if certificate.kind == CLAUSAL else COUNT, certificate.proof)
        return
    with synth_errors():
        yield from checker.leaves(model, certificate.proof)


def _cases(model: Model, certificate: Certificate) -> Iterator[tuple[Leaf, list[int], int]]:
    """Each leaf, with the numbers of the splits above it, negated where it is on their second side.

    Last comes the depth from which that path is refuted once the leaf is.
    """
    path: list[int] = []
    numbers = count(1)
    for leaf in _leaves(model, certificate):
        path = path + [next(numbers) for _ in leaf.assumptions[len(path) :]]
        closes = max((depth for depth, side in enumerate(path, 1) if side > 0), default=0)
        yield leaf, path, closes
        path = [*path[: closes - 1], -path[closes - 1]] if closes else []


def only_counts(model: Model, certificate: Certificate) -> bool:
    return all(leaf.kind == COUNT for leaf in _leaves(model, certificate))


def only_clauses(model: Model, certificate: Certificate) -> bool:
    """Whether every leaf is clausal, and the splits above it are each on a different literal."""
    offsets = literal_offsets(model)
    return all(
        leaf.kind != COUNT
        and len({abs(_literal(offsets, each)) for each in leaf.assumptions} - {0}) == len(leaf.assumptions)
        for leaf in _leaves(model, certificate)
    )


def _literal(offsets: list[int], assumption: Constraint) -> int:
    """The literal that says the same, or 0 if none does."""
    if len(assumption.terms) != 1:
        return 0
    (variable, weight), bound = assumption.terms[0], assumption.bound
    literal = offsets[variable] + (bound // weight + 1 if weight > 0 else -(bound // -weight))
    return (
        (-literal if weight > 0 else literal) if offsets[variable] < literal <= offsets[variable + 1] else 0
    )


def veripb(model: Model, certificate: Certificate, format: str) -> Iterator[str]:
    """A split gets a variable that says which side holds, and a count rules out its path's sides."""
    version, ending = VERIPB[format]
    offsets, narrowed, own = literal_offsets(model), model.copy(), len(model.constraints)
    last = opb_size(model)
    yield from (f"pseudo-Boolean proof version {version}", f"* {SIGNATURE}.", f"f {last}")
    defined: dict[int, int] = {}
    for leaf, path, closes in _cases(model, certificate):
        narrowed.constraints[own:] = leaf.assumptions
        with synth_errors():
            checker.check_count(narrowed, leaf.proof)
        for number, split in zip(path, leaf.assumptions, strict=True):
            if number in defined:
                continue
            for side, (terms, bound) in ((number, split), (-number, opposite(split))):
                slack = max(1, sum(w * model.highs[v] for v, w in terms if w > 0) - bound)
                left = f"+{slack} {_side(-side)} {opb_sum(offsets, terms)}".strip()
                yield f"red {left} >= {-bound} ; y{number} -> {int(side < 0)}"
                defined[side] = last = last + 1
        numbers = list(map(int, leaf.proof.split()))
        first, *rest = (
            f"{at if at <= own else defined[path[at - own - 1]]} {multiplier} *"
            for at, multiplier in zip(numbers[::2], numbers[1::2], strict=True)
            if multiplier
        )
        yield " ".join(["pol", first, *(f"{multiple} +" for multiple in rest)])
        last += 1
        if path:
            yield " ".join(["rup", *(f"+1 {_side(-side)}" for side in path[:closes]), ">= 1 ;"])
            yield f"del id {last}"
            last += 1
    yield ending.format(last)


def _side(side: int) -> str:
    return f"y{side}" if side > 0 else f"~y{-side}"


def lrat(model: Model, certificate: Certificate) -> Iterator[str]:
    """A tree becomes one refutation of the model's clauses: each lemma also denies its leaf's assumptions."""
    cnf = Cnf(model)
    if certificate.kind == CLAUSAL:
        with synth_errors():
            checker.check_refutation(cnf.clauses, certificate.proof)
        yield from filter(str.strip, certificate.proof.splitlines())
        return
    numbers = count(len(cnf.clauses) + 1)
    # For each split, the lemma that refutes its first side.
    refuted: dict[int, tuple[int, Clause]] = {}
    for leaf, path, closes in _cases(model, certificate):
        with synth_errors():
            proof = (
                checker.stored_lines(certificate.leaves, leaf.proof) if leaf.kind == STORED else leaf.proof
            )
            checker.check_refutation(cnf.assuming(leaf.assumptions).clauses, proof)
        denial = tuple(-_literal(cnf.offsets, each) for each in leaf.assumptions)
        lemmas: dict[int, tuple[int, Clause]] = {}
        for name, lemma, hints in _lemmas(proof):
            # A lemma that an assumption satisfies is needed no more than the assumption's own clause.
            if not any(-literal in denial for literal in lemma):
                cited = [
                    (at, cnf.clauses[at - 1]) if at <= len(cnf.clauses) else lemmas.get(at) for at in hints
                ]
                if not lemma:
                    cited[:0] = [refuted.pop(-side) for side in path[closes:]]
                clause = tuple(dict.fromkeys(lemma + denial)) if lemma else denial[:closes]
                lemmas[name] = next(numbers), clause
                yield _line(lemmas[name][0], *clause, 0, *_propagating(clause, filter(None, cited)))
            if not lemma:
                break
        if closes:
            refuted[path[closes - 1]] = kept = lemmas.pop(name)
            if lemmas:
                yield _line(kept[0], "d", *(number for number, _ in lemmas.values()))


def _lemmas(proof: str) -> Iterator[tuple[int, Clause, list[int]]]:
    for words in map(str.split, proof.split("\n")):
        if words and words[1] != "d":
            name, *numbers = map(int, words)
            end = numbers.index(0)
            yield name, tuple(numbers[:end]), numbers[end + 1 : -1]


def _propagating(lemma: Clause, cited: Iterable[tuple[int, Clause]]) -> Iterator[int]:
    """The hints that force something new, up to the first conflict. Strict checkers take no others."""
    false = set(lemma)
    for number, clause in cited:
        forced = next((literal for literal in clause if literal not in false), 0)
        if -forced not in false:
            yield number
            if not forced:
                return
            false.add(-forced)


def _line(*words: object) -> str:
    return " ".join(map(str, (*words, 0)))


def drat(lines: Iterable[str]) -> Iterator[str]:
    """The lemmas of an LRAT proof, and their deletions, without numbers or hints."""
    lemmas: dict[str, str] = {}
    for words in map(str.split, lines):
        if words[1:2] == ["d"]:
            yield from (f"d {lemmas.pop(name)}" for name in words[2:] if name in lemmas)
        elif "0" in words[1:]:
            yield (lemma := " ".join(words[1 : words.index("0", 1) + 1]))
            # Checkers ignore the deletion of a unit, and warn of it.
            if lemma.count(" ") > 1:
                lemmas[words[0]] = lemma
