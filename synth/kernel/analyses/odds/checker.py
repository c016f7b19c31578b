"""The odds of a part's tables, by replay, and a bound on those of any tables, by certificates."""

from collections.abc import Iterable
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

from synth.kernel.analyses.claims import check_claim
from synth.kernel.analyses.odds.model import FIRST_RECIPE, RECIPE, OddsModel
from synth.kernel.analyses.odds.tree import OddsTree
from synth.kernel.calls import Then
from synth.kernel.certificate import Certificate, check_certificate
from synth.kernel.errors import Rejected
from synth.kernel.game import Game, Goal, Part
from synth.kernel.games.rules.explore import Explorer
from synth.kernel.games.rules.graph import Explored
from synth.kernel.referee import Replay
from synth.kernel.tables import Strategy


def weighed(part: Part, tables: Strategy) -> Replay:
    """The tables' replay with its odds, by the game's own rules and with no use of the explored graph."""
    return part.weigh(tables)


def at_most(
    game: Game, part: Part, odds: Fraction, loss: Certificate | None, best: Certificate | None
) -> Fraction:
    """No tables do better. `loss` claims that all can lose, and `best` that none have more than `odds`."""
    tree = OddsTree(explored_part(part))
    part.confirm_graph()
    if loss:
        if loss.part != part.name:
            raise Rejected(f"The proof that a play must be lost is not about the {part.title}.")
        check_certificate(game, loss, Goal())
    if best:
        recipe = FIRST_RECIPE if best.recipe == FIRST_RECIPE else RECIPE
        check_claim(OddsModel(tree, capped=recipe == RECIPE).better_than(odds), recipe, best)
    return odds if best else tree.ceiling(must_lose=loss is not None)


def explored_part(part: Part) -> Explored:
    return part.explored or Explorer().explore(Then(_without_folders, part.start))


def file_name(table: str) -> str:
    return table.rpartition("/")[2]


def _without_folders(game: Any, rules: Any, args: tuple[object, ...]) -> object:
    """A chain keeps a part's tables in a folder, and the search knows them by their plain names."""

    def decide(table: str, options: Iterable[object], /, **seen: object) -> object:
        return game.decide(file_name(table), options, **seen)

    return rules(SimpleNamespace(adversary=game.adversary, decide=decide), *args)
