"""What is timed. Within a series, cases grow."""

from dataclasses import dataclass

from results.benchmark.measuring import Limits

PEERS = ("clingo", "PySAT", "CP-SAT")
REFUSAL = Limits(20, address_megabytes=2048)


@dataclass(frozen=True)
class Contest:
    """A game that synth and every peer decide. `lead` is how many times faster synth aims to be."""

    game: str
    settings: tuple[str, ...] = ()
    label: str = ""
    seeds: int = 3
    peer_seconds: float = 6
    lead: int = 0
    series: str = ""

    @property
    def name(self) -> str:
        return self.label or " ".join([self.game, *self.settings])


@dataclass(frozen=True)
class Command:
    """A command that no peer has. It does its job if it exits with one of `codes`."""

    line: str
    codes: tuple[int, ...] = (0,)
    repeats: int = 3
    limits: Limits = Limits(60)  # noqa: RUF009 (frozen)
    label: str = ""

    @property
    def name(self) -> str:
        return self.label or f"synth {self.line}"


def _classes(sizes: list[int]) -> tuple[str]:
    return (f"deck.classes={sizes}".replace(" ", ""),)


def _impossible(*sizes: int) -> Contest:
    return Contest("six-cards", _classes(list(sizes)), "deck " + "+".join(map(str, sizes)))


def _casino(rounds: int, mulligans: int, series: str, seconds: float = 6, lead: int = 0) -> Contest:
    settings = f"rounds={rounds}", f"mulligans={mulligans}"
    label = f"casino ({rounds}, {mulligans})"
    return Contest("casino", settings, label, peer_seconds=seconds, lead=lead, series=series)


def _rules(line: str, seeds: int = 3) -> Contest:
    game, *settings = line.split()
    return Contest(game, tuple(settings), seeds=seeds)


MULLIGAN = Contest("mulligan", seeds=5, peer_seconds=40, lead=40)
STANDARD = Contest("standard-52", seeds=5, peer_seconds=30, lead=10)
HARD = Contest("hard", seeds=5, peer_seconds=30, lead=10)
THIRTEEN = _casino(13, 4, "casino won", seconds=30, lead=10)
BUNDLED = [MULLIGAN, STANDARD, HARD, Contest("six-cards"), Contest("easy")]
IMPOSSIBLE = [
    _impossible(8),
    _impossible(3, 3),
    Contest("seven-cards", label="deck 3+4 (seven-cards)"),
    _impossible(1, 5),
    _impossible(3, 6),
    _impossible(26, 26),
    _impossible(3, 3, 3),
    _impossible(2, 2, 2, 2),
]
CASINO = [
    _casino(9, 3, "casino won"),
    _casino(10, 3, "casino lost"),
    THIRTEEN,
    _casino(14, 4, "casino lost"),
    _casino(18, 5, "casino won"),
    _casino(19, 5, "casino lost"),
]
RULES = [
    *(_rules(f"hats players={players} colours=3") for players in (3, 4, 6)),
    _rules("hats players=6 colours=3 graph=bipartite"),
    *(_rules(f"hats players=4 colours={colours} graph=path") for colours in (2, 3)),
    *(_rules(f"hats players={players} colours=4") for players in (3, 4)),
    *(_rules(f"hats-line mistakes={mistakes}") for mistakes in (1, 0)),
    *(_rules(f"fitch-cheney hand=3 deck={deck}") for deck in (8, 9)),
    *(_rules(f"coin-flip coins={coins}") for coins in (2, 3, 4, 5, 8)),
    *(_rules(f"liar items={items}") for items in (4, 5)),
    _rules("coins coins=12"),
    *(
        _rules(f"mysterium hand={hand} deck={deck} suspects={suspects}")
        for hand, deck, suspects in ((2, 84, 2), (2, 3, 3), (2, 4, 3), (2, 84, 3), (3, 20, 4))
    ),
]
HARD_RULES = [
    _rules("hats players=5 colours=3", seeds=1),
    _rules("coins coins=13", seeds=1),
    _rules("fitch-cheney hand=4 deck=27", seeds=1),
]
COPIES = [
    Contest("six-cards", _classes([4, 4] * copies), f"copies of 4+4: {copies}", series="copies")
    for copies in (1, 2, 5, 10)
]
ROUNDS = [
    Contest(
        "mulligan",
        (f"rounds={rounds}", "information.large.mulligans=2", "information.small.mulligans=3"),
        f"rounds: {rounds}",
        series="rounds",
    )
    for rounds in (5, 6, 7)
]

HELP = Command("--help", repeats=5)
DIFF = Command("diff mulligan", codes=(0, 1))
INTERRUPT = Command(
    "solve hats --set players=7",
    codes=(130,),
    limits=Limits(10, interrupt_after=1.5),
    label="Ctrl-C during a search",
)
SWEEP = Command(
    "sweep six-cards --set deck.classes=2x1..10,3x1..6,4x1..4 --out OUT", repeats=1, limits=Limits(600)
)
DESIGN = Command("design --max-cards 6 --out OUT", repeats=1, limits=Limits(240))
ANALYSES = [
    Command("value chaos"),
    Command("value hats --set players=3 --set colours=4"),
    Command("value rock-paper-scissors"),
    Command("capacity --deck 84 --hand 2"),
    Command("capacity --deck 84 --hand 7"),
    Command("deduce group-theory"),
]
REFUSALS = [
    Command(f"solve {game}", codes=(2,), limits=REFUSAL)
    for game in (
        "mulligan --set rounds=30",
        "standard-52 --set rounds=12",
        "six-cards --set deck.classes=[500,500]",
        "casino --set rounds=1000",
        "hats --set players=30",
        "fitch-cheney --set hand=5 --set deck=124",
    )
]

CONTESTS = {
    "Bundled decks": BUNDLED,
    "Impossible decks": IMPOSSIBLE,
    "The casino, by rounds and Mulligans": CASINO,
    "Rules games (CP-SAT has the direct model)": RULES,
    "Hard rules games (CP-SAT has the direct model)": HARD_RULES,
    "Growth with disjoint copies of a deck": COPIES,
    "Growth with rounds: the 4+4 deck, with 2 Mulligans for Large and 3 for Small": ROUNDS,
}
COMMANDS = {
    "Other commands": [HELP, DIFF, INTERRUPT, SWEEP, DESIGN],
    "Analyses": ANALYSES,
    "Refusals past the limits, under a 2 GB address-space cap": REFUSALS,
}
EVERYTHING: list[Contest | Command] = [
    *(contest for group in CONTESTS.values() for contest in group),
    *(command for group in COMMANDS.values() for command in group),
]
