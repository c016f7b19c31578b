"""Why a rules file is lost, by the count of plays, with the names that its author gave to things."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from synth.formats.document import Block, Document, Grid, Paragraph, listed
from synth.frontend.plays import Runner
from synth.frontend.traces import trace
from synth.kernel.calls import Call, Play, Then
from synth.kernel.certificate import CASES, Certificate
from synth.kernel.errors import counted
from synth.kernel.game import Goal
from synth.kernel.games.rules import horizon
from synth.kernel.games.rules.graph import LOSS, WIN, Explored, InformationSet
from synth.kernel.games.rules.part import RulesPart
from synth.kernel.games.rules.restriction import restricted
from synth.kernel.games.rules.volume import Region, Volume
from synth.prose.forms import named, shown
from synth.prose.rules.like_terms import cases_in_words

_PLAIN_COUNT = {"name": horizon.NAME, "version": horizon.VERSION, "horizons": [0]}
MAX_ROWS, MAX_NAMED, MAX_WALKED = 12, 6, 5_000


def argument(part: RulesPart, certificate: Certificate, goal: Goal) -> Document | None:
    if certificate.recipe["name"] != horizon.NAME:
        return None
    volume = part.encoding.volume(goal)
    if certificate.recipe != _PLAIN_COUNT:
        if certificate.kind != CASES or certificate.symmetries or certificate.tightening:
            return None
        explored = restricted(part.explored, goal)
        left_out = _left_out(explored, volume, [explored.graph.root])
        return cases_in_words(horizon.formulate(volume, certificate.recipe), certificate.proof, left_out)
    if not (bounds := horizon.formulate(volume, _PLAIN_COUNT).bounds):
        return None
    return _Count(part, goal, volume, bounds[min(bounds)][1]).in_words()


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

    def __init__(self, part: RulesPart, goal: Goal, volume: Volume, region: Region) -> None:
        self.part, self.goal, self.volume, self.region = part, goal, volume, region
        self.explored = restricted(part.explored, goal)
        self.plays = sum(volume.needs[at] for at in region.nodes)
        self.openings = dict(self._openings(self.explored.graph.root, ()))
        folded, wanted = volume.game.folded, {at for at in region.nodes if volume.needs[at]}
        starts = {folded[at]: at for at in reversed(self.openings) if folded.get(at) in wanted}
        self.starts = sorted(starts.values(), key=self.openings.__getitem__) * (starts.keys() == wanted)
        self.left_out = _left_out(self.explored, volume, self.starts or [self.explored.graph.root])

    def in_words(self) -> Document:
        return [
            Paragraph(
                "Count the plays that the adversary can force, and how many of them any tables can win."
                + self.left_out
            ),
            *self._forced(),
            *self._room(),
            Paragraph(f"But {self.region.room:,} is less than {self.plays:,}, so some play is lost."),
        ]

    def _openings(self, at: int, opening: tuple[int, ...]) -> Iterator[tuple[int, tuple[int, ...]]]:
        """One opening for each different game that it can lead to, by that game's node."""
        seen, pending = set(), [(at, opening)]
        while pending:
            at, opening = pending.pop()
            if at not in seen:
                seen.add(at)
                if (node := self.explored.graph.nodes[at]).kind in ("adversary", "chance"):
                    pending += [(child, (*opening, k)) for k, child in enumerate(node.children)][::-1]
                else:
                    yield at, opening

    def _needs(self, at: int) -> int:
        folded = self.volume.game.folded.get(at, LOSS)
        return self.volume.needs[folded]

    def _forced(self) -> Iterator[Block]:
        if not self.starts:
            yield Paragraph(
                "It is enough to consider the plays that pass through one part of the game, of which the "
                f"tables must win at least {self.plays:,}."
            )
            return
        first = max(self.starts, key=self._needs)
        kinds = sorted(Counter(map(self._needs, self.starts)).items(), reverse=True)
        text = (
            self._choices() if self.openings[first] else f"The tables must win at least {self.plays:,} plays."
        )
        if self.openings[first] and kinds[0][0] > 1:
            products = " + ".join(f"{count:,} × {each:,}" for each, count in kinds)
            text += f" With its later choices, they make at least {products} = {self.plays:,} plays."
        yield Paragraph(text)
        if rows := list(self._branching(first)):
            where = f"after {self._named([first])}" if self.openings[first] else "from the start"
            yield Paragraph(f"Here is how the plays add up {where}, if the team keeps them as few as it can.")
            rows[MAX_ROWS:-1] = [["...", "", ""]] * (len(rows) > MAX_ROWS + 1)
            each = "Plays after each option" + " that counts" * bool(self.left_out)
            yield Grid(["The adversary picks", each, "In all"], rows)

    def _choices(self) -> str:
        """Openings that lead to one node are different choices all the same."""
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
        return text

    def _branching(self, start: int) -> Iterator[list[str]]:
        """Follows the adversary's widest choice, and the team's narrowest."""
        if self.explored is not self.part.explored:
            return
        nodes, folded = self.explored.graph.nodes, self.volume.game.folded
        opening, at, rows = list(self.openings[start]), start, []

        def choose(call: Call) -> int | None:
            nonlocal at
            if opening:
                return opening.pop(0)
            kind, children, decision, _ = nodes[at]
            if self._needs(at) <= 1 or call.kind != kind:
                return None
            if kind == "decide":
                table, situation, _ = self.explored.decisions[decision]
                if (table, situation) != (call.name, tuple(call.seen[name] for name in sorted(call.seen))):
                    return None
                alive = [k for k, child in enumerate(children) if folded.get(child, LOSS) != LOSS]
                option = self.volume.game.given.get(
                    decision, min(alive, key=lambda k: self._needs(children[k]))
                )
            else:
                options = {folded[child]: k for k, child in reversed(list(enumerate(children)))}
                plays = {
                    k: self._needs(children[k])
                    for k in sorted(options.values())
                    if folded[children[k]] != WIN
                }
                each = [f"{shown(call.options.cells[k])}: {count:,}" for k, count in plays.items()]
                rows.append([call.name, _some(each), f"{self._needs(at):,}"])
                option = max(plays, key=plays.__getitem__)
            at = children[option]
            return option

        Runner(self.part.start).play(choose)
        yield from rows

    def _room(self) -> Iterator[Block]:
        volume, decisions = self.volume, self.volume.game.decisions
        ours = set(self.region.nodes)
        for at in reversed(volume.live):
            if at in ours:
                ours.update(volume.nodes[at].children)
        under = {volume.nodes[at].decision for at in volume.live if at in ours} - {-1}
        owners = {each: owner[0] for each in under if (owner := volume.owners[each]) and owner[0] in under}
        tops = sorted(each for each in under - owners.keys() if volume.rooms[each])
        # The region's bound for a lone row can be tighter than the row's own.
        rooms = {each: volume.rooms[each] if len(tops) > 1 else self.region.room for each in tops}
        kinds = Counter((decisions[each].table, room) for each, room in rooms.items())
        tables = {table for table, _ in kinds}
        has_others = sum(row.table in tables for row in decisions) > len(tops)
        leading = set(owners.values()).intersection(tops)
        yield Paragraph(
            "A play ends at the first move that makes a win certain. Each row of a table makes just one "
            "move, which can win only so many of these plays"
            + ", at once or by the rows that only it leads to" * bool(leading)
            + "."
            + " Rows that add nothing to the count are left out." * has_others
        )
        rows = [
            [table, listed(self.explored.columns[table]), f"{count:,} × {room:,} = {count * room:,}"]
            for (table, room), count in sorted(kinds.items())
        ]
        total = [["In all", "", f"{self.region.room:,}"]] * (len(rows) > 1)
        rows[MAX_ROWS:] = [["...", "", ""]] * (len(rows) > MAX_ROWS)
        yield Grid(["Table", "Has a row for each", "Rows × most plays won"], rows + total)
        if (widest := max(tops, key=volume.rooms.__getitem__, default=None)) in leading:
            yield self._sequels(widest, [each for each, owner in owners.items() if owner == widest])
        elif widest is not None:
            yield from self._example(widest, decisions[widest], rooms[widest])

    def _sequels(self, decision: int, owned: Sequence[int]) -> Paragraph:
        """The move of one row that leads to the rows with most room."""
        volume, row = self.volume, self.volume.game.decisions[decision]
        rooms: dict[int, list[int]] = {}
        for each in owned:
            if volume.rooms[each] and (owner := volume.owners[each]):
                rooms.setdefault(owner[1], []).append(volume.rooms[each])
        option = max(rooms, key=lambda at: sum(rooms[at]), default=0)
        later = sorted(rooms.get(option, ()), reverse=True)
        terms = f"{_some(list(map(str, later)), ' + ')} = " * (len(later) > 1)
        return Paragraph(
            f"For example, when {self._sees(row)}, the move {shown(row.options.cells[option])} leads to "
            f"{counted(len(later), 'later row')}, which can win at most {terms}{sum(later):,}. No move there "
            f"wins more than {counted(volume.rooms[decision], 'play')}, at once and by later rows together."
        )

    def _sees(self, row: InformationSet) -> str:
        columns = self.explored.columns[row.table]
        # A given row keeps the columns that its table ignores.
        if len(columns) < len(row.situation):
            columns = self.part.explored.columns[row.table]
        return f"{row.table} sees {named(zip(columns, row.situation, strict=True)) or 'nothing'}"

    def _example(self, decision: int, row: InformationSet, room: int) -> Iterator[Block]:
        """The openings that one row's best move serves."""
        nodes, folded = self.volume.nodes, self.volume.game.folded
        wins: dict[int, frozenset[int]] = {}
        for at in self.volume.live:
            _, children, made, _ = nodes[at]
            options = {k for k, child in enumerate(children) if child == WIN} if made == decision else set()
            if options := options.union(*(wins[child] for child in wins.keys() & set(children))):
                wins[at] = frozenset(options)
        starts = {folded[at]: at for at in reversed(self.starts) if folded[at] in wins}
        served = Counter(option for at in starts for option in sorted(wins[at]))
        if not served or not any(self.openings.values()):
            return
        [(option, _)] = served.most_common(1)
        openings = sorted(
            (at for node, at in starts.items() if option in wins[node]), key=self.openings.__getitem__
        )
        text = (
            f"For example, when {self._sees(row)}, the move {shown(row.options.cells[option])} can win one "
            f"of these plays only after {self._named(openings, 'or')}."
        )
        if room != len(openings) or any(self._needs(at) > 1 for at in openings):
            text += f" Whatever the other rows are, at most {counted(room, 'such play')} can arrive there."
        yield Paragraph(text)

    def _opening(self, at: int) -> Play:
        choices = list(self.openings[at])
        return Runner(self.part.start).play(lambda call: choices.pop(0) if choices else None).play

    def _named(self, starts: Sequence[int], last: str = "and") -> str:
        plays = [self._opening(at) for at in starts[:MAX_NAMED]]
        form = "[{}]" if max(map(len, plays)) > 1 else "{}"
        words = [form.format(named((step.call.name, step.cell) for step in play)) for play in plays]
        words += [counted(len(starts) - len(words), "other")] * (len(starts) > len(words))
        return listed(words, last)


def _some(words: Sequence[str], between: str = ", ") -> str:
    return between.join([*words[:MAX_NAMED], *["..."] * (len(words) > MAX_NAMED)])


def _picks(start: Then) -> set[tuple[str, ...]]:
    """The names of the picks in each opening."""
    traced = trace(start, lambda call: ())
    names: list[set[tuple[str, ...]]] = []
    for _, children, label, _ in traced.graph.nodes:
        names.append({(traced.call(label).name, *later) for at in children for later in names[at]} or {()})
    return names[traced.graph.root]
