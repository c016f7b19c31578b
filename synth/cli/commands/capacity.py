from typing import Annotated

from typer import Option

from synth.cli.answering import answer
from synth.cli.options import Json, OutFolder, TimeLimit


def command(
    deck: Annotated[int, Option("--deck", metavar="N", help="Cards in the deck.")] = 84,
    hand: Annotated[int, Option("--hand", metavar="N", help="Cards in the ghost's hand.")] = 2,
    out: OutFolder = None,
    time_limit: TimeLimit = None,
    as_json: Json = False,
) -> int:
    """Find how many bits a turn of Mysterium can carry."""
    from synth.analyses.capacity.telling import capacity_account

    return answer(capacity_account, deck, hand, out=out, time_limit=time_limit, as_json=as_json)
