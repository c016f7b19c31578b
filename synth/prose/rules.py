"""A rules file in its author's words. Its plays are told call by call."""

import inspect
import linecache
import re
from contextlib import suppress
from functools import cached_property
from textwrap import shorten
from typing import Any

from synth.families.family import family_of
from synth.formats.document import Document, Paragraph, listed
from synth.formats.privacy import without_paths
from synth.frontend.libraries import LOADED
from synth.frontend.part import RulesPart
from synth.kernel.certificate import Certificate
from synth.kernel.checker import Count
from synth.kernel.errors import InputError, counted
from synth.kernel.goal import Goal
from synth.kernel.model import Recipe
from synth.kernel.referee import Replay
from synth.prose.story import Story, calls_in_words

_SCOPES = {
    "rules-volume": "It counts the plays that the adversary can force, against those that any tables "
    "can win.",
    "rules-histories": "It counts the histories that any tables can have, against the tasks that the "
    "adversary can set.",
    "rules-pairs": "Whatever the earlier moves, two plays that need different last moves look alike.",
}


class RulesStory(Story):
    part: RulesPart

    @property
    def summary(self) -> str:
        return next(iter(self._paragraphs), "").partition("\n")[0]

    def rules_in_words(self, replay: Replay | None = None) -> Document:
        texts = [" ".join(paragraph.split()) for paragraph in self._paragraphs]
        texts = texts or ["The rules have no docstring, which would be quoted here."]
        settings = getattr(self.part.start.function, "keywords", {})
        values = [f"{name} = {value!r}" for name, value in settings.items() if not callable(value)]
        # A path that was cut short could no longer be told from other text.
        values = [shorten(value, 200) for value in without_paths(values)]
        texts += [f"Here {listed(values)}."] * bool(values)
        return [*map(Paragraph, texts), *self._calls(replay)]

    def _calls(self, replay: Replay | None) -> Document:
        # Winning tables may keep to a small part of a vast game, or avoid moves on which the rules fail.
        with suppress(InputError):
            if not family_of(self.part).is_vast:
                return calls_in_words(self.part.explored, whole=True)
        return super().rules_in_words(replay)

    def why_lost(self, size: int) -> str:
        return f"Any tables lose one of the {counted(size, 'play')} that the proof names."

    def scope(self, recipe: Recipe, formulation: Any) -> str:
        return "" if _plain_count(recipe, formulation) else _SCOPES.get(recipe["name"], "")

    def shortfall(self, recipe: Recipe, formulation: Any, count: Count) -> str:
        if not (tasks := _plain_count(recipe, formulation) if recipe["name"] in _SCOPES else count):
            return ""
        if tasks.choices == 1:
            return "Whatever the team plays, the adversary has a way to win."
        # Choices that leave equal games are one task, and some tasks are not counted.
        return (
            f"The adversary can set the team at least {tasks.choices:,} different tasks; "
            f"any tables meet at most {tasks.covered:,} of those {tasks.choices:,}."
        )

    def argument(self, certificate: Certificate, goal: Goal) -> Document | None:
        from synth.prose.counting import argument

        return argument(self.part, certificate, goal)

    @cached_property
    def _paragraphs(self) -> list[str]:
        function = self.part.start.function
        rules = inspect.unwrap(getattr(function, "func", function))
        texts = [rules.__doc__]
        # A function from a notebook or a library shares its module with other things.
        if str(rules.__module__).startswith(LOADED):
            lines = "\n".join(linecache.getlines(rules.__globals__["__file__"]))
            texts = [rules.__globals__["__doc__"], *texts, *re.findall(r"(?m)^# *(Source:.*)", lines)]
        return [each for text in texts if text for each in inspect.cleandoc(text).split("\n\n")]


story_of = RulesStory


def _plain_count(recipe: Recipe, formulation: Any) -> Count | None:
    """With no moves in the model, its first volume bound is a contradiction by itself."""
    if recipe["name"] != "rules-volume" or recipe["horizons"] != [0] or not formulation.bounds:
        return None
    _, (nodes, room) = formulation.bounds[min(formulation.bounds)]
    return Count(sum(formulation.volume.needs[at] for at in nodes), room)
