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
    """Proofs are listed with the plainest reason first. Delays and shares are tuned on the benchmark."""
    relaxed = [{**exact, "tiers": [tier]} for tier in setting.tiers if len(setting.tiers) > 1]
    copies = [] if has_rows else likely_copies(setting)
    # Where a deck is many copies, the whole of it is slow even to write down.
    whole = 0.5 if copies and copies[0] > 4 else 0.0
    # Rows leave little to search for, and propagation finds it.
    clausal = whole if has_rows else whole + 0.15
    attempts = [
        *(Attempt(recipe, "lp", "proof", delay=whole + 0.04 * at) for at, recipe in enumerate(relaxed)),
        *(Attempt(recipe, "sat", "proof", delay=clausal) for recipe in relaxed),
        Attempt(exact, "lp", "proof", delay=whole + 0.15),
        Attempt(exact, "sat", delay=clausal, share=4 if has_rows else 1),
        Attempt(exact, "sat+count", delay=whole + 0.25, share=3),
        Attempt(exact, "cp+local", "strategy", delay=whole, share=1 if has_rows else 3),
        Attempt(exact, "cp", delay=whole + 2, share=0.5),
    ]
    if has_rows:
        return attempts
    for number in (*copies[:3], 1):
        for symmetry in (None, 0, 1) if number > 1 else (0, 1):
            recipe = {"name": "shortcut", "copies": number, "symmetry": symmetry}
            delay = 0.0 if whole and symmetry is None else 0.3
            attempts.append(
                Attempt(recipe, "cp+local", "strategy", delay, share=1 if whole or number == 1 else 0.3)
            )
            attempts.append(Attempt(recipe, "sat", "strategy", delay + 0.5, share=0.3))
    return attempts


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
