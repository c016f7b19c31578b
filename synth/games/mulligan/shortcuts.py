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

# Delays are in units of the time that it takes to write the model down, or of this many seconds at least.
SHORTEST_UNIT = 0.05
SECONDS_PER_VARIABLE = 3e-5


def plan(setting: Setting, exact: Recipe, has_rows: bool) -> list[Attempt]:
    """Proofs are listed with the plainest reason first. Delays and shares are tuned on the benchmark."""
    relaxed = [{**exact, "tiers": [tier]} for tier in setting.tiers if len(setting.tiers) > 1]
    unit = max(SHORTEST_UNIT, SECONDS_PER_VARIABLE * _variables(setting, pooled=not has_rows))
    copies = [] if has_rows else likely_copies(setting)[:3]
    many = bool(copies) and copies[0] > 4
    start = 2 * unit if many else 0.0
    # Rows leave little to search for, and propagation finds it.
    clausal = 0.0 if has_rows else start + 3 * unit
    attempts = [
        *(Attempt(recipe, "lp", "proof", start + at * unit) for at, recipe in enumerate(relaxed)),
        *(Attempt(recipe, "sat", "proof", clausal) for recipe in relaxed),
        Attempt(exact, "lp", "proof", start + 3 * unit),
        Attempt(exact, "sat", delay=clausal and clausal + 2 * unit, share=4 if has_rows else 1),
        Attempt(exact, "sat+count", delay=start + 5 * unit, share=3),
        Attempt(exact, "cp+local", "strategy", start, share=1 if has_rows else 4),
        Attempt(exact, "cp", delay=start + 40 * unit, share=0.5),
    ]
    if has_rows:
        return attempts

    def shortcut(number: int, symmetry: int | None, delay: float, share: float) -> None:
        recipe = {"name": "shortcut", "copies": number, "symmetry": symmetry}
        attempts.append(Attempt(recipe, "cp+local", "strategy", delay, share))
        # Local search cannot tell that a shortcut is hopeless, so CaDiCaL looks too.
        attempts.append(Attempt(recipe, "sat", "strategy", delay + 10 * unit / number**2, share / 6))

    for symmetry in (0, 1):
        shortcut(1, symmetry, start + unit, share=3)
    for at, number in enumerate(copies):
        delay = at * SHORTEST_UNIT if many else 6 * unit
        shortcut(number, None, delay, share=3 if many else 0.5)
        for symmetry in (0, 1):
            shortcut(number, symmetry, delay + 6 * SHORTEST_UNIT, share=1 if many else 0.2)
    return attempts


def _variables(setting: Setting, pooled: bool) -> int:
    """Roughly how many the exact model has."""
    deck = reduce_deck(setting, setting.tiers, pooled, pooled)
    levels = sum(min(listener.mulligans, setting.rounds) + 1 for listener in deck.listeners)
    return (
        2 * levels + len(deck.bob_groups) * (len(deck.pick_groups) + 2 * len(deck.listeners))
    ) << setting.rounds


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
