"""The rules of the Mulligan game, and the tables that they consult."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Protocol, TypeVar

from synth.kernel.calls import Then
from synth.kernel.cells import encode
from synth.kernel.game import Part
from synth.kernel.games.mulligan.setting import COLOURS, Card, Setting, sequences
from synth.kernel.tables import Column, Schema, Situation

if TYPE_CHECKING:
    from synth.kernel.games.mulligan.encoding import MulliganEncoding

Option = TypeVar("Option")


class Context(Protocol):
    """As much of `game` as the built-in rules use."""

    def adversary(self, name: str, options: Iterable[Option]) -> Option: ...
    def decide(self, table: str, options: Iterable[Option], /, **seen: object) -> Option: ...


def rules(game: Context, setting: Setting) -> bool:
    """Plays one game, and returns whether the team survives."""
    master_sees: dict[str, Card] = {}
    slave_hears: dict[str, str] = {}
    if setting.has_guess:
        master_sees["bob_card"] = game.adversary("bob_card", setting.bob_cards)
    bob = master_sees["bob_plays"] = game.adversary("bob_plays", sequences(setting.rounds))

    told = ""
    if setting.has_pick:
        card = game.decide(setting.table("master_card"), setting.picks, **master_sees)
        told = slave_hears["told"] = game.adversary("told", setting.tellable[card])
    mulligans = setting.told_by_name[told].mulligans

    master = game.decide(
        setting.table("master_plays"), sequences(setting.rounds), **master_sees, **slave_hears
    )
    slave_play = setting.table("slave_play")
    for now in range(setting.rounds):
        slave = game.decide(
            slave_play, COLOURS, **slave_hears, bob_so_far=bob[:now], master_so_far=master[:now]
        )
        if not bob[now] == master[now] == slave:
            if mulligans == 0:
                return False
            mulligans -= 1

    if not setting.has_guess:
        return True
    name = game.decide(
        setting.table("slave_guess"), setting.guess_names, **slave_hears, bob_plays=bob, master_plays=master
    )
    guess = setting.guess_by_name[name]
    return master_sees["bob_card"] in guess.cards and guess.cost <= mulligans


def schemas(setting: Setting) -> dict[str, Schema]:
    whole, so_far = range(setting.rounds, setting.rounds + 1), range(setting.rounds)
    bob_card = (Column("bob_card", tuple(map(encode, setting.bob_cards))),) * setting.has_guess
    told = (Column("told", tuple(map(encode, setting.told_by_name))),) * setting.has_pick
    bob_plays = Column("bob_plays", lengths=whole)
    tables = {
        "master_card": ((*bob_card, bob_plays), Column("card", tuple(map(encode, setting.picks)))),
        "master_plays": ((*bob_card, bob_plays, *told), Column("plays", lengths=whole)),
        "slave_play": (
            (*told, Column("bob_so_far", lengths=so_far), Column("master_so_far", lengths=so_far)),
            Column("play", COLOURS),
        ),
        "slave_guess": (
            (*told, bob_plays, Column("master_plays", lengths=whole)),
            Column("guess", tuple(map(encode, setting.guess_names))),
        ),
    }
    if not setting.has_pick:
        del tables["master_card"]
    if not setting.has_guess:
        del tables["slave_guess"]
    return {setting.table(kind): Schema(setting.table(kind), *columns) for kind, columns in tables.items()}


class MulliganPart(Part):
    family = "mulligan"

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.name = setting.name
        self.start = Then(rules, (setting,))

    @cached_property
    def schemas(self) -> Mapping[str, Schema]:
        return schemas(self.setting)

    def always_known(self, table: str, situation: Situation) -> int | None:
        """The round, counted from 0."""
        return len(situation[-1]) if table == self.setting.table("slave_play") else None

    @cached_property
    def encoding(self) -> "MulliganEncoding":
        from synth.kernel.games.mulligan.encoding import MulliganEncoding

        return MulliganEncoding(self.setting)
