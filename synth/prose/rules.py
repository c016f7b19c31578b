"""A rules file in its author's words. Its plays are told call by call."""

import inspect
import linecache
import re
from contextlib import suppress
from functools import cached_property
from textwrap import shorten

from synth.formats.document import Document, Paragraph, listed
from synth.formats.privacy import without_paths
from synth.frontend.part import RulesPart
from synth.kernel.certificate import Certificate
from synth.kernel.errors import InputError, counted
from synth.kernel.game import Goal
from synth.kernel.referee import Replay
from synth.prose.story import Story, calls_in_words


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
            if not self.part.is_vast:
                return calls_in_words(self.part.explored.calls, self.part.explored.columns, whole=True)
        return super().rules_in_words(replay)

    def why_lost(self, size: int) -> str:
        return f"Any tables lose one of the {counted(size, 'play')} that the proof names."

    def argument(self, certificate: Certificate, goal: Goal) -> Document | None:
        from synth.prose.counting import argument

        return argument(self.part, certificate, goal)

    @cached_property
    def _paragraphs(self) -> list[str]:
        function = self.part.start.function
        rules = inspect.unwrap(getattr(function, "func", function))
        texts = [rules.__doc__]
        # A function from a notebook or a library shares its module with other things.
        if str(rules.__module__).startswith("synth_rules_"):
            lines = "\n".join(linecache.getlines(rules.__globals__["__file__"]))
            texts = [rules.__globals__["__doc__"], *texts, *re.findall(r"(?m)^# *(Source:.*)", lines)]
        return [each for text in texts if text for each in inspect.cleandoc(text).split("\n\n")]


story_of = RulesStory
