"""Each game as an answer set program, from programs/, solved by clingo on every core."""

import os
from collections.abc import Iterator
from itertools import combinations, permutations, product
from pathlib import Path

import clingo

from results.benchmark.peers.reading import Part, Puzzle, answer, edges

PROGRAMS = Path(__file__).with_name("programs")


def part_facts(part: Part) -> Iterator[str]:
    for kind, cases in (("told", part.told), ("guessable", part.guesses)):
        for number, case in enumerate(cases):
            yield f"{kind}({number},{case.mulligans})."
            yield from (f"{kind}_holds({number},{card})." for card in case.cards)


def puzzle_facts(puzzle: Puzzle) -> Iterator[str]:
    """Tuples of any length are awkward to list in the language itself."""
    given = puzzle.parameters
    if puzzle.name == "hats":
        pairs = edges(given["players"], given["graph"])
        for number, worn in enumerate(product(range(given["colours"]), repeat=given["players"])):
            for me, hat in enumerate(worn):
                view = [worn[one + other - me] for one, other in pairs if me in (one, other)]
                yield f"wears({number},{me},{tuple(view)},{hat})."
    elif puzzle.name == "fitch-cheney":
        for number, cards in enumerate(combinations(range(given["deck"]), given["hand"])):
            yield from (f"may_show({number},{shown})." for shown in permutations(cards, len(cards) - 1))
    elif puzzle.name == "mysterium":
        for number, cards in enumerate(combinations(range(given["deck"]), given["hand"])):
            for size in range(1, len(cards) + 1):
                yield from (f"may_pass({number},{vision})." for vision in combinations(cards, size))


def wins(game: Part | Puzzle) -> bool:
    if isinstance(game, Part):
        name, constants, facts = "mulligan", {"rounds": game.rounds}, part_facts(game)
    else:
        name, constants, facts = game.name, game.parameters, puzzle_facts(game)
    options = [f"--const={key}={value}" for key, value in constants.items()]
    control = clingo.Control([f"--parallel-mode={len(os.sched_getaffinity(0))}", *options])
    control.load(str(PROGRAMS / f"{name}.lp"))
    control.add("\n".join(facts))
    control.ground()
    return bool(control.solve().satisfiable)


if __name__ == "__main__":
    answer(wins)
