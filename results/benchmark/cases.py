"""What is timed. Within a series, cases grow."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from results.benchmark.decks import renamed_deck
from results.benchmark.measuring import ROOT, Limits

PEERS = ("clingo", "PySAT", "CP-SAT")
LADDER_FOLDER = ROOT / "results" / "ladder"
REFUSAL = Limits(20, address_megabytes=2048)
RUNG = Limits(30, megabytes=2048)
A_MINUTE = Limits(60)
# The rungs that release 2 was measured on, and that have a hand encoding.
FIRST_RUNGS = 50


@dataclass(frozen=True)
class Contest:
    """A game that synth and these peers decide. `lead` is how many times faster synth aims to be.

    `sequel` is a command that is then timed on the result, and `verdict` is the known answer. With a
    `spec`, each seed has a file of its own with that text.
    """

    game: str
    settings: tuple[str, ...] = ()
    label: str = ""
    seeds: int = 3
    peers: tuple[str, ...] = PEERS
    peer_seconds: float = 1
    peer_runs: int = 1
    lead: int = 1
    series: str = ""
    flags: tuple[str, ...] = ()
    limits: Limits = A_MINUTE
    sequel: str = ""
    verdict: str = ""
    spec: Callable[[int], str] | None = None

    @property
    def name(self) -> str:
        return self.label or " ".join([self.game, *self.settings, *self.flags])


@dataclass(frozen=True)
class Command:
    """A command that no peer has. It does its job if it exits with one of `codes` and prints `expected`.

    `noted` are the keys of its JSON that the page shows. In `line`, METHOD is a file with the text `method`.
    """

    line: str
    codes: tuple[int, ...] = (0,)
    repeats: int = 1
    limits: Limits = A_MINUTE
    label: str = ""
    module: str = "synth"
    noted: tuple[str, ...] = ()
    expected: tuple[str, ...] = ()
    method: str = ""

    @property
    def name(self) -> str:
        return self.label or f"synth {self.line}"


Case = Contest | Command


def _classes(sizes: list[int]) -> tuple[str]:
    return (f"deck.classes={sizes}".replace(" ", ""),)


def _impossible(*sizes: int) -> Contest:
    return Contest("six-cards", _classes(list(sizes)), "deck " + "+".join(map(str, sizes)))


def _casino(rounds: int, mulligans: int, series: str, lead: int = 1) -> Contest:
    settings = f"rounds={rounds}", f"mulligans={mulligans}"
    label = f"casino ({rounds}, {mulligans})"
    return Contest("casino", settings, label, lead=lead, series=series)


def _rules(line: str, seeds: int = 3) -> Contest:
    game, *settings = line.split()
    return Contest(game, tuple(settings), seeds=seeds)


def _rung(number: int, line: str) -> Contest:
    rung = json.loads(line)
    settings = [f"{key}={json.dumps(value, separators=(',', ':'))}" for key, value in rung["set"].items()]
    return Contest(
        str(LADDER_FOLDER / rung["game"]) if rung["game"].endswith(".py") else rung["game"],
        tuple(settings),
        " ".join([f"rung {number}:", rung["game"].removesuffix(".py"), *settings]),
        seeds=1,
        peers=("PySAT",) * (number <= FIRST_RUNGS),
        flags=("--time-limit", str(RUNG.seconds)),
        limits=RUNG,
        verdict=rung["verdict"],
    )


def _check(label: str, line: str, code: int, amendment: str = "") -> Command:
    """`line` is a game, a method and the settings. The amendment is added to the method's text."""
    game, method, *settings = line.split()
    return Command(
        " ".join(["check", game, "METHOD", "--json", *(f"--set {setting}" for setting in settings)]),
        codes=(code,),
        limits=Limits(90),
        label=label,
        noted=("plays",),
        expected=('"sampled": true',) * (code == 3) + ('"losing_play": [\n',) * (code == 1),
        method=(ROOT / "results" / "methods" / method).read_text(encoding="utf-8") + amendment,
    )


_LINES = (LADDER_FOLDER / "rungs.jsonl").read_text(encoding="utf-8").splitlines()
_RUNGS = [_rung(number, line) for number, line in enumerate(_LINES, 1)]
# A target is a ratio to the peer's time, so here the peer must finish.
[CHENEY] = [replace(rung, peer_seconds=20) for rung in _RUNGS if "deck=27" in rung.settings]
LADDER = [CHENEY if rung.name == CHENEY.name else rung for rung in _RUNGS]
# Its model has 330,000 variables.
DISTANCES = [rung for rung in LADDER if rung.settings == ("bits=6", "words=4")]

MULLIGAN = Contest("mulligan", seeds=5, peer_runs=5, lead=40)
STANDARD = Contest("standard-52", lead=10)
HARD = Contest("hard", seeds=5, peer_runs=3, lead=3)
THIRTEEN = _casino(13, 4, "casino won", lead=10)
COPIES = [
    Contest("six-cards", _classes([4, 4] * copies), f"copies of 4+4: {copies}", peers=())
    for copies in (1, 10)
]
DECKS = [
    MULLIGAN,
    STANDARD,
    HARD,
    Contest("six-cards"),
    *(_impossible(*sizes) for sizes in ([8], [3, 4], [26, 26], [3, 3, 3])),
    *COPIES,
    Contest(
        "mulligan",
        ("rounds=7", "information.large.mulligans=2", "information.small.mulligans=3"),
        "4+4 in 7 rounds",
    ),
]
CASINO = [
    _casino(9, 3, "casino won"),
    _casino(10, 3, "casino lost"),
    THIRTEEN,
    _casino(18, 5, "casino won"),
    _casino(19, 5, "casino lost"),
    Contest("casino", ("repeat=true", "rounds=100", "mulligans=19"), peers=(), verdict="strategy"),
    Contest("casino", ("repeat=true", "rounds=6", "mulligans=1"), peers=(), verdict="impossible"),
]
HATS = replace(_rules("hats players=4 colours=3", seeds=5), peer_runs=5)
MYSTERIUM = replace(_rules("mysterium hand=2 deck=84 suspects=2", seeds=5), peer_runs=5)
RULES = [
    HATS,
    *(_rules(f"hats players={players} colours=3") for players in (5, 6)),
    _rules("hats players=6 colours=3 graph=bipartite"),
    _rules("hats players=4 colours=4"),
    *(_rules(f"hats-line mistakes={mistakes}") for mistakes in (1, 0)),
    *(_rules(f"fitch-cheney hand=3 deck={deck}") for deck in (8, 9)),
    *(_rules(f"coin-flip coins={coins}") for coins in (5, 8)),
    *(_rules(f"liar items={items}") for items in (4, 5)),
    *(_rules(f"coins coins={coins}") for coins in (12, 13)),
    MYSTERIUM,
    _rules("mysterium hand=2 deck=84 suspects=3"),
    _rules("mysterium hand=3 deck=20 suspects=4"),
]

_simple = Contest("six-cards", seeds=1, peers=(), flags=("--simple",), sequel="explain", verdict="strategy")
RENAMED = replace(
    _simple, seeds=10, spec=renamed_deck, limits=Limits(10), label="4+4 --simple, under ten orders and names"
)
SIMPLE = [RENAMED, _simple]

_LATE_ROW = """
right = assistant


def assistant(hand):
    return right(hand)[::-1] if hand == (40, 43, 46, 48, 51) else right(hand)
"""
_ONE_IN_A_THOUSAND = """

def flip(row, chosen):
    return name(row) ^ chosen ^ (int(row.replace("H", "1").replace("T", "0"), 2) % 1000 == 7)
"""
_CHENEY, _XOR = "fitch-cheney cheney.py hand=5 deck=52", "coin-flip xor.py coins=64"
CHENEY_METHOD = _check("Cheney's method on 52 cards", _CHENEY, 0)
PLAIN_LOOP, BARE_LOOP = (
    Command(line, label=label, module="results.benchmark.plain_loop")
    for line, label in (("", "a user's loop over the rules"), ("bare", "a user's loop without the rules"))
)
LATE_ROW = _check("Cheney's method with one late row wrong", _CHENEY, 1, _LATE_ROW)
HALVING = [
    _check(f"halving {items:,} numbers", f"liar halving.py items={items} questions=20 lies=0", 0)
    for items in (100_000, 1_000_000)
]
XOR = _check("exclusive or on 64 coins", _XOR, 3)
RARE_LOSS = _check("exclusive or, wrong in one play of 1,000", _XOR, 1, _ONE_IN_A_THOUSAND)

SCALING = [Contest("mysterium", (f"deck={deck}",), seeds=1, peers=(), sequel="check") for deck in (64, 202)]
# In each pair, the second case has ten times the plays of the first.
TENFOLD: list[tuple[Sequence[Case], str]] = [
    (SCALING, "synth"),
    (SCALING, "check"),
    (COPIES, "synth"),
    (HALVING, "synth"),
]

HELP = Command("--help", repeats=3)
DIFF = Command("diff mulligan", codes=(0, 1))
INTERRUPT = Command(
    "solve hats --set players=8 --set colours=4 --set graph=bipartite",
    codes=(130,),
    limits=Limits(10, interrupt_after=1.5),
    label="Ctrl-C during a search",
)
SWEEP = Command(
    "sweep six-cards --set deck.classes=2x1..10,3x1..6,4x1..4 --out OUT --json",
    limits=Limits(90),
    label="sweep of 146 decks",
    noted=("counts",),
)
RANDOM_DECKS = Command(
    "100",
    limits=Limits(120),
    label="100 random decks",
    module="results.benchmark.decks",
    noted=("counts", "seeds left"),
)
EBERT = Command(
    "value results/ladder/ebert.py --set players=7 --json",
    label="synth value ebert.py --set players=7",
    noted=("odds", "best"),
    expected=('"odds": "7/8"', '"best": "proved"'),
)
DESIGN = Command("design --max-cards 6 --out OUT")
ANALYSES = [
    Command("value chaos"),
    Command("value rock-paper-scissors"),
    Command("capacity --deck 84 --hand 7"),
    Command("deduce group-theory"),
]
REFUSALS = [
    Command(f"solve {game}", codes=(2,), limits=REFUSAL)
    for game in (
        "mulligan --set rounds=30",
        "casino --set rounds=1000",
        "hats --set players=30",
        "fitch-cheney --set hand=5 --set deck=124",
    )
]

# The page's tables, in the order of timing.
GROUPS: dict[str, Sequence[Case]] = {
    "The ladder": LADDER,
    "Small rules games": RULES,
    "Mulligan decks": DECKS,
    "The casino, by rounds and Mulligans": CASINO,
    "Simple strategies": SIMPLE,
    "Checking a method": [CHENEY_METHOD, PLAIN_LOOP, BARE_LOOP, LATE_ROW, *HALVING, XOR, RARE_LOSS],
    "Ten times the plays": SCALING,
    "Other commands": [SWEEP, RANDOM_DECKS, DESIGN, DIFF, EBERT, *ANALYSES, HELP, INTERRUPT],
    "Refusals, under a 2 GB address-space cap": REFUSALS,
}
EVERYTHING = [case for group in GROUPS.values() for case in group]
# What `--against` times in the other checkout by default.
COMPARED = [*LADDER, HATS, MYSTERIUM, MULLIGAN, HARD]
