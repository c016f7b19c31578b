"""A Slave who plays one word for each case, with as few exceptions as can be found."""

from synth.families.family import Problem
from synth.families.mulligan.decoder import decode_counts, tables_of
from synth.kernel.games.mulligan.histories import CountingModel
from synth.kernel.games.mulligan.moves import Moves
from synth.kernel.games.mulligan.reductions import reduce_deck
from synth.kernel.games.mulligan.rules import MulliganPart
from synth.kernel.goal import Goal
from synth.kernel.model import Linear, total


def column_sets(part: MulliganPart) -> list[list[tuple[str, str]]]:
    """What is worth ignoring, in the order to try. The other two tables follow from these."""
    slave, pick = map(part.setting.table, ("slave_play", "master_card"))
    sets = [
        [(slave, "bob_so_far"), (slave, "master_so_far")],
        [(slave, "master_so_far")],
        [(slave, "told")],
        [(pick, "bob_plays")],
        [(pick, "bob_card")],
    ]
    known = {(name, column) for name, schema in part.schemas.items() for column in schema.header[:-1]}
    return [columns for columns in sets if known.issuperset(columns)]


def fewest_exceptions(part: MulliganPart, goal: Goal) -> tuple[Problem, Linear]:
    """A model, and how many exceptions a solution has. The Slave must be free to see Bob's plays.

    An exception names Bob's plays so far, and perhaps the Master's too. The counting model serves as it is,
    since the histories that it has playing against the rule are the exceptions of the second kind.
    """
    setting = part.setting
    if goal.binds(part.schemas):
        counts = part.encoding.formulate(part.encoding.exact_recipe(goal), goal)
    else:
        deck = reduce_deck(setting, setting.tiers, dominance=True, pooling=True, pool_picks=False)
        counts = CountingModel(setting, deck, Moves(), Moves(), 0, ())
    model = counts.model.copy()
    red: dict[tuple[object, ...], Linear] = {}
    exceptions = []
    for (listener, bob, past), split in counts.splits.items():
        for key in ((listener.label, len(bob)), (listener.label, bob)):
            if key not in red:
                red[key] = model.integer(("red", *key), 1)
                if key[1] == bob:
                    word = red[listener.label, len(bob)]
                    exceptions.append(departs := model.integer(("departs", *key), int(bob != "")))
                    model.at_most(red[key] - word, departs)
                    model.at_most(word - red[key], departs)
        rule = red[listener.label, bob]
        for colour, is_rule in (("R", rule), ("B", 1 - rule)):
            for left, count in split[colour].items():
                most = model.highest(count)
                exceptions.append(model.integer(("against", listener.label, bob, past, colour, left), most))
                model.at_most(count, exceptions[-1] + is_rule * most)
    return Problem(model, lambda values: tables_of(decode_counts(counts, values), setting)), total(exceptions)
