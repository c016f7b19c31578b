"""Playing a prologue, main games and an epilogue one after another, as one casino strategy.

The Slave's guess in one game is what he is told in the next. So Bob's card in one game is the card that the
Master picks in the next, and the Master works from the last game backwards.
"""

from dataclasses import dataclass
from functools import cache

from synth.kernel.cells import Cell, encode
from synth.kernel.errors import InputError, TooLarge
from synth.kernel.game import MAIN, Game
from synth.kernel.games.casino.part import MAX_ROUNDS, Rows
from synth.kernel.games.mulligan.rules import MulliganPart
from synth.kernel.games.mulligan.setting import Setting, sequences
from synth.kernel.tables import Strategy

# The cells for a card or a case: one, or none in a game that has no such column.
Cells = tuple[Cell, ...]


@dataclass(frozen=True)
class Link:
    """One game of a chain. It starts after `start` rounds, and the games after it add `reserve` Mulligans."""

    setting: Setting
    start: int
    reserve: int

    @property
    def stop(self) -> int:
        return self.start + self.setting.rounds

    def level(self, told: Cells) -> int:
        """The Mulligans that the team has for the rest of the chain, when this game starts."""
        return self.reserve + _granted(self.setting)[told]


@cache
def _granted(setting: Setting) -> dict[Cells, int]:
    return {(encode(case.name),) * setting.has_pick: case.mulligans for case in setting.told}


def plan_chain(game: Game, games: int) -> list[Link]:
    """Raises InputError for a game that does not chain."""
    if games < 1:
        raise InputError(f"--games must be 1 or more, not {games}.")
    settings = {part.name: part.setting for part in game.parts if isinstance(part, MulliganPart)}
    if missing := [f"[{name}]" for name in ("prologue", "epilogue") if name not in settings]:
        raise InputError(
            f"{game.name} has no {' and no '.join(missing)}. A chain needs a Mulligan spec with both, "
            "such as easy or hard."
        )
    prologue, main, epilogue = (settings[name] for name in ("prologue", MAIN, "epilogue"))
    each, last = _fresh_mulligans(main, main, game.name), _fresh_mulligans(epilogue, main, game.name)
    rounds = prologue.rounds + (games - 1) * main.rounds + epilogue.rounds
    if max(rounds, games) > MAX_ROUNDS:
        raise TooLarge(f"--games {games} makes {rounds:,} rounds. The limit is {MAX_ROUNDS} of either.")
    links = [Link(prologue, 0, (games - 1) * each + last)]
    for later in reversed(range(games - 1)):
        links.append(Link(main, links[-1].stop, later * each + last))
    return [*links, Link(epilogue, links[-1].stop, 0)]


def _fresh_mulligans(setting: Setting, main: Setting, name: str) -> int:
    """What a game grants beyond the cost of the guess before it, which is carried over and not lost."""
    fresh = {case.tier: case.mulligans - main.guess_by_name[case.name].cost for case in setting.told}
    if len(set(fresh.values())) > 1:
        where = "the main game" if setting is main else "the epilogue"
        figures = ", ".join(f"{tier} {number}" for tier, number in fresh.items())
        raise InputError(
            f"{name} does not chain: in {where}, Mulligans less guess_cost differ between tiers ({figures}). "
            "Make them equal, so that the total does not depend on the guesses."
        )
    return next(iter(fresh.values()))


def rows_of(link: Link, strategy: Strategy, kind: str) -> Rows:
    return strategy[link.setting.table(kind)].rows


def flat_rows(links: list[Link], strategy: Strategy) -> tuple[Rows, Rows]:
    """The Master's and the Slave's casino tables. `strategy` has a plain row for all that arises."""
    master_rows: Rows = {}
    slave_rows: Rows = {}
    for bob in sequences(links[-1].stop):
        cards: list[Cells] = [()]
        for link in links[:0:-1]:
            cards.append((rows_of(link, strategy, "master_card")[*cards[-1], bob[link.start : link.stop]],))
        master = ""
        told: Cells = ()
        for link, card in zip(links, reversed(cards), strict=True):
            own, slave = bob[link.start : link.stop], rows_of(link, strategy, "slave_play")
            plays = rows_of(link, strategy, "master_plays")[*card, own, *told]
            for now in range(len(own)):
                slave_rows[bob[: link.start + now], master + plays[:now]] = slave[
                    *told, own[:now], plays[:now]
                ]
            master += plays
            told = (rows_of(link, strategy, "slave_guess")[*told, own, plays],) if card else ()
        master_rows[bob,] = master
    return master_rows, slave_rows
