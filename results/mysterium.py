"""The largest Mysterium decks with a sure win, by hand size and suspects. See mysterium/README.md."""

import shutil
import tempfile
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import synth
from synth.families.loader import load_game
from synth.kernel.cells import Cell, encode
from synth.kernel.errors import Rejected
from synth.kernel.literals import decode
from synth.kernel.referee import replay
from synth.kernel.tables import Situation
from synth.strategies.loading import load_strategy

FOLDER = Path(__file__).with_suffix("")
GAME = "mysterium"


class Claim(NamedTuple):
    """With `alike`, each single card is given as meaning suspect 0. Long proofs are not `stored`."""

    hand: int
    suspects: int
    deck: int
    verdict: str
    alike: bool = False
    stored: bool = True

    @property
    def parameters(self) -> dict[str, int]:
        return {"hand": self.hand, "suspects": self.suspects, "deck": self.deck}

    @property
    def folder(self) -> Path:
        return FOLDER / f"hand{self.hand}-suspects{self.suspects}-deck{self.deck}{'-alike' * self.alike}"

    @property
    def given(self) -> Path | None:
        return FOLDER / f"alike-{self.deck}" if self.alike else None


ONE_GROUP = Claim(3, 4, 16, "strategy", alike=True)
CLAIMS = [
    Claim(2, 3, 3, "strategy"),
    Claim(2, 3, 4, "impossible"),
    ONE_GROUP,
    Claim(3, 4, 17, "impossible", alike=True, stored=False),
    Claim(3, 5, 20, "strategy"),
    Claim(3, 5, 5, "impossible", alike=True),
    Claim(3, 6, 6, "strategy"),
    Claim(3, 6, 7, "impossible", stored=False),
    Claim(3, 7, 4, "strategy"),
    Claim(3, 7, 5, "impossible"),
    Claim(4, 11, 9, "strategy"),
    Claim(4, 12, 7, "strategy"),
    Claim(4, 13, 6, "strategy"),
    Claim(4, 15, 5, "strategy"),
    Claim(4, 15, 6, "impossible", stored=False),
]


def regenerate() -> None:
    for claim in CLAIMS:
        if claim.given:
            claim.given.mkdir(parents=True, exist_ok=True)
            (claim.given / "medium.csv").write_bytes(_alike_rows(claim.deck))
        if claim.stored:
            shutil.rmtree(claim.folder, ignore_errors=True)
            _decide(claim, claim.folder)


def check() -> None:
    """Checks each stored result, and proves the others afresh. Raises Rejected."""
    for claim in CLAIMS:
        if claim.given and (claim.given / "medium.csv").read_bytes() != _alike_rows(claim.deck):
            raise Rejected(f"{claim.given} does not make every single card mean suspect 0.")
        with tempfile.TemporaryDirectory() as scratch:
            folder = claim.folder if claim.stored else Path(scratch, "proof")
            if not claim.stored:
                _decide(claim, folder)
            checked = synth.check(GAME, folder, parameters=claim.parameters, given=claim.given)
        if not checked.valid or checked.verdict != claim.verdict:
            raise Rejected(f"{claim.folder} does not show {claim.verdict}: {checked.reason}")
    _replay_one_group_for_each_suspect(ONE_GROUP)


def _alike_rows(deck: int) -> bytes:
    return ("vision,move\n" + "".join(f'"({card},)",0\n' for card in range(deck))).encode()


def _decide(claim: Claim, out: Path) -> None:
    result = synth.solve(GAME, parameters=claim.parameters, given=claim.given, out=out, time_limit=1800)
    if result.verdict != claim.verdict:
        raise Rejected(f"{claim.folder.name} has the verdict {result.verdict}. {result.reason}")


def _replay_one_group_for_each_suspect(group: Claim) -> None:
    """The tables for this deck run to megabytes, so they are built from the group's as they are played."""
    small = load_game(GAME, group.parameters)
    rows = load_strategy(small, group.folder)["medium"].rows
    size, suspects = group.deck, group.suspects

    def meaning(vision: tuple[Any, ...]) -> int:
        groups: set[int] = {card // size for card in vision}
        if len(groups) == 1:
            within = encode(tuple(card % size for card in vision))
            return (int(rows.get((within,), 0)) + groups.pop()) % suspects
        # Across groups, a pair names the first suspect that its cards do not, and a hand the last.
        unnamed = sorted(set(range(suspects)) - groups)
        return unnamed[0 if len(vision) == 2 else -1]

    def policy(table: str, situation: Situation) -> Cell | None:
        cards = decode(situation[0])
        assert isinstance(cards, tuple)
        if table == "medium":
            return str(meaning(cards))
        visions = (vision for length in range(1, len(cards) + 1) for vision in combinations(cards, length))
        return next((encode(vision) for vision in visions if str(meaning(vision)) == situation[1]), None)

    large = load_game(GAME, group.parameters | {"deck": size * suspects})
    if replay(large.parts[0].start, small.schemas, policy).lost:
        raise Rejected(f"{suspects} copies of {group.folder} do not win with {size * suspects} cards.")
