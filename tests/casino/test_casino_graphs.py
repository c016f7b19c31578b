"""Graphs of count vectors: found, checked, expanded and replayed by the referee."""

import random

import pytest

from synth.families.casino import rules
from synth.families.casino.family import tables_of
from synth.families.casino.graph_search import find_graph
from synth.families.casino.spec import casino
from synth.families.casino.team import Team
from synth.kernel.calls import Then
from synth.kernel.errors import Rejected
from synth.kernel.games.casino.graph import CasinoGraph, CasinoRow, read_splits
from synth.kernel.games.casino.rules import GRAPH
from synth.kernel.referee import follow, replay
from synth.kernel.tables import Column, Schema, Table
from synth.prose.casino import round_by_round
from synth.prose.story import story_of


def refereed(part, strategy):
    return replay(part.start, part.schemas, follow(strategy))


@pytest.mark.parametrize(
    ("rounds", "mulligans"), [(0, 0), (1, 1), (2, 1), (3, 9), (5, 2), (7, 3), (7, 4), (9, 3), (10, 4)]
)
def test_an_expanded_graph_wins_before_the_referee(rounds, mulligans):
    (part,) = casino(rounds, mulligans).parts
    graph = find_graph(rounds, mulligans)
    tables = tables_of(part, graph)
    found = refereed(part, tables)
    assert (found.plays, found.lost, found.used) == (2**rounds, 0, tables)
    assert part.verify(tables) == found
    team = Team(graph)
    assert all(team.master_plays(*seen) == plays for seen, plays in tables["master_plays"].rows.items())
    assert all(team.slave_play(*seen) == play for seen, play in tables["slave_play"].rows.items())


def test_the_quick_replay_agrees_with_the_referee_on_damaged_tables():
    rng, (part,) = random.Random(3), casino(5, 2).parts
    whole, losses = tables_of(part, find_graph(5, 2)), 0
    for _ in range(150):
        tables = {name: Table(table.schema, dict(table.rows)) for name, table in whole.items()}
        rows = tables[rng.choice(sorted(tables))].rows
        situation = rng.choice(sorted(rows))
        move = rows.pop(situation)
        if rng.random() < 0.9:
            rows[situation] = "".join(rng.choice("RRRBBBX") for _ in move)
        quick, slow = part.verify(tables), refereed(part, tables)
        assert (quick.plays, quick.lost, quick.used) == (slow.plays, slow.lost, slow.used)
        losses += slow.lost > 0
    assert 0 < losses < 150


def test_a_damaged_graph_is_accepted_only_if_it_still_wins():
    rng, (part,) = random.Random(2), casino(7, 3).parts
    whole, accepted = find_graph(7, 3).splits, 0
    for _ in range(150):
        splits = dict(whole)
        node = rng.choice(sorted(splits))
        del splits[node]
        *lower, top = (max(0, count + rng.choice((-1, 0, 0, 1))) for count in node.histories)
        histories = (*lower, max(top, 1))
        splits[CasinoRow(node.rounds_left, histories)] = tuple(rng.randint(0, count) for count in histories)
        try:
            graph = CasinoGraph(splits, 7, 3)
        except Rejected:
            continue
        accepted += 1
        assert refereed(part, tables_of(part, graph)).lost == 0
    assert 0 < accepted < 150


@pytest.mark.parametrize(
    ("rounds", "mulligans"), [(18, 5), (23, 6), (27, 7), (30, 12), (200, 70), (20, 10**30)]
)
def test_a_long_game_survives_random_plays(rounds, mulligans):
    rng, (part,) = random.Random(rounds), casino(rounds, mulligans).parts
    strategy = tables_of(part, find_graph(rounds, mulligans))
    assert part.verify(strategy).plays == 2**rounds
    policy = story_of(part).policy(strategy)
    for _ in range(400 // rounds):
        bob, master, misses = "".join(rng.choices("RB", k=rounds)), "", 0
        for now in range(rounds):
            slave = policy(rules.SLAVE, (bob[:now], master))
            master += policy(rules.MASTER, (bob, master))
            misses += not bob[now] == master[now] == slave
        assert misses <= mulligans


def test_the_round_by_round_rules_agree_with_the_flat_ones():
    columns = {rules.SLAVE: "bob_so_far", rules.MASTER: "bob_plays"}
    schemas = {n: Schema(n, (Column(c), Column("master_so_far")), Column("play")) for n, c in columns.items()}
    policy = Team(find_graph(5, 2)).policy
    assert replay(Then(rules.rules, (5, 2)), schemas, policy).lost == 0
    loss = replay(Then(rules.rules, (5, 1)), schemas, policy).loss
    told = [line.text for line in round_by_round(loss.play, 1)]
    assert told[0].startswith("Round 1: Bob") and told[-1].endswith("the team dies.")


@pytest.mark.parametrize(("rounds", "mulligans"), [(1, 0), (3, 1), (10, 3), (28, 7)])
def test_the_search_gives_up_on_an_impossible_game(rounds, mulligans):
    assert find_graph(rounds, mulligans) is None


@pytest.mark.parametrize(("rounds", "mulligans"), [(19, 5), (18, 4)])
def test_a_graph_does_not_fit_a_harder_game(rounds, mulligans):
    with pytest.raises(Rejected, match="At the start"):
        CasinoGraph(find_graph(18, 5).splits, rounds, mulligans)


@pytest.mark.parametrize(
    "row",
    [
        ("0", "(1,)", "(1,)"),
        ("True", "(1,)", "(1,)"),
        ("1", "*", "(1,)"),
        ("1", "(1, 0)", "(1, 0)"),
        ("1", "(-1, 1)", "(0, 0)"),
        ("1", f"({10**30},)", "(1,)"),
        ("1", "(1, 1)", "(1,)"),
        ("1", "(1, 1)", "(2, 0)"),
        ("1", "(1, 1)", "(-1, 0)"),
        ("1", "(1, 1)", "R"),
    ],
)
def test_a_malformed_row_is_rejected(row):
    with pytest.raises(Rejected, match=r"graph_v1\.csv"):
        read_splits(Table(GRAPH, {row[:2]: row[2]}))
