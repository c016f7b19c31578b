"""What the flags that a message names are called in Python."""

import re

_FLAGS = (
    "set out given near ignore simple time-limit solver workers seed work scheduler format diff unmerged "
    "games max-cards overlapping ties row-mix column-mix labels decimal deck hand"
)


def keyword_notes(message: str) -> list[str]:
    """Notes, and no rewriting, since the message may quote the user's own text."""
    named = dict.fromkeys(re.findall(r"(?<![\w-])--([a-z-]+)", message))
    return [
        f"In Python, --{flag} is {'parameters' if flag == 'set' else flag.replace('-', '_')}=."
        for flag in named
        if flag in _FLAGS.split()
    ]
