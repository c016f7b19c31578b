"""A play of the Mulligan game, told round by round."""

from synth.formats.document import Document
from synth.kernel.calls import Play
from synth.kernel.certificate import Certificate
from synth.kernel.errors import counted
from synth.kernel.game import MAIN, Goal, Ignored
from synth.kernel.games.mulligan.part import MulliganPart
from synth.kernel.games.mulligan.setting import Setting
from synth.kernel.referee import Replay
from synth.kernel.tables import Strategy
from synth.prose.forms import Form
from synth.prose.mulligan import statement
from synth.prose.mulligan.scheme import Scheme
from synth.prose.story import Story

_DOING = {
    "master_card": "Master picks",
    "master_plays": "Master plays",
    "slave_play": "Slave plays",
    "slave_guess": "Slave guesses",
}


class RoundsStory(Story):
    """All that the casino shares with the Mulligan game."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting

    @property
    def summary(self) -> str:
        return statement.summary(self.setting)

    def rules_in_words(self, replay: Replay | None = None) -> Document:
        return statement.rules_in_words(self.setting)

    def forms(self, used: Strategy, ignore: Ignored, derive: bool) -> dict[str, Form]:
        return Scheme(self.setting, used, ignore).forms(derive)

    def example(self, used: Strategy, ignore: Ignored) -> Document:
        return Scheme(self.setting, used, ignore).example() if self.setting.has_guess else []

    def doing(self, table: str) -> str:
        start = "The" if self.setting.name == MAIN else f"In the {self.setting.name}, the"
        return f"{start} {_DOING[table.rpartition('/')[2]]}"

    def narrate(self, play: Play) -> list[str]:
        return _retell(self.setting, play)[0]

    def outcome(self, play: Play) -> dict[str, int | str]:
        """`mulligans_left` is counted after paying for the guess, and is negative if the team ran out."""
        return _retell(self.setting, play)[1]


class MulliganStory(RoundsStory):
    def __init__(self, part: MulliganPart) -> None:
        super().__init__(part.setting)
        self.part = part

    def argument(self, certificate: Certificate, goal: Goal) -> Document | None:
        from synth.prose.mulligan.argument import argument

        return argument(self.part, certificate)


story_of = MulliganStory


def _retell(setting: Setting, play: Play) -> tuple[list[str], dict[str, int | str]]:
    lines: list[str] = []
    facts: dict[str, int | str] = {}
    left = setting.told[0].mulligans
    bob_card, bob, master, now = None, "", "", 0
    for step in play:
        match step.call.name.rpartition("/")[2]:
            case "bob_card":
                bob_card = step.value
                lines.append(f"Bob's card is {bob_card}.")
            case "bob_plays":
                bob = step.value
                start = "" if setting.has_pick else f" The team has {counted(left, 'Mulligan')}."
                lines.append(f"Bob will play {bob}.{start}")
            case "master_card":
                lines.append(f"The Master picks {step.value}.")
            case "told":
                told = setting.told_by_name[step.value]
                left, facts["told_tier"] = told.mulligans, told.tier
                lines.append(f"Bob tells the Slave {told.name}, and grants {counted(left, 'Mulligan')}.")
            case "master_plays":
                master = step.value
                lines.append(f"The Master will play {master}.")
            case "slave_play":
                colours = [statement.COLOUR_NAMES[colour] for colour in (bob[now], master[now], step.value)]
                now += 1
                if len(set(colours)) == 1:
                    result = "All match."
                else:
                    left -= 1
                    result = (
                        f"A miss: {left} left." if left >= 0 else "A miss with no Mulligan: the team dies."
                    )
                lines.append("Round {}: Bob {}, Master {}, Slave {}. {}".format(now, *colours, result))
            case "slave_guess":
                guess = setting.guess_by_name[step.value]
                if guess.cost > left:
                    result = f"which costs {counted(guess.cost, 'Mulligan')} with {left} left: the team dies"
                elif bob_card not in guess.cards:
                    result = f"which does not hold {bob_card}: the team dies"
                else:
                    paid = f" and costs {counted(guess.cost, 'Mulligan')}: {left - guess.cost} left"
                    result = "which is right" + paid * bool(guess.cost)
                left, facts["guess_tier"] = left - guess.cost, guess.tier
                lines.append(f"The Slave guesses {guess.name}, {result}.")
    return lines, {**facts, "mulligans_left": left}
