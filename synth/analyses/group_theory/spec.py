"""Reading what a player of Group Theory knows."""

# `validate` copies each default.
# ruff: noqa: RUF012

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from synth.formats.shapes import Count, Shape, validate
from synth.formats.specs import overridden
from synth.formats.spelling import loosen, suggest
from synth.formats.text import read_toml
from synth.kernel.analyses.group_theory import (
    CHECKPOINTS,
    MAX_GUESSES,
    SOCIAL_GROUPS,
    Checkpoint,
    Guess,
    Knowledge,
    Membership,
    Question,
)
from synth.kernel.errors import InputError, counted

MAX_PLAYERS = 26


def _as_name(value: object) -> object:
    return str(value) if type(value) is int else value


def _as_list(value: object) -> object:
    return re.findall(r"[^\s,;]+", value) if isinstance(value, str) else value


_Name = Annotated[str, _as_name]
_Letters = Annotated[list[_Name], _as_list]


class _Known(Shape):
    groups: _Letters = []
    social: _Letters = []
    personal: _Letters = []
    not_in: _Letters = []


class _Guess(Shape):
    group: _Name
    size: int | None = None
    player: _Name | None = None


class _Spec(Shape):
    game: Literal["group-theory"] = "group-theory"
    players: list[_Name]
    letters: _Letters
    me: _Name
    known: dict[str, _Known]
    guesses: list[_Guess] = []
    wrong: list[Count] = []


def read_knowledge(source: Path | Mapping[str, Any], settings: Mapping[str, Any]) -> Knowledge:
    document = overridden(read_toml(source) if isinstance(source, Path) else dict(source), settings)
    path = source if isinstance(source, Path) else "the spec"
    if document.get("game", "group-theory") != "group-theory":
        raise InputError(f'{path}: deduce needs game = "group-theory", not {document["game"]!r:.60}.')
    spec = validate(_Spec, document, str(path))
    try:
        return _knowledge(spec)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _knowledge(spec: _Spec) -> Knowledge:
    players = _distinct(spec.players, "players")
    if not 2 <= len(players) <= MAX_PLAYERS:
        raise InputError(f"players: it should have at least 2 and at most {MAX_PLAYERS}, not {len(players)}.")
    if len(spec.guesses) > MAX_GUESSES:
        raise InputError(f"guesses: it should have at most {MAX_GUESSES} items.")
    letters = _distinct(list(spec.letters[0]) if len(spec.letters) == 1 else spec.letters, "letters")
    social = SOCIAL_GROUPS
    fewest, most = len(players) + social, len(players) + len(players) * social // 2
    if not fewest <= len(letters) <= most:
        raise InputError(
            f"letters: {len(players)} players make from {fewest} to {most} groups, "
            f"but {len(letters)} are listed. List every letter in play."
        )
    me = _find(spec.me, players, "me")
    memberships = list(dict.fromkeys(_memberships(spec, players, letters)))
    mine = [fact.letter for fact in memberships if fact.player == me and fact.relation == "groups"]
    if len(mine) != social + 1:
        raise InputError(f"known.{me}.groups: list all {social + 1} of your groups, not {len(mine)}.")
    guesses = tuple(
        _guess(guess, f"guesses[{number}]", players, letters, mine)
        for number, guess in enumerate(spec.guesses, 1)
    )
    reached = [after for after in CHECKPOINTS if after <= len(guesses)]
    if len(spec.wrong) > len(reached):
        raise InputError(
            f"wrong: {counted(len(spec.wrong), 'count')} given, but the guesses listed reach "
            f"{counted(len(reached), 'checkpoint')}. They come after guesses 3, 7, 12 and 18."
        )
    checkpoints = [
        Checkpoint(after, guesses[before:after], wrong)
        for before, after, wrong in zip((0, *reached), reached, spec.wrong, strict=False)
    ]
    return Knowledge(players, letters, tuple(mine), (*memberships, *checkpoints), guesses)


def _memberships(spec: _Spec, players: Sequence[str], letters: Sequence[str]) -> Iterator[Membership]:
    short = all(len(letter) == 1 for letter in letters)
    for name, known in spec.known.items():
        player = _find(name, players, "known")
        for relation in ("groups", "social", "personal", "not_in"):
            listed = getattr(known, relation)
            for letter in "".join(listed) if short else listed:
                yield Membership(player, relation, _find(letter, letters, f"known.{name}.{relation}"))


def _guess(guess: _Guess, key: str, players: Sequence[str], letters: Sequence[str], mine: list[str]) -> Guess:
    letter = _find(guess.group, letters, f"{key}.group")
    if guess.player is not None and guess.size is None:
        return Guess(Question("personal", _find(guess.player, players, f"{key}.player")), letter)
    if guess.size is None or guess.player is not None:
        raise InputError(f"{key}: beside the group, give either a size or a player.")
    if letter not in mine:
        raise InputError(f"{key}: you may guess the sizes of your own groups only, and {letter} is not one.")
    return Guess(Question("size", letter), guess.size)


def _distinct(names: list[str], key: str) -> tuple[str, ...]:
    for at, name in enumerate(names):
        if name in names[:at]:
            raise InputError(f"{key}: {name} is listed twice.")
    return tuple(names)


def _find(name: str, names: Sequence[str], key: str) -> str:
    fitting = [name] if name in names else [each for each in names if loosen(each) == loosen(name)]
    if len(fitting) != 1:
        raise InputError(f"{key}: {name!r:.60} is not in play. {suggest(name, names)}")
    return fitting[0]
