"""The recipes for a Mulligan game's model."""

from collections.abc import Sequence
from itertools import compress

from synth.kernel.errors import Rejected
from synth.kernel.games.mulligan.histories import CountingModel, Hidden
from synth.kernel.games.mulligan.moves import COLUMNS, histories, moves_of
from synth.kernel.games.mulligan.reductions import reduce_deck
from synth.kernel.games.mulligan.rules import schemas
from synth.kernel.games.mulligan.setting import Setting
from synth.kernel.goal import Goal
from synth.kernel.model import Encoding, Recipe, require_recipe

RECIPE = {"name": "mulligan", "version": 1}
REDUCTIONS = ("counting", "dominance", "pooling")
# A Slave who ignores these plays one word for each case. In longer games, words are too many to count.
PASTS, MAX_WORD_ROUNDS = {("slave_play", "bob_so_far"), ("slave_play", "master_so_far")}, 6


class MulliganEncoding(Encoding):
    """A recipe lists its `reductions`, and the `tiers` that Bob may tell."""

    def __init__(self, setting: Setting) -> None:
        self.setting, self.schemas = setting, schemas(setting)

    def exact_recipe(self, goal: Goal) -> Recipe:
        return {**RECIPE, "reductions": self._sound_reductions(goal), "tiers": self.setting.tiers}

    def formulate(self, recipe: Recipe, goal: Goal) -> CountingModel:
        require_recipe(recipe, RECIPE, "reductions", "tiers")
        setting, hidden = self.setting, self._hidden(goal)
        reductions = _some_of(recipe["reductions"], REDUCTIONS, "reductions")
        counting, dominance, pooling = (name in reductions for name in REDUCTIONS)
        if not (tiers := _some_of(recipe["tiers"], setting.tiers, "tiers")):
            raise Rejected("The certificate lets Bob tell no tier at all.")
        if goal.has_rows(self.schemas) and (dominance or pooling):
            raise Rejected("Dominance and pooling do not hold under given rows.")
        if unsound := [name for name in reductions if name not in self._sound_reductions(goal)]:
            raise Rejected(f"With these columns ignored, {unsound[0]} does not hold.")
        if pooling and not counting:
            raise Rejected("Pooling shares counts, so it does not hold without counting.")
        by_words = pooling and hidden == PASTS and setting.rounds <= MAX_WORD_ROUNDS
        deck = reduce_deck(setting, tiers, dominance, pooling, pool_picks=by_words or not hidden)
        given = moves_of(setting, goal.given)
        near = moves_of(setting, {} if goal.within is None else goal.near)
        named = () if counting else histories(setting)
        return CountingModel(setting, deck, given, near, goal.within or 0, named, hidden, by_words)

    def _hidden(self, goal: Goal) -> Hidden:
        kinds = {self.setting.table(kind): kind for kind in COLUMNS}
        return {(kinds[table], column) for table, column in goal.ignore if table in kinds}

    def _sound_reductions(self, goal: Goal) -> list[str]:
        hidden = self._hidden(goal)
        restricted = {kind for kind, _ in hidden}
        # Rows name the very cards that dominance and pooling erase, and only `slave_play` needs neither.
        cards_are_free = not goal.has_rows(self.schemas) and restricted <= {"slave_play"}
        # Counting forgets the Master's plays, so no restricted table may see them.
        blind = {"master_card"} | {kind for kind, column in hidden if column == "master_so_far"}
        counting = restricted <= blind
        return list(compress(REDUCTIONS, (counting, cards_are_free, counting and cards_are_free)))


def _some_of(chosen: object, known: Sequence[str], what: str) -> list[str]:
    if not isinstance(chosen, list) or any(name not in known for name in chosen):
        raise Rejected(f"The certificate's {what} are {chosen!r:.80}, but this game's are {list(known)}.")
    return [name for name in known if name in chosen]
