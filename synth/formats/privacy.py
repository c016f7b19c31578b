"""Keeping the folders of the user's machine off whatever is made to be posted."""

import os
import re
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar, cast

_T = TypeVar("_T")
# A slash that follows a word, a bracket or a wildcard is a fraction, a tag, a link or a pattern of plays.
_APART = r"(?<![\w/\\.?*<)\]}~])"
# But a path may follow a URL's scheme, an escaped space, or an option such as -I.
_START = rf"(?:{_APART}|(?<=://)|(?<=:///)|(?<=\\[nt])|(?<=(?<![\w-])-[A-Za-z]))"
_HOMES = r"(?:home|Users)"
_ROOTS = (
    # Climbing several folders can give as much away as starting at the root. A fraction has no letter.
    rf"{_START}(?:\.\.(?:/\.\.)+)?/(?=\.?[^\W\d]|\d[\w./-]*[^\W\d])",
    rf"{_START}[A-Za-z]:[\\/]",
    # Network paths, and another user's home.
    rf"{_APART}(?:(?<!:)//|\\{{2,4}}(?:[?.]\\+)?|~(?!\d))(?=\w[\w.:$-]*[/\\]+\w)",
    rf"(?<=[)\]}}])/(?={_HOMES}/)",
)
_ROOT = f"(?:{'|'.join(_ROOTS)})(?!FOLDER)"
# A capitalised word that runs into a slash goes on a folder's name, as in /mnt/Ann Lee/a.csv.
_NAMES = r"""(?:[^\s'",;()\[\]<>]| (?=[A-Z][a-z]+[/\\]))*[/\\]"""
# Only a quoted path shows where it ends, if its folders have spaces in their names.
_FOLDER = rf"""(?<=['"]){_ROOT}[^'"\n]*[/\\](?=[^'"\n]*['"])|{_ROOT}{_NAMES}"""
# The last name in a path is kept, unless it is a user's.
_USER = re.compile(rf"""(?<=[/\\]){_HOMES}[/\\]+[\w.@-]*\w(?:(?: \w+){{1,2}}(?=['"]))?""")
# As a shell and as Python write it.
_ESCAPED_QUOTE = re.compile(r"""'"'"'|\\'""")
_LONGEST_PATH = 1_000


def without_paths(page: _T) -> _T:
    """Text, or any lists, dictionaries and dataclasses of text, with FOLDER for each absolute path's folder.

    Different folders get different numbers, so values that differed still do.
    """
    home = os.path.expanduser("~").rstrip(os.sep)
    bare_home = rf"{_START}{re.escape(home)}(?![\w/\\-]|\.\w)|" * bool(home)
    pattern, names = re.compile(bare_home + _FOLDER), dict[str, str]()

    def hidden(text: str) -> str:
        pieces, done = [], 0
        while found := pattern.search(text, done):
            end = _folder_end(text, found)
            folder = text[found.start() : end].rstrip("/\\")
            name = names.setdefault(folder, f"FOLDER{len(names) + 1 if names else ''}")
            pieces += [text[done : found.start()], name]
            done = found.start() + len(folder)
        return "".join([*pieces, text[done:]])

    def public(value: Any) -> Any:
        if isinstance(value, str):
            return hidden(value) if "/" in value or "\\" in value else value
        if isinstance(value, dict):
            return {public(key): public(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return list(map(public, value))
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **{each.name: public(getattr(value, each.name)) for each in fields(value)})
        return value

    return cast(_T, public(page))


def _folder_end(text: str, found: re.Match[str]) -> int:
    """A folder that exists may run on past a space or a quotation mark."""
    rest = text[found.start() : found.start() + _LONGEST_PATH]
    ends = (each.start() for each in re.finditer(r"[/\\]", rest))
    real = (end for end in ends if os.path.isdir(_ESCAPED_QUOTE.sub("'", rest[:end])))
    end = max(found.end(), found.start() + max(real, default=0))
    below = re.compile(_NAMES).match(text, end)
    end = below.end() if below else end
    users = _USER.finditer(text, found.start(), end + _LONGEST_PATH)
    return max([end, *(user.end() for user in users if user.start() < end)])
