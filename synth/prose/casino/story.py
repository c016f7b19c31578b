"""A long casino game's plays, told as the Mulligan game's are."""

from synth.formats.document import Document, Grid, Items, Paragraph
from synth.kernel.calls import Call, Kind, Options, Play, Step
from synth.kernel.cells import encode
from synth.kernel.certificate import Certificate
from synth.kernel.game import Goal
from synth.kernel.games.casino.part import Casino, GraphCasino
from synth.kernel.referee import Policy, Replay
from synth.kernel.tables import Strategy
from synth.prose.casino.argument import argument
from synth.prose.mulligan.story import RoundsStory
from synth.prose.story import Story

_GRAPH = (
    "List each level's histories alphabetically. The Slave plays Red after the first ones, as many as the "
    "row says, and Black after the others.",
    "Once Bob has played, extend each history by both of the Master's colours, and drop any that ran out.",
    "Go to the first row for the next round that asks for no more histories than there are, at or above "
    "each level. Fill its levels from the top, highest histories first and equals alphabetically, and drop "
    "the rest.",
    "Some history lasts to the end. The Master, who knows Bob's plays, works it out in advance and plays it.",
)


class CasinoStory(RoundsStory):
    def __init__(self, part: Casino) -> None:
        super().__init__(part.setting)
        self.part = part

    def argument(self, certificate: Certificate, goal: Goal) -> Document | None:
        return argument(self.part, certificate)


class GraphStory(Story):
    def __init__(self, part: GraphCasino) -> None:
        self.part, self._listed = part, RoundsStory(part.setting)

    @property
    def summary(self) -> str:
        return self._listed.summary

    def rules_in_words(self, replay: Replay | None = None) -> Document:
        return self._listed.rules_in_words()

    def argument(self, certificate: Certificate, goal: Goal) -> Document | None:
        return argument(self.part, certificate)

    def strategy_in_words(self, strategy: Strategy) -> Document:
        splits = self.part.graph(strategy).splits
        return [
            Paragraph(
                "Given Bob's plays so far, a history is a list of plays that the Master could have made, "
                "and its level is the Mulligans then left. The grid counts histories by level, from level "
                "0 up. The game starts at its first row, with the one empty history."
            ),
            Items(_GRAPH, numbered=True),
            Grid(
                ("Rounds left", "Histories", "Red"),
                [
                    (str(node.rounds_left), encode(node.histories), encode(splits[node]))
                    for node in sorted(
                        splits, key=lambda n: (-n.rounds_left, len(n.histories), n.histories[::-1])
                    )
                ],
            ),
        ]

    def policy(self, strategy: Strategy) -> Policy:
        from synth.families.casino.team import Team

        return Team(self.part.graph(strategy)).policy

    def narrate(self, play: Play) -> list[str]:
        lines = self._listed.narrate(as_listed(self.part.rounds, play))
        # The second line announces all of the Master's plays, which here come one by one.
        return lines[:1] + lines[2:]

    def outcome(self, play: Play) -> dict[str, int | str]:
        return self._listed.outcome(as_listed(self.part.rounds, play))


def story_of(part: Casino) -> Story:
    return GraphStory(part) if isinstance(part, GraphCasino) else CasinoStory(part)


def as_listed(rounds: int, play: Play) -> Play:
    """The same play, perhaps unfinished, as the Mulligan game's rules would have asked for it."""
    if len(play) < rounds:
        return []
    master = play[rounds + 1 :: 2]
    whole = [_joined("adversary", "bob_plays", play[:rounds]), _joined("decide", "master_plays", master)]
    return whole + play[rounds::2][: len(master)] if master else whole[:1]


def _joined(kind: Kind, name: str, steps: Play) -> Step:
    return Step(Call(kind, name, Options(["".join(step.value for step in steps)]), {}), 0)
