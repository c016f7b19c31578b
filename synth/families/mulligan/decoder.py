"""Dealing a solution's counts back out to actual histories and cards. Untrusted: the referee replays it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import compress
from typing import Any, NamedTuple

from synth.kernel.cells import encode
from synth.kernel.games.mulligan.histories import CountingModel
from synth.kernel.games.mulligan.moves import COLUMNS, Moves, silent_columns
from synth.kernel.games.mulligan.reductions import BobGroup, Listener, PickGroup
from synth.kernel.games.mulligan.rules import schemas
from synth.kernel.games.mulligan.setting import COLOURS, Card, Case, Setting, sequences
from synth.kernel.tables import Strategy, Table


class _History(NamedTuple):
    left: int
    told: Case
    master: str


def decode_counts(counts: CountingModel, solution: Sequence[int]) -> Moves:
    deck, moves = counts.deck, Moves()
    finished = {listener: _play_rounds(counts, solution, listener, moves) for listener in deck.listeners}
    for bob in sequences(counts.setting.rounds):
        sent = _send_cards(counts, solution, bob)
        arriving: dict[Listener, list[tuple[BobGroup, int]]] = defaultdict(list)
        for place, picks in sent.items():
            for listener in picks.listeners:
                arriving[listener].append(place)
        carriers = {
            listener: _assign_guesses(counts, solution, listener, bob, finished[listener][bob], places, moves)
            for listener, places in arriving.items()
        }
        for (group, index), picks in sent.items():
            card, pool = group.cards[index], picks.listeners[0]
            # In a pool, the history that guesses Bob's card settles which card the Master must pick.
            moves.master_card[card, bob] = picks.cards[pool.cases.index(carriers[pool][card].told)]
            for listener in picks.listeners:
                history = carriers[listener][card]
                moves.master_plays[card, bob, history.told.name] = history.master
        for card, stand_in in deck.stand_ins.items():
            if card != stand_in:
                pick = moves.master_card[card, bob] = moves.master_card[stand_in, bob]
                for told in counts.setting.tellable[pick]:
                    moves.master_plays[card, bob, told] = moves.master_plays[stand_in, bob, told]
    return moves


def _play_rounds(
    counts: CountingModel, solution: Sequence[int], listener: Listener, moves: Moves
) -> dict[str, list[_History]]:
    """Fills in the Slave's plays, and returns the histories that outlive each sequence of Bob's."""
    frontier = {"": [_History(listener.mulligans, case, "") for case in listener.cases]}
    for _ in range(counts.setting.rounds):
        following: dict[str, list[_History]] = {bob + play: [] for bob in frontier for play in COLOURS}
        for bob, alive in frontier.items():
            alike: dict[tuple[str, int], list[_History]] = defaultdict(list)
            for history in alive:
                alike[counts.past_after(listener, bob, history.master), history.left].append(history)
            for (past, left), histories in alike.items():
                rows = [(history.told.name, bob, history.master) for history in histories]
                colours = [_chosen(counts, solution, "slave_play", row) for row in rows]
                if None in colours:
                    split = counts.splits[listener, bob, past]
                    colours = [
                        colour for colour in COLOURS for _ in range(split[colour][left].value(solution))
                    ]
                # Histories beyond the count go unused: the Master never leads the Slave there.
                for (_, told, master), slave in zip(histories, colours, strict=False):
                    moves.slave_play[told.name, bob, master] = slave
                    for play in COLOURS:
                        for reply in COLOURS:
                            if (remaining := left - (not play == reply == slave)) >= 0:
                                following[bob + play].append(_History(remaining, told, master + reply))
        frontier = following
    return frontier


def _send_cards(
    counts: CountingModel, solution: Sequence[int], bob: str
) -> dict[tuple[BobGroup, int], PickGroup]:
    sent = {}
    for group in counts.deck.bob_groups:
        offers = [
            picks
            for picks in counts.deck.pick_groups
            for _ in range(counts.send[group, bob, picks].value(solution))
        ]
        sent.update({(group, index): offers[index] for index in range(len(group.cards))})
    return sent


def _assign_guesses(
    counts: CountingModel,
    solution: Sequence[int],
    listener: Listener,
    bob: str,
    alive: list[_History],
    places: list[tuple[BobGroup, int]],
    moves: Moves,
) -> dict[Card, _History]:
    """Fills in the Slave's guesses, and returns the history that carries each card of Bob's."""
    made = counts.guesses[listener, bob]
    wanted: dict[str, dict[Case, list[Card]]] = defaultdict(lambda: defaultdict(list))
    for group, index in places:
        card = group.cards[index]
        row = card, bob, listener.cases[0].name
        asked = [rows.master_plays.get(row) for rows in (counts.given, counts.near)]
        asked.insert(0, _chosen(counts, solution, "master_plays", row))
        past = next(p for p in (*asked, *made) if p in made and made[p].covering(group).value(solution))
        chosen = made[past].shared
        shared = [case for case in group.shared if case in chosen and chosen[case].value(solution)]
        wanted[past][shared[0] if shared else group.own[index]].append(card)

    by_past: dict[str, list[_History]] = defaultdict(list)
    for history in sorted(alive, key=lambda history: -history.left):
        by_past[counts.past_after(listener, bob, history.master)].append(history)
    carriers = {}
    for past, cases in wanted.items():
        for case, history in zip(sorted(cases, key=lambda case: -case.cost), by_past[past], strict=False):
            moves.slave_guess[history.told.name, bob, history.master] = case.name
            carriers.update(dict.fromkeys(cases[case], history))
    return carriers


def _chosen(counts: CountingModel, solution: Sequence[int], table: str, situation: tuple[Any, ...]) -> Any:
    """The move that a solution fixes there, or None where it leaves only counts."""
    if table == "slave_play":
        told, bob, _ = situation
        for listener, words in counts.words.items():
            if told in (names := [case.name for case in listener.cases]):
                dealt = [word for word, count in words.items() for _ in range(count.value(solution))]
                return dealt[names.index(told)][len(bob)]
    made = counts.choices.get(counts.seen(table, situation), {}) if counts.choices else {}
    return next((move for move, choice in made.items() if choice.value(solution)), None)


def tables_of(moves: Moves, setting: Setting) -> Strategy:
    """With only the Slave's plays that the Master leads him to."""
    reached = {
        (told, bob[:length], master[:length])
        for (_, bob, told), master in moves.master_plays.items()
        for length in range(setting.rounds)
    }
    moves = replace(moves, slave_play={row: play for row, play in moves.slave_play.items() if row in reached})
    silent, cell = silent_columns(setting), cache(encode)
    tables = {name: Table(schema) for name, schema in schemas(setting).items()}
    for kind, made in moves.tables().items():
        if (name := setting.table(kind)) in tables:
            kept = [column not in silent for column in COLUMNS[kind]]
            tables[name].rows |= {tuple(map(cell, compress(row, kept))): cell(made[row]) for row in made}
    return tables
