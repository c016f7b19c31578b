"""The casino in words. Its plays are told as the Mulligan game's are."""

import random
from collections.abc import Iterator
from typing import Any

from synth.families.casino.rules import MASTER
from synth.formats.document import Block, Document, Grid, Items, Paragraph
from synth.kernel.cells import encode
from synth.kernel.certificate import Certificate
from synth.kernel.errors import counted
from synth.kernel.games.casino.bounds import KIND, check_bounds, reach
from synth.kernel.games.casino.part import Casino, GraphCasino
from synth.kernel.games.casino.rules import GRAPH
from synth.kernel.games.mulligan.setting import COLOURS, sequences
from synth.kernel.goal import Goal
from synth.kernel.referee import Play, Policy
from synth.kernel.tables import Situation, Strategy
from synth.prose.mulligan import MulliganStory, round_in_words
from synth.prose.narration import Line
from synth.prose.story import Story

_RECURRENCE = (
    "A history is all that the Slave has seen so far, and it fixes his next play. Let c(r, j) bound how many "
    "of Bob's sequences one history survives, with r rounds to go and j Mulligans left: c(0, j) = 1 and "
    "c(r, −1) = 0. Each round makes two histories of one, by the Master's play. In the half of the sequences "
    "in which the Slave is right, one keeps its Mulligans and the other loses one. In the other half both "
    "lose one. So, with h sequences in each half,",
    "c(r + 1, j) = min(h, c(r, j) + c(r, j − 1)) + min(h, 2 × c(r, j − 1)), where h = 2^r.",
)
_LEVELS = (
    "Given Bob's plays so far, a history is a list of plays that the Master could have made, and its level "
    "is the Mulligans then left. Its heirs are the two histories that add one more play to it. The rows "
    "below count histories by level, from level 0 up. The game starts at the first, with the empty history."
)
FILING = (
    "The strategy may file a history below its true level, which does no harm, and from then on goes by the "
    "level at which it is filed."
)
HEIRS = (
    "Once Bob has played, list the heirs, going through the levels from the top. Of a level's histories, "
    "take those after which the Slave was right, and extend each by Bob's colour; then the same ones, by the "
    "other colour; then those after which he was wrong, by Bob's colour; and then those, by the other. Drop "
    "any that ran out."
)
_GRAPH = (
    "Keep the histories in one list, highest level first. At each level the Slave plays Red after the first "
    "ones, as many as the row says, and Black after the others.",
    HEIRS,
    "Go to the first row for the next round that asks for no more histories than there are, at or above "
    "each level. Fill its levels from the top with the heirs in that order, and drop the rest.",
    "Some history lasts to the end. The Master, who knows Bob's plays, works out in advance which will head "
    "the list, and plays it.",
)
_SAMPLE_PLAYS, _BITS = 256, str.maketrans("BR", "01")
MAX_TABLE_ROUNDS, MAX_CLAIMS = 20, 30


class CasinoStory(MulliganStory):
    is_scripted = True

    def why_lost(self, size: int) -> str:
        rounds, mulligans = self.part.rounds, self.part.mulligans
        return (
            f"The team cannot play {counted(rounds, 'round')} on {counted(mulligans, 'Mulligan')}. "
            f"Whatever it does, it loses to at least {size:,} of Bob's {1 << rounds:,} sequences."
        )

    def argument(self, certificate: Certificate, goal: Goal) -> Document | None:
        """How many of Bob's sequences a history can survive, and the claims built on that."""
        if certificate.kind != KIND:
            return None
        rounds, mulligans = self.part.rounds, min(self.part.mulligans, self.part.rounds)
        blocks: list[Block] = [*map(Paragraph, _RECURRENCE)]
        if rounds <= MAX_TABLE_ROUNDS:
            lefts = range(rounds + 1)
            rows = [[f"j = {j}", *(f"{reach(left, j):,}" for left in lefts)] for j in range(mulligans + 1)]
            blocks.append(Grid(["r", *map(str, lefts)], rows))
        most = reach(rounds, mulligans)
        if most < 1 << rounds:
            end = f"c({rounds}, {mulligans}) = {most:,} of Bob's {1 << rounds:,} sequences"
            return [*blocks, Paragraph(f"The team starts with one history, so it survives at most {end}.")]
        claims = [list(map(int, line.split())) for line in certificate.proof.splitlines() if line.strip()]
        text = (
            f"That alone does not settle this game. The proof goes on with {counted(len(claims), 'claim')}, "
            "each found by trying every way in which its histories can split between the colours. Each "
            "colour then loses what an earlier claim says, or else all its sequences, less c for each "
            "further history. That is work for a computer, and `synth check` repeats it."
        )
        rows = []
        for left, missed, level, *counts in claims:
            histories = ", ".join(f"{count} with {level - at}" for at, count in enumerate(counts) if count)
            rows.append([str(left), histories, f"{missed:,}"])
        grid = Grid(["Rounds to go", "Histories, by Mulligans", "Sequences lost, at least"], rows)
        missed = check_bounds(certificate.proof, rounds, mulligans)
        end = f"So the team loses to at least {missed:,} of Bob's {1 << rounds:,} sequences."
        return [*blocks, Paragraph(text), *[grid] * (len(rows) <= MAX_CLAIMS), Paragraph(end)]

    def script(self, strategy: Strategy) -> dict[str, Any]:
        """For the page's script: the game, some of Bob's sequences, and how to answer any."""
        rounds, chance = self.part.rounds, random.Random(0)
        if sampled := 1 << rounds > _SAMPLE_PLAYS:
            some = {"".join(chance.choices(COLOURS, k=rounds)) for _ in range(_SAMPLE_PLAYS)}
        game = {"rounds": rounds, "reserve": self.part.mulligans, "sampled": sampled}
        return game | {"words": sorted(some if sampled else sequences(rounds))} | self._moves(strategy)

    def _moves(self, strategy: Strategy) -> dict[str, Any]:
        """For each of Bob's sequences in order, the Master's plays and then the Slave's, as bits."""
        master, slave = (strategy[name].rows for name in self.part.schemas)
        answers = (
            plays + "".join(slave[bob[:now], plays[:now]] for now in range(len(bob)))
            for (bob,), plays in sorted(master.items())
        )
        return {
            "answers": [int(each.translate(_BITS), 2) for each in answers],
            "tables": [*self.part.schemas],
        }


class GraphStory(CasinoStory):
    legend = "A row counts the histories at each level, and then those after which the Slave plays Red."

    def strategy_in_words(self, strategy: Strategy) -> Document:
        splits = self.part.graph(strategy).splits
        nodes = sorted(splits, key=lambda n: (-n.rounds_left, len(n.histories), n.histories[::-1]))
        rows = [(str(node.rounds_left), encode(node.histories), encode(splits[node])) for node in nodes]
        grid = Grid(("Rounds left", "Histories", "Red"), rows)
        return [Paragraph(f"{_LEVELS} {FILING}"), Items(_GRAPH, numbered=True), grid]

    def _moves(self, strategy: Strategy) -> dict[str, Any]:
        """Each row, the root first, with the places of the rows that follow Bob's Red and Black."""
        graph = self.part.graph(strategy)
        places = {node: at for at, node in enumerate(graph.splits)}
        rows = [
            [node.histories, red, *(places.get(graph.after[node, colour]) for colour in "RB")]
            for node, red in graph.splits.items()
        ]
        return {"graph": rows}

    def routes(self, strategy: Strategy) -> dict[tuple[str, Situation], tuple[str, ...]]:
        graph = self.part.graph(strategy)
        reached = {graph.root: ""}
        for (node, colour), child in graph.after.items():
            reached.setdefault(child, reached[node] + colour)
        return {
            (GRAPH.name, tuple(map(encode, node))): (bob + "R" * node.rounds_left,)
            for node, bob in reached.items()
        }

    def policy(self, strategy: Strategy) -> Policy:
        from synth.families.casino.team import Team

        return Team(self.part.graph(strategy)).policy

    def lines(self, play: Play) -> Iterator[Line]:
        rounds, left = self.part.rounds, self.part.mulligans
        if len(play) >= rounds:
            bob = "".join(step.cell for step in play[:rounds])
            yield Line(rounds, f"Bob will play {bob}. The team has {counted(left, 'Mulligan')}.")
            yield from round_by_round(play, left)

    def outcome(self, play: Play) -> dict[str, int | str]:
        return {"mulligans_left": self.part.mulligans - sum(len(set(each)) > 1 for _, each in _rounds(play))}


def story_of(part: Casino) -> Story:
    return GraphStory(part) if isinstance(part, GraphCasino) else CasinoStory(part)


def round_by_round(play: Play, left: int, block: int = 1, grant: int = 0) -> Iterator[Line]:
    """The rounds of a play in which Bob has spelt out his plays. Each `block` of them opens with a grant."""
    for now, (end, plays) in enumerate(_rounds(play)):
        granted = grant * (now % block == 0)
        left += granted - (len(set(plays)) > 1)
        yield Line(end, round_in_words(now, plays, left, granted))


def _rounds(play: Play) -> list[tuple[int, str]]:
    """Where each round ends, and its plays: Bob's, the Master's and the Slave's."""
    bob = (step.cell for step in play if step.call.kind != "decide")
    ends = (at + 1 for at, step in enumerate(play) if step.call.name == MASTER)
    return [(end, next(bob) + play[end - 1].cell + play[end - 2].cell) for end in ends]
