"""Why a rules file is lost, by the count of plays, with the names that its author gave to things."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from math import gcd
from string import ascii_lowercase

from synth.formats.document import Arithmetic, Block, Document, Grid, Paragraph, listed
from synth.frontend.part import RulesPart
from synth.frontend.plays import Runner
from synth.frontend.traces import trace
from synth.kernel.calls import Call, Then
from synth.kernel.certificate import Certificate
from synth.kernel.checker import CASES, COUNT, Leaf, add_up, leaves
from synth.kernel.errors import abridge, counted
from synth.kernel.games.rules import horizon
from synth.kernel.games.rules.graph import LOSS, WIN, Explored
from synth.kernel.games.rules.horizon import VolumeFormulation
from synth.kernel.games.rules.restriction import restricted
from synth.kernel.games.rules.volume import Region, Volume
from synth.kernel.goal import Goal
from synth.prose.forms import named, picks_in_words, shown

_PLAIN_COUNT = {**horizon.RECIPE, "horizons": [0]}
MAX_ROWS, MAX_NAMED, MAX_WALKED, MAX_CASES, MAX_LINES = 12, 6, 5_000, 4, 8


def argument(part: RulesPart, certificate: Certificate, goal: Goal) -> Document | None:
    if certificate.recipe["name"] != horizon.RECIPE["name"]:
        return None
    formulation = VolumeFormulation(volume := part.encoding.volume(goal), certificate.recipe["horizons"])
    explored, bounds = restricted(part.explored, goal), formulation.bounds
    if certificate.recipe == _PLAIN_COUNT:
        return [*_Count(part, explored, volume, bounds[min(bounds)][1]).in_words()] if bounds else None
    if certificate.kind != CASES or certificate.symmetries or certificate.tightening:
        return None
    return _cases(formulation, certificate.proof, _left_out(explored, volume, [explored.graph.root]))


def _left_out(explored: Explored, volume: Volume, starts: Iterable[int]) -> str:
    """The counts are of the reduced game. This tells which of the user's plays from `starts` it lacks."""
    folded, met, merged, tallied = volume.game.folded, set(starts), False, False
    for at in reversed(explored.graph.live()):
        if at in met and folded.get(at, LOSS) > WIN:
            kind, children, _, _ = explored.graph.nodes[at]
            met.update(children)
            merged |= kind != "decide" and len({folded[child] for child in children} - {WIN}) < len(children)
            tallied |= folded[at] in volume.game.pseudo_booleans
    return (
        " Not every play need be counted: of a pick's options that leave the same game, only the first "
        "counts, and none counts after which the team cannot lose."
    ) * merged + " Plays that are settled by a total of several moves are not counted." * tallied


class _Count:
    """An opening is all that the adversary chooses before the first decision, as indices of options.

    `starts` has the openings that are counted. It is empty if the count begins later in the game.
    """

    def __init__(self, part: RulesPart, explored: Explored, volume: Volume, region: Region) -> None:
        self.part, self.explored, self.volume, self.region = part, explored, volume, region
        # The first opening that leads to each different game, by that game's node.
        self.openings: dict[int, tuple[int, ...]] = {}
        seen, pending = set(), [(explored.graph.root, tuple[int, ...]())]
        while pending:
            at, opening = pending.pop()
            if (node := explored.graph.nodes[at]).kind not in ("adversary", "chance"):
                self.openings.setdefault(at, opening)
            elif at not in seen:
                seen.add(at)
                pending += [(child, (*opening, k)) for k, child in enumerate(node.children)][::-1]
        folded, wanted = volume.game.folded, {at for at in region.nodes if volume.needs[at]}
        starts = {folded[at]: at for at in reversed(self.openings) if folded.get(at) in wanted}
        self.starts = sorted(starts.values(), key=self.openings.__getitem__) * (starts.keys() == wanted)

    def in_words(self) -> Iterator[Block]:
        plays = sum(self.volume.needs[at] for at in self.region.nodes)
        left_out = _left_out(self.explored, self.volume, self.starts or [self.explored.graph.root])
        aim = "Count the plays that the adversary can force, and how many of them any tables can win."
        yield from (Paragraph(aim + left_out), Paragraph(self._forced(plays)))
        first = max(self.starts, key=self._needs, default=None)
        if first is not None and self.explored is self.part.explored and (rows := self._branching(first)):
            where = f"after {self._named([first])}" if self.openings[first] else "from the start"
            yield Paragraph(f"Here is how the plays add up {where}, if the team keeps them as few as it can.")
            each = "Plays after each option" + " that counts" * bool(left_out)
            yield _abridged(["The adversary picks", each, "In all"], rows)
        yield from self._room()
        yield Paragraph(f"But {self.region.room:,} is less than {plays:,}, so some play is lost.")

    def _needs(self, at: int) -> int:
        return self.volume.needs[self.volume.game.folded.get(at, LOSS)]

    def _forced(self, plays: int) -> str:
        if not any(self.openings[at] for at in self.starts):
            where = " that pass through one part of the game" * (not self.starts)
            return f"The tables must win at least {plays:,} plays{where}."
        # Openings that lead to one node are different choices all the same.
        graph, ways = self.explored.graph, dict[int, int]()
        for at in graph.live():
            if (node := graph.nodes[at]).kind != "decide":
                ways[at] = sum(ways.get(child, 1) for child in node.children)
        total, what = ways[graph.root], "open"
        if total <= MAX_WALKED and len(names := _picks(self.part.start)) == 1:
            what = f"choose {listed(names.pop())}"
        text = f"The adversary can {what} in {counted(total, 'different way')}."
        if len(self.starts) < total:
            text += f" It is enough to consider {len(self.starts):,} of them: {self._named(self.starts)}."
        if plays > len(self.starts):
            kinds = sorted(Counter(map(self._needs, self.starts)).items(), reverse=True)
            products = " + ".join(f"{count:,} × {each:,}" for each, count in kinds)
            text += f" With its later choices, they make at least {products} = {plays:,} plays."
        return text

    def _branching(self, at: int) -> list[list[str]]:
        """Follows the adversary's widest choice, and the team's narrowest."""
        folded, opening, rows = self.volume.game.folded, list(self.openings[at]), []

        def choose(call: Call) -> int | None:
            nonlocal at
            if opening:
                return opening.pop(0)
            kind, children, decision, _ = self.explored.graph.nodes[at]
            if self._needs(at) <= 1 or call.kind != kind:
                return None
            # Of the options that leave one game, the first stands for all.
            games = {folded.get(child, LOSS): k for k, child in reversed([*enumerate(children)])}
            games.pop(LOSS if kind == "decide" else WIN, None)
            plays = {k: self._needs(children[k]) for k in sorted(games.values())}
            if kind == "decide":
                table, situation, _ = self.explored.decisions[decision]
                if (table, situation) != (call.name, tuple(call.seen[name] for name in sorted(call.seen))):
                    return None
                option = self.volume.game.given.get(decision, min(plays, key=plays.__getitem__))
            else:
                each = (f"{shown(call.options.cells[k])}: {count:,}" for k, count in plays.items())
                rows.append([call.name, abridge(each, MAX_NAMED), f"{self._needs(at):,}"])
                option = max(plays, key=plays.__getitem__)
            at = children[option]
            return option

        Runner(self.part.start).play(choose)
        return rows

    def _room(self) -> Iterator[Block]:
        volume, decisions, ours = self.volume, self.volume.game.decisions, set(self.region.nodes)
        for at in reversed(volume.live):
            if at in ours:
                ours.update(volume.nodes[at].children)
        under = {volume.nodes[at].decision for at in volume.live if at in ours} - {-1}
        owners = {each: owner[0] for each in under if (owner := volume.owners[each]) and owner[0] in under}
        tops = sorted(each for each in under - owners.keys() if volume.rooms[each])
        # The region's bound for a lone row can be tighter than the row's own.
        rooms = {each: volume.rooms[each] if len(tops) > 1 else self.region.room for each in tops}
        kinds = Counter((decisions[each].table, room) for each, room in rooms.items())
        tables, leading = {table for table, _ in kinds}, rooms.keys() & owners.values()
        how = ", at once or by the rows that only it leads to" * bool(leading)
        yield Paragraph(
            "A play ends at the first move that makes a win certain. Each row of a table makes just one "
            f"move, which can win only so many of these plays{how}."
            + " Rows that add nothing to the count are left out."
            * (sum(row.table in tables for row in decisions) > len(tops))
        )
        rows = [
            [table, listed(self.explored.columns[table]), f"{count:,} × {room:,} = {count * room:,}"]
            for (table, room), count in sorted(kinds.items())
        ]
        rows += [["In all", "", f"{self.region.room:,}"]] * (len(rows) > 1)
        yield _abridged(["Table", "Has a row for each", "Rows × most plays won"], rows)
        if rooms and (widest := max(rooms, key=rooms.__getitem__)) not in leading:
            yield from self._example(widest, rooms[widest])

    def _example(self, decision: int, room: int) -> Iterator[Block]:
        """The openings that one row's best move serves."""
        wins: dict[int, set[int]] = defaultdict(set)
        for at in self.volume.live:
            _, children, made, _ = self.volume.nodes[at]
            options = {k for k, child in enumerate(children) if child == WIN} if made == decision else set()
            if options := options.union(*(wins[child] for child in wins.keys() & set(children))):
                wins[at] = options
        served: dict[int, list[int]] = defaultdict(list)
        for at in reversed(self.starts):
            for option in sorted(wins[self.volume.game.folded[at]]):
                served[option].append(at)
        if not served or not any(self.openings.values()):
            return
        option, openings = max(served.items(), key=lambda each: len(each[1]))
        table, situation, moves = self.volume.game.decisions[decision]
        # A given row keeps the columns that its table ignores.
        if len(columns := self.explored.columns[table]) < len(situation):
            columns = self.part.explored.columns[table]
        yield Paragraph(
            f"For example, when {table} sees {named(zip(columns, situation, strict=True)) or 'nothing'}, "
            f"the move {shown(moves.cells[option])} can win one of these plays only after "
            f"{self._named(openings[::-1], 'or')}."
            + f" Whatever the other rows are, at most {counted(room, 'such play')} can arrive there."
            * (room != len(openings) or any(self._needs(at) > 1 for at in openings))
        )

    def _named(self, starts: Sequence[int], last: str = "and") -> str:
        def opening(choices: Iterator[int]) -> str:
            return picks_in_words(Runner(self.part.start).play(lambda call: next(choices, None)).play)

        words = [opening(iter(self.openings[at])) for at in starts[:MAX_NAMED]]
        return listed(words + [counted(len(starts) - len(words), "other")] * (len(starts) > len(words)), last)


def _abridged(header: Sequence[str], rows: list[list[str]]) -> Grid:
    return Grid(header, [*rows[:MAX_ROWS], ["...", "", ""], rows[-1]] if len(rows) > MAX_ROWS + 1 else rows)


def _picks(start: Then) -> set[tuple[str, ...]]:
    """The names of the picks in each opening."""
    traced = trace(start, lambda call: ())
    names: list[set[tuple[str, ...]]] = []
    for _, children, label, _ in traced.graph.nodes:
        names.append({(traced.call(label).name, *later) for at in children for later in names[at]} or {()})
    return names[traced.graph.root]


def _cases(formulation: VolumeFormulation, proof: str, left_out: str) -> Document | None:
    """A small tree of counts, as arithmetic on how many rows of a table make each move."""
    alike: dict[tuple[object, object], list[int]] = defaultdict(list)
    for variable, (kind, table, *_, move) in enumerate(formulation.model.names):
        if kind != "move":
            return None
        alike[table, move].append(variable)
    cases = list(islice(leaves(formulation.model, proof), MAX_CASES + 1))
    if len(alike) > MAX_LINES or len(cases) > MAX_CASES or any(leaf.kind != COUNT for leaf in cases):
        return None
    letters = dict(zip(ascii_lowercase, alike.values(), strict=False))
    meanings = [
        f"{letter} of the {counted(len(letters[letter]), 'row')} of {table} play {shown(str(move))}"
        for letter, (table, move) in zip(letters, alike, strict=True)
    ]
    opening = Paragraph(
        f"Take the first rows whose moves matter, and say that {listed(meanings)}. The rest of the game then "
        "falls into branches that share no row. In each, the plays that the adversary can force must not "
        f"outnumber those that its rows can win.{left_out} Each case below adds up to something false."
    )
    sums = [_case(formulation, letters, leaf) for leaf in cases]
    return [opening, *chain(*sums)] if all(sums) else None


def _case(formulation: VolumeFormulation, letters: Mapping[str, list[int]], leaf: Leaf) -> Document:
    """Nothing, unless the sum is short, and treats alike all the rows that make one move."""
    model, size = formulation.model.copy(), len(formulation.model.constraints)
    model.constraints += leaf.assumptions

    def summed(multipliers: Mapping[int, int]) -> str:
        weights, bound = add_up(model, Counter(multipliers))
        if any(len({weights[variable] for variable in each}) > 1 for each in letters.values()):
            return ""
        terms = {letter: weights[each[0]] for letter, each in letters.items()} | {"": -bound}
        return f"{_side(terms, 1)} ≤ {_side(terms, -1)}"

    cited: Counter[int] = Counter()
    for number, times in map(str.split, filter(str.strip, leaf.proof.splitlines())):
        cited += Counter({int(number) - 1: int(times)})
    touched = {at: {model.names[each][:-1] for each, _ in model.constraints[at].terms} for at in cited}
    one_row = {at: times for at, times in cited.items() if at < size and len(touched[at]) == 1}
    rows = []
    if common := gcd(*one_row.values()):
        moves = summed({at: times // common for at, times in one_row.items()})
        rows.append([f"{common:,} ×", moves, "each row makes one move"])
    for at in sorted(cited.keys() - one_row.keys()):
        why = "this case" if at >= size else "the rules demand it"
        if at in formulation.bounds:
            why = f"a branch can win only {counted(formulation.bounds[at][1].room, 'play')}"
        rows.append([f"{cited[at]:,} ×", summed({at: 1}), why])
    rows.append(["sum", summed(cited), "which is false"])
    assumed = [summed({at: 1}) for at in range(size, len(model.constraints))]
    is_plain = min(add_up(model, cited)[0].values(), default=0) >= 0 and len(rows) <= MAX_LINES + 1
    if not (is_plain and all(assumed) and all(inequality for _, inequality, _ in rows)):
        return []
    return [Paragraph(f"If {listed(assumed)}:" if assumed else "In every case:"), Arithmetic(rows)]


def _side(terms: Mapping[str, int], sign: int) -> str:
    """The terms of one sign. The constant has no letter."""
    sizes = {letter: sign * weight for letter, weight in terms.items() if sign * weight > 0}
    return " + ".join(letter if letter and n == 1 else f"{n:,}{letter}" for letter, n in sizes.items()) or "0"
