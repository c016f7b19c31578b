"""The answers of `value`, `capacity` and `deduce`, and what `check` confirms of them, in words."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import comb
from pathlib import Path
from typing import TYPE_CHECKING, Any

from synth.formats.document import Arithmetic, Block, Paragraph
from synth.kernel.analyses.group_theory import Checkpoint, Fact, Guess, Question
from synth.kernel.cells import encode
from synth.kernel.errors import abridge, counted
from synth.prose.checks import MERGED

if TYPE_CHECKING:
    from synth.analyses import records
    from synth.strategies.checking import Check

_BEST = {
    "proved": "They are the best: it is proved that no tables do better.",
    "solver": "CP-SAT finds that no tables do better, but no checked proof confirms that.",
    "unknown": "They are not known to be the best. A longer --time-limit may find better.",
}
_MODELS = {
    "rounded": "A single card is taken for the other one 25% of the time, whatever the deck.",
    "guess": "The medium keeps only the likeliest positions of the cards in the hand.",
    "cards": "The medium keeps the numbers on the cards, and so loses nothing.",
}


def spoken(number: Fraction) -> str:
    """The exact number, with its decimal form where that helps."""
    if number.denominator == 1 or not 1e-300 < abs(number) < 1e300:
        return str(number)
    return f"{number} ({float(number):.6g})"


def payoffs(answer: "records.PayoffsAnswer") -> Iterator[Block]:
    rule = answer.ties
    takes = f"the {rule}" if rule in ("first", "last") else f"{rule} if it is one, or else the first"
    yield from _listed("Expected payoffs, by backward induction:", answer.values)
    yield from _lines(
        f"Of equally good moves, a player takes {takes} in sorted order (--ties {rule}).",
        f"In {counted(answer.telling_ties, 'situation')} that changes what another player gets, "
        "so another rule may give other values."
        if answer.ties_matter
        else "No other rule would change the values.",
        "A replay of the tables confirms the values, and that no player gains by another move anywhere.",
        *[MERGED] * answer.merged,
    )


def odds(answer: "records.OddsAnswer") -> Iterator[Block]:
    parts = answer.parts if len(answer.parts) > 1 else {}
    yield from _listed(f"Odds of winning: {spoken(answer.odds)}", parts)
    if answer.odds == 1:
        yield Paragraph("The tables win whatever the adversary picks, and the referee has checked them.")
    else:
        yield Paragraph(
            "The adversary picks uniformly at each call. A replay of the tables confirms the odds."
        )
        yield Paragraph(_BEST[answer.best])
    if answer.odds < answer.at_most < 1:
        yield Paragraph(f"It is proved that none do better than {spoken(answer.at_most)}.")
    yield from _lines(*answer.failures, *[MERGED] * answer.merged)


def matrix(answer: "records.MatrixAnswer") -> Iterator[Block]:
    yield from _lines(
        f"The row player's payoffs: {_shape(answer)}.",
        *(f"Note: {note}" for note in answer.notes),
        f"Value: {spoken(answer.value)}",
        f"Saddle points: {abridge(f'({row}, {column})' for row, column in answer.saddle_points) or 'none'}",
    )
    yield from _listed("An optimal mix of rows:", answer.row_mix)
    yield from _listed("An optimal mix of columns:", answer.column_mix)
    yield Paragraph("Checked exactly: each mix holds the value against every reply.")
    for side, reply in (("row", answer.best_row), ("column", answer.best_column)):
        if reply:
            title = f"Best {side} against the given mix: {' or '.join(reply.moves)}. The row player expects:"
            yield from _listed(title, reply.payoffs)
    if answer.expected is not None:
        yield Paragraph(f"Expected payoff of the two given mixes: {spoken(answer.expected)}")


def skipped_row(number: int) -> str:
    return f"Row {number} was skipped as a title or a remark."


def capacity(answer: "records.CapacityAnswer", places: int) -> Iterator[Block]:
    deck, hand, meanings = answer.deck, answer.hand, dict(_MODELS)
    if hand == 2:
        mistaken = float(answer.confusion[0] * comb(deck, 2))
        meanings["guess"] += f" A single card is mistaken {mistaken:.12g}/{comb(deck, 2)} of the time."
    rows = [["model", "bits", "bounds", *(f"pass {count + 1}" for count in range(hand))]]
    for each in answer.models:
        bounds = f"{each.lower:.{places}f} to {each.upper:.{places}f}"
        rows.append([each.model, f"{each.lower:.3f}", bounds, *(f"{share:.1%}" for share in each.passes)])
    title = f"Bits a turn with a hand of {hand} from {deck:,} cards"
    yield Paragraph(f"{title}, and how often to pass each number of cards:")
    yield Arithmetic(rows)
    yield Paragraph(
        "In each model the ghost sorts the hand and picks positions, without regard to the cards in them."
    )
    yield Arithmetic([(each.model, meanings[each.model]) for each in answer.models])


def deduction(answer: "records.DeductionAnswer") -> Iterator[Block]:
    rows = [(guess, status, possible) for guess, possible, status in answer.rows]
    yield Arithmetic([("guess", "", "still possible"), *rows])
    yield from _lines(
        f"Certain guesses guarantee {counted(answer.points, 'point')}: "
        f"{answer.points - answer.new_points} won already, and {answer.new_points} from "
        f"{sum(not guess['made'] for guess in answer.certain)} of the {answer.guesses_left} guesses left.",
        "That leaves out wrong guesses, and what others take by guessing your personal group.",
        "A checked grouping shows each value listed, and checked proofs rule out the rest.",
    )


def conflict(answer: "records.ConflictAnswer") -> Iterator[Block]:
    yield Paragraph(
        "The facts contradict each other. With these players and letters, the following cannot all hold:"
    )
    yield Arithmetic([(fact,) for fact in answer.conflict])
    yield Paragraph("A checked proof shows that. With any one left out, a checked grouping fits the others.")


def guess_row(
    question: Question, answers: Sequence[int | str], made: Sequence[Guess], to_make: Sequence[Guess]
) -> tuple[str, str, str]:
    """`check` compares stored tables with these words and those of `fact_text`, so they must stay."""
    guess, what = Guess(question, answers[0]), "size" if question.kind == "size" else "personal group"
    state = "made" if guess in made else "to make" if guess in to_make else "no guess left"
    return (
        f"{what} of {question.about}",
        " ".join(map(str, answers)),
        f"certain, {state}" * (len(answers) == 1),
    )


def fact_text(fact: Fact) -> str:
    if isinstance(fact, Checkpoint):
        verb = "was" if fact.wrong == 1 else "were"
        return f"{fact.wrong} of guesses {fact.after - len(fact.guesses) + 1} to {fact.after} {verb} wrong"
    if fact.relation in ("social", "personal"):
        return f"{fact.letter} is a {fact.relation} group of {fact.player}"
    return f"{fact.player} is {'in' if fact.relation == 'groups' else 'not in'} {fact.letter}"


def written(names: Sequence[str], out: Path) -> str:
    shown = dict.fromkeys("proofs/" if name.startswith("proofs/") else name for name in names)
    return f"Wrote {abridge(shown) or 'result.json'} to {out}."


def confirmed(kind: str, answer: Any, unchecked: Sequence[str]) -> str:
    """Why `check` finds a stored answer valid."""
    match kind:
        case "odds":
            bound = "none do better" + f" than {answer.at_most}" * (answer.odds < answer.at_most)
            proved = f", and it is proved that {bound}" * (answer.at_most < 1)
            said = [f"The tables win with odds of {answer.odds}{proved}."]
        case "payoffs":
            paid = ", ".join(f"{player} {value}" for player, value in answer.values.items())
            said = [f"The tables give {paid}, and no player gains by another move anywhere."]
        case "matrix":
            said = [f"The value is {answer.value}: each mix holds it against every reply."]
            said += [f"The matrix was read with --{flag} {value}." for flag, value in answer.flags.items()]
            if answer.doubts:
                said += [f"That is for the {_shape(answer)} that the mixes name, and for no other reading."]
                said += answer.doubts
        case "capacity":
            said = [
                f"Counting again gives these figures for a hand of {answer.hand} from {answer.deck:,} cards."
            ]
        case _ if answer.consistent:
            said = ["A grouping shows each value listed, and proofs rule out the rest."]
            said += [f"Certain guesses guarantee {counted(answer.points, 'point')}."]
        case _:
            said = [
                f"These facts cannot all hold, but can with any one left out: {'; '.join(answer.conflict)}."
            ]
    if unchecked:
        said.append(f"Not checked in result.json: {abridge(map(encode, unchecked))}.")
    return " ".join(said)


def odds_hint(check: "Check", path: Path) -> str:
    found = f"The answer of `synth value` {'is confirmed' if check else 'does not hold'}. {check.reason}"
    return f"{found} To check only that, give {path} as the path."


def _shape(answer: "records.MatrixAnswer") -> str:
    return f"{counted(len(answer.row_mix), 'row')} against {counted(len(answer.column_mix), 'column')}"


def _lines(*texts: str) -> Iterator[Block]:
    return map(Paragraph, texts)


def _listed(title: str, numbers: Mapping[str, Fraction]) -> list[Block]:
    return [Paragraph(title), Arithmetic([(name, spoken(number)) for name, number in numbers.items()])]
