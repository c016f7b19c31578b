"""The peers decide the same games as synth."""

import inspect
import random
import subprocess
import sys
from collections import Counter

import pytest
from decks import plain_verdict, random_game
from support import ROOT

from results.benchmark.cases import EVERYTHING, LADDER, LADDER_FOLDER, PEERS, Contest
from results.benchmark.peers import with_clingo, with_cpsat, with_pysat
from results.benchmark.peers.reading import Case, Part, read
from results.benchmark.running import MODULES, game_file
from synth import solve
from synth.families.loader import load_game
from synth.formats.specs import parse_settings

SHORT_HARD = "hard rounds=2 information.large.mulligans=2 information.small.mulligans=3"
TINY = [
    (
        "six-cards rounds=3 deck.classes=[1,1]",
        "six-cards rounds=3 deck.classes=[2] information.large.mulligans=0",
    ),
    (f"{SHORT_HARD} prologue.mulligans=3", f"{SHORT_HARD} prologue.mulligans=1"),
    (f"{SHORT_HARD} epilogue.rounds=2", f"{SHORT_HARD} epilogue.mulligans.small=0"),
    ("casino rounds=5 mulligans=2", "casino rounds=3 mulligans=1"),
    ("hats players=3", "hats players=3 graph=path"),
    ("hats-line players=3 colours=3", "hats-line players=3 mistakes=0"),
    ("fitch-cheney hand=2 deck=3", "fitch-cheney hand=2 deck=4"),
    ("coin-flip coins=4", "coin-flip coins=3"),
    ("liar items=2 questions=3", "liar items=3 questions=4"),
    ("coins coins=3 weighings=2", "coins coins=4 weighings=2"),
    ("mysterium deck=3 suspects=3", "mysterium deck=4 suspects=3"),
]


def peers_say(games):
    return [all(map(peer.wins, games)) for peer in (with_clingo, with_pysat, with_cpsat)]


def as_part(setting):
    told = [Case(sorted(map(setting.picks.index, case.cards)), case.mulligans) for case in setting.told]
    guesses = [Case(sorted(map(setting.bob_cards.index, case.cards)), case.cost) for case in setting.guesses]
    return Part(setting.rounds, told, guesses)


@pytest.mark.parametrize(("won", "lost"), TINY)
def test_peers_agree_with_synth_on_both_verdicts(won, lost):
    for line, verdict in ((won, "strategy"), (lost, "impossible")):
        game, *settings = line.split()
        assert solve(game, parameters=parse_settings(settings), workers=1).verdict == verdict
        assert peers_say(read(game_file(game), settings)) == [verdict == "strategy"] * len(PEERS)


def test_peers_decide_random_overlapping_decks():
    chance, verdicts = random.Random(8), Counter()
    for _ in range(40):
        for part in random_game(chance, rounds=(1, 2, 2)).parts:
            verdict = plain_verdict(part.setting)
            assert peers_say([as_part(part.setting)]) == [verdict] * len(PEERS)
            verdicts[verdict] += 1
    assert min(verdicts[True], verdicts[False]) >= 10


def test_peers_read_every_benchmarked_deck_as_synth_does():
    contests = [case for case in EVERYTHING if isinstance(case, Contest)]
    decks = [c for c in contests if c.game != "casino" and game_file(c.game).suffix == ".toml"]
    assert len(decks) > 10
    for contest in decks:
        parts = load_game(contest.game, parse_settings(contest.settings)).parts
        assert read(game_file(contest.game), contest.settings) == [as_part(part.setting) for part in parts]


def test_peers_import_nothing_of_synth():
    imports = "; ".join(f"import results.benchmark.peers.{module}" for module in MODULES.values())
    program = f"import sys; {imports}; print('synth' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True) == "False\n"


@pytest.mark.parametrize(
    ("game", "won", "lost"),
    [
        ("batteries", "batteries=5 good=3 tries=4", "batteries=5 good=3 tries=3"),
        ("turntable", "moves=7", "moves=6"),
        ("bartender", "turns=5", "turns=4"),
        ("nim", "heaps=[1,2,4]", "heaps=[1,2,3]"),
        ("graph_hats", "edges='01' colours=2", "edges='01' colours=3"),
        ("graph_hats", "edges='01' colours=3 proper=true", "edges='01' colours=4 proper=true"),
        ("poison", "bottles=5 tasters=4", "bottles=6 tasters=4"),
        ("poison", "bottles=6 tasters=5", "bottles=7 tasters=5"),
        ("radioactive", "balls=5 tests=4", "balls=4 tests=2"),
        ("radioactive", "balls=4 tests=3", "balls=6 tests=4"),
        ("two_lies", "numbers=2 questions=5", "numbers=2 questions=4"),
        ("mastermind", "pegs=2 colours=3 guesses=3", "pegs=2 colours=3 guesses=2"),
        ("flip_two", "coins=3 messages=4", "coins=3 messages=5"),
        ("face_down", "hand=2 deck=4", "hand=2 deck=5"),
        ("cups", "cups=4 picks=3", "cups=4 picks=2"),
        ("mulligan_rules", "classes=[1,1] rounds=2", "classes=[2] rounds=4"),
    ],
)
def test_the_ladder_peers_give_known_verdicts(game, won, lost):
    games = [read(LADDER_FOLDER / f"{game}.py", line.split()) for line in (won, lost)]
    assert [all(map(with_pysat.wins, each)) for each in games] == [True, False]


def test_the_peer_reads_every_rung():
    for rung in (rung for rung in LADDER if rung.peers):
        [game] = read(game_file(rung.game), rung.settings)
        if not isinstance(game, Part):
            inspect.signature(with_pysat.ENCODERS[game.name]).bind(None, **game.parameters)
    [listed] = read(game_file("hats"), ["players=3", "graph=[[0,1],[1,2],[0,2]]"])
    assert with_pysat.wins(listed)
