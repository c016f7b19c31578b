"""Which attempts to race on a Mulligan game, and the narrowed models that can only find strategies."""

from collections.abc import Sequence

from synth.core.evidence import Recipe
from synth.core.game import Attempt, Formulation
from synth.core.replay import Policy
from synth.games.mulligan.copies import likely_copies, one_copy, repeat
from synth.games.mulligan.counting import CountingModel
from synth.games.mulligan.lifting import lift
from synth.games.mulligan.moves import Moves
from synth.games.mulligan.reductions import reduce_deck
from synth.games.mulligan.setting import Setting
from synth.games.mulligan.symmetry import fold, promising_symmetries


def plan(setting: Setting, exact: Recipe, has_rows: bool) -> list[Attempt]:
    """Proofs that give the plainest reason come first."""
    tiers = setting.tiers if len(setting.tiers) > 1 else []
    relaxed = [{**exact, "tiers": [tier]} for tier in tiers]
    attempts = [Attempt(recipe, "lp", "proof") for recipe in relaxed]
    attempts += [Attempt(recipe, "sat", "proof", delay=0.1) for recipe in relaxed]
    attempts += [Attempt(exact, "lp", "proof", delay=0.1), Attempt(exact, "sat", delay=-0.2, share=2)]
    if not has_rows:
        for copies in (*likely_copies(setting)[:3], 1):
            for symmetry in (None, 0, 1) if copies > 1 else (0, 1):
                recipe = {"name": "shortcut", "copies": copies, "symmetry": symmetry}
                attempts.append(Attempt(recipe, "sat", "strategy", delay=0.2))
    return [*attempts, Attempt(exact, "cp", delay=1.0, share=0.5)]


def narrow(setting: Setting, recipe: Recipe) -> Formulation | None:
    """Solves one of `copies` equal parts of the deck, under its `symmetry`-th best symmetry, if any."""
    smaller, embeddings = setting, None
    if recipe["copies"] > 1:
        if (divided := one_copy(setting, recipe["copies"])) is None:
            return None
        smaller, embeddings = divided
    deck = reduce_deck(smaller, smaller.tiers, dominance=True, pooling=True)
    symmetries = [] if recipe["symmetry"] is None else promising_symmetries(deck)[recipe["symmetry"] :]
    if recipe["symmetry"] is not None and not symmetries:
        return None
    counts = CountingModel(smaller, deck, given=Moves(), near=Moves(), within=0, named=())
    model, orbit_of = fold(counts.model, symmetries[0]) if symmetries else (counts.model, None)

    def policy(solution: Sequence[int]) -> Policy:
        moves = lift(counts, [solution[orbit] for orbit in orbit_of] if orbit_of else solution)
        return (repeat(moves, embeddings) if embeddings else moves).policy(setting)

    return Formulation(model, policy)
