"""The recipes for a Mulligan game's model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import TypedDict

from synth.kernel.encoding import Encoding, Formulation, Recipe, require_recipe
from synth.kernel.errors import Rejected
from synth.kernel.game import Goal
from synth.kernel.games.mulligan.histories import CountingModel
from synth.kernel.games.mulligan.ignoring import (
    IgnoringModel,
    WordsModel,
    by_words,
    hidden_in,
    tells_pasts_apart,
)
from synth.kernel.games.mulligan.moves import Moves, histories, moves_of
from synth.kernel.games.mulligan.reductions import reduce_deck
from synth.kernel.games.mulligan.rules import schemas
from synth.kernel.games.mulligan.setting import Setting

FORMULATION, VERSION = "mulligan", 1
REDUCTIONS = ("counting", "dominance", "pooling")


class MulliganRecipe(TypedDict):
    """`tiers` are those that Bob may tell."""

    name: str
    version: int
    reductions: list[str]
    tiers: list[str]


@dataclass(frozen=True)
class MulliganFormulation(Formulation):
    counts: CountingModel


class MulliganEncoding(Encoding):
    def __init__(self, setting: Setting) -> None:
        self.setting, self.schemas = setting, schemas(setting)

    def exact_recipe(self, goal: Goal) -> MulliganRecipe:
        return {
            "name": FORMULATION,
            "version": VERSION,
            "reductions": self._sound_reductions(goal),
            "tiers": self.setting.tiers,
        }

    def formulate(self, recipe: Recipe, goal: Goal) -> MulliganFormulation:
        require_recipe(recipe, FORMULATION, VERSION, "reductions", "tiers")
        setting = self.setting
        reductions = _some_of(recipe["reductions"], REDUCTIONS, "reductions")
        tiers = _some_of(recipe["tiers"], setting.tiers, "tiers")
        if not tiers:
            raise Rejected("The certificate lets Bob tell no tier at all.")
        if goal.has_rows(self.schemas) and reductions not in ([], ["counting"]):
            raise Rejected("Dominance and pooling do not hold under given rows.")
        if unsound := [name for name in reductions if name not in self._sound_reductions(goal)]:
            raise Rejected(f"With these columns ignored, {unsound[0]} does not hold.")
        if "pooling" in reductions and "counting" not in reductions:
            raise Rejected("Pooling shares counts, so it does not hold without counting.")
        counts = self._model(reductions, tiers, goal)
        return MulliganFormulation(counts.model, counts)

    def _sound_reductions(self, goal: Goal) -> list[str]:
        """Rows name the very cards that dominance and pooling erase, and only `slave_play` needs neither."""
        hidden = hidden_in(self.setting, goal.ignore)
        cards_are_free = not goal.has_rows(self.schemas) and all(kind == "slave_play" for kind, _ in hidden)
        counting = not tells_pasts_apart(hidden)
        sound = (counting, cards_are_free, counting and cards_are_free)
        return list(compress(REDUCTIONS, sound))

    def _model(self, reductions: list[str], tiers: list[str], goal: Goal) -> CountingModel:
        setting, hidden = self.setting, hidden_in(self.setting, goal.ignore)
        pooling = "pooling" in reductions
        words = pooling and by_words(setting, hidden)
        deck = reduce_deck(setting, tiers, "dominance" in reductions, pooling, pool_picks=words or not hidden)
        if words:
            return WordsModel(setting, deck)
        build = partial(IgnoringModel, hidden=hidden) if hidden else CountingModel
        return build(
            setting,
            deck,
            given=moves_of(setting, goal.given),
            near=Moves() if goal.within is None else moves_of(setting, goal.near),
            within=goal.within or 0,
            named=() if "counting" in reductions else histories(setting),
        )


def _some_of(chosen: object, known: Sequence[str], what: str) -> list[str]:
    if not isinstance(chosen, list) or any(name not in known for name in chosen):
        raise Rejected(f"The certificate's {what} are {chosen!r:.80}, but this game's are {list(known)}.")
    return [name for name in known if name in chosen]
