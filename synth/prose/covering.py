"""Why a Mulligan game is lost, in the game's own words."""

from collections.abc import Iterator, Sequence

from synth.families.mulligan.count_certificate import certify
from synth.families.mulligan.history_counts import Answer, Position, Proof, Reply, short_proof, with_count
from synth.formats.document import Document, Grid, Paragraph, listed
from synth.kernel.certificate import Certificate
from synth.kernel.errors import counted
from synth.kernel.games.mulligan.rules import MulliganPart
from synth.kernel.games.mulligan.setting import Setting
from synth.prose.mulligan import COLOUR_NAMES


def argument(part: MulliganPart, certificate: Certificate) -> Document | None:
    proof = short_proof(part.setting)
    if proof is None or certificate != certify(part.encoding, proof):
        return None
    return [*_covering(part.setting, proof), *_cases(part.setting, proof)]


def _covering(setting: Setting, proof: Proof) -> Document:
    choices = "card and remaining plays" if setting.has_guess else "remaining plays"
    final = "the cards of the best guess that it can afford" if setting.has_guess else "one choice"
    weighted = ", counted as above," * (max(proof.weights.values()) > 1)
    cards = f"his cards{weighted} × " * (sum(proof.weights.values()) > 1)
    text = (
        f"Bob knows the team's tables. {_telling(setting, proof)}{_weighing(setting, proof)}"
        "A history is all that the Slave has heard and seen so far, and it fixes the Slave's next move. "
        f"The table bounds how many of Bob's choices of {choices} one history can win. "
        f"With no round to go, it wins {final}. "
        "Before that, Bob and the Master can play a round in 4 ways, of which 3 cost a Mulligan. "
        "So each entry is the one on its left, plus 3 times the one below that. "
        "In the sums that follow, the team wins at most its histories × their entries, and Bob's choices are "
        f"{cards}his sequences of plays for the rounds to go."
    )
    covers = proof.covers[: None if proof.answer is None else -1]
    rows = [
        [f"{counted(level, 'Mulligan')} left", *(f"{row[level]:,}" for row in covers)]
        for level in reversed(range(len(proof.start)))
    ]
    return [Paragraph(text), Grid(["Rounds to go", *map(str, range(len(covers)))], rows)]


def _telling(setting: Setting, proof: Proof) -> str:
    if not setting.has_pick:
        return ""
    told, ways = {case for listener in proof.told for case in listener.cases}, []
    for tier in setting.tiers:
        cases = [case for case in setting.told if case.tier == tier]
        if told.issuperset(cases):
            ways.append(f"one of the {len(cases)} {tier.capitalize()} cases" if cases[1:] else cases[0].name)
        else:
            ways += [case.name for case in cases if case in told]
    return f"Whatever the Master picks, Bob can tell {listed(ways, 'or')}, and he does. "


def _weighing(setting: Setting, proof: Proof) -> str:
    weights = {card: weight for card in setting.bob_cards if (weight := proof.weights.get(card))}
    never = f"He keeps to the cards {listed([*weights])}. " * (len(weights) < len(setting.bob_cards))
    times = [
        f"{weight} times if his card is {listed([card for card in weights if weights[card] == weight], 'or')}"
        for weight in sorted({*weights.values()} - {1})
    ]
    return never + f"Count each of his choices {listed(times)}. " * bool(times)


def _cases(setting: Setting, proof: Proof) -> Document:
    rounds, start = setting.rounds, proof.start
    opening = f"The team starts with {_histories(start)}."
    if proof.answer is None:
        return [Paragraph(f"{opening} {_shortfall(proof, rounds, start)}")]
    opening += (
        " In a round, each history becomes two, by the Master's play. If it plays Bob's colour, one of them "
        "keeps its Mulligans and the other loses one. If not, both lose one."
    )
    cases = list(dict.fromkeys(_flattened(proof.answer, rounds, start, (0,) * len(start), start)))
    if len(cases) == 1:
        [(_, _, _, high, reply)] = cases
        level = next(at for at, count in enumerate(start) if high[at] < count)
        among = f" with {counted(level, 'Mulligan')}" * (start[level] < sum(start))
        text = (
            f"Either Red or Black is played first by at most {high[level]} of the {start[level]}{among}, and "
            "Bob opens with that colour. These two cases are mirror images, so one count serves for both. "
            f"The round leaves at best {_histories(reply.position)}. "
        )
        return [Paragraph(opening), Paragraph(text + _shortfall(proof, rounds - 1, reply.position))]
    rows = []
    for left, position, lows, highs, reply in sorted(cases, key=lambda case: (-case[0], case[1])):
        red = [f"{low}-{high}" if low < high else low for low, high in zip(lows, highs, strict=True)]
        now, end = rounds - left + 1, " < ".join(_sides(proof, left - 1, reply.position))
        cells = _counts(position), _counts(red), COLOUR_NAMES[reply.colour], _counts(reply.position)
        rows.append([str(now), *cells, f"see round {now + 1}" if reply.then else end])
    key = (
        f" Below, histories are counted as those with {_counts(range(len(start)))} Mulligans. "
        "Swapping a round's colours gives the cases not listed, and more or richer histories only help."
    )
    header = ["Round", "Histories", "Playing Red", "Bob plays", "Left at best", "They win < Bob's choices"]
    return [Paragraph(opening + key), Grid(header, rows)]


def _flattened(
    answer: Answer, rounds: int, position: Position, low: Position, high: Position
) -> Iterator[tuple[int, Position, Position, Position, Reply]]:
    """Each of Bob's replies, for when from `low` to `high` of the histories play Red."""
    if isinstance(answer, Reply):
        yield rounds, position, low, high, answer
        if answer.then:
            yield from _flattened(answer.then, rounds - 1, answer.position, (0,) * len(low), answer.position)
        return
    yield from _flattened(answer.few, rounds, position, low, with_count(high, answer.level, answer.most))
    if answer.more:
        low = with_count(low, answer.level, answer.most + 1)
        yield from _flattened(answer.more, rounds, position, low, high)


def _shortfall(proof: Proof, rounds: int, position: Position) -> str:
    return "They win at most {} choices, but Bob has {}.".format(*_sides(proof, rounds, position))


def _sides(proof: Proof, rounds: int, position: Position) -> tuple[str, str]:
    """What the histories can win, and Bob's choices, both worked out."""
    terms = [(count, each) for count, each in zip(position, proof.covers[rounds], strict=True) if count][::-1]
    products = " + ".join(f"{count:,} × {each:,}" for count, each in terms)
    wins = f"{products} = {sum(count * each for count, each in terms):,}" if terms else "0"
    cards = sum(proof.weights.values())
    return wins, f"{cards:,} × {1 << rounds:,} = " * (cards > 1) + f"{cards << rounds:,}"


def _histories(position: Position) -> str:
    if not (counts := [(count, level) for level, count in enumerate(position) if count]):
        return "no history"
    count, level = counts.pop()
    first = f"{count:,} {'history' if count == 1 else 'histories'} with {counted(level, 'Mulligan')}"
    return listed([first, *(f"{count:,} with {level or 'none'}" for count, level in reversed(counts))])


def _counts(by_level: Sequence[object]) -> str:
    return ", ".join(map(str, reversed(by_level)))
