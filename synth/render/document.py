"""A document as text, Markdown, LaTeX or HTML. Users' text stays text in each."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from html import escape
from textwrap import fill

from synth.formats.document import Block, Document, Grid, Heading, Items, Paragraph, Verbatim
from synth.render.layout import aligned, printable, width

WIDTH = 100
# What a page of LaTeX holds in a small face.
_LATEX_WIDTH = 90
# An underscore inside a word means nothing to Markdown.
_MARKUP = r"[\\`*\[\]<>|&~$#!@]|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.|:(?=//)"


@dataclass(frozen=True)
class _Format:
    """How each kind of block is written. `item` gets its mark, and `items` whether they are numbered."""

    heading: Callable[[str], str]
    paragraph: Callable[[str], str]
    item: Callable[[str, str], str]
    grid: Callable[[Grid], str]
    fixed: Callable[[list[str]], str]
    items: Callable[[list[str], bool], str] = lambda items, numbered: "\n".join(items)
    gap: str = "\n\n"

    def __call__(self, document: Document) -> str:
        return self.gap.join(filter(None, map(self._block, document))).lstrip("\n")

    def _block(self, block: Block) -> str:
        match block:
            case Heading(text):
                return self.heading(_line(text))
            case Paragraph(text):
                return self.paragraph(_line(text))
            case Items(items, numbered):
                lines = [
                    self.item(_line(text), f"{at}. " if numbered else "- ")
                    for at, text in enumerate(items, 1)
                ]
                return self.items(lines, numbered) if lines else ""
            case Grid():
                return self.grid(block)
            case Verbatim(text):
                return self.fixed([printable(line) for line in text.expandtabs(4).splitlines()])
        return self.fixed(aligned([[*map(_line, row)] for row in block.rows]))


def _line(text: str) -> str:
    return printable(" ".join(text.splitlines())).strip()


def _panels(grid: Grid, room: int) -> Iterator[list[tuple[str, ...]]]:
    """The grid's rows, header first, in as many pieces as it takes to fit."""
    first, *others = ([*map(_line, column)] for column in zip(grid.header, *grid.rows, strict=True))
    # Pieces can be read together only if the first column names each row.
    panel, room = [first], room if len(set(first)) == len(first) else sys.maxsize
    for column in others:
        if len(panel) > 1 and sum(max(map(width, each)) + 2 for each in (*panel, column)) > room:
            yield list(zip(*panel, strict=True))
            panel = [first]
        panel.append(column)
    yield list(zip(*panel, strict=True))


def _as_items(grid: Grid) -> Document:
    """For a grid that does not fit. Unlike its rows, items can run on to further lines."""
    pairs = (zip(grid.header, row, strict=True) for row in grid.rows)
    return [Items(["; ".join(f"{top}: {cell}".lstrip(": ") for top, cell in row) for row in pairs])]


def _wrapped(text: str, mark: str = "") -> str:
    return fill(text, WIDTH, initial_indent=mark, subsequent_indent=" " * len(mark), break_on_hyphens=False)


def _text_grid(grid: Grid, room: int = WIDTH) -> str:
    """Nothing, if it does not fit."""
    lines = [line for rows in _panels(grid, room) for line in aligned(rows, indent=2)]
    return "\n".join(lines) if max(map(width, lines)) <= room else ""


def _markdown(text: str) -> str:
    return re.sub(_MARKUP, r"\\\g<0>", text)


def _markdown_line(text: str, mark: str = "") -> str:
    """At the start of a line, these marks would begin a list or a rule."""
    return mark + re.sub(r"^(\d+(?=[.)])|(?=[-+=]))", r"\1\\", _markdown(text))


def _markdown_grid(grid: Grid) -> str:
    tables = ([top, ["---"] * len(top), *rows] for top, *rows in _panels(grid, WIDTH))
    return "\n\n".join("\n".join(f"| {' | '.join(map(_markdown, row))} |" for row in each) for each in tables)


def _fenced(lines: list[str]) -> str:
    fence = "`" * max([3, *(len(run) + 1 for line in lines for run in re.findall("`+", line))])
    return "\n".join([fence, *lines, fence])


def _latex(text: str) -> str:
    # The library takes long to import, and every verdict is laid out by this module.
    from synth.render.latex import latex_text

    return str(latex_text(text))


def _tabulars(grid: Grid) -> Iterator[str]:
    """A tabular cannot cross a page, so a long grid is several."""
    for rows in _panels(grid, _LATEX_WIDTH):
        top, *body = (" & ".join(map(_latex, row)) + r" \\" for row in rows)
        for start in range(0, len(body), 40):
            table = _environment("tabular", [top, r"\hline", *body[start : start + 40]], "l" * len(rows[0]))
            yield _environment("center", [r"\footnotesize", table])


def _environment(name: str, lines: Sequence[str], argument: str = "") -> str:
    return "\n".join([rf"\begin{{{name}}}" + (argument and f"{{{argument}}}"), *lines, rf"\end{{{name}}}"])


def _tagged(tag: str, *texts: str) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)


def _html_grid(grid: Grid) -> str:
    [[top, *rows]] = _panels(grid, sys.maxsize)
    body = "".join(f"<tr>{_tagged('td', *row)}</tr>" for row in rows)
    return f"<table><thead><tr>{_tagged('th', *top)}</tr></thead><tbody>{body}</tbody></table>"


# A blank line stands only before a heading, so that the page is short.
as_text: _Format = _Format(
    heading=lambda text: f"\n{_wrapped(text)}",
    paragraph=_wrapped,
    item=_wrapped,
    grid=lambda grid: _text_grid(grid) or as_text(_as_items(grid)),
    fixed=lambda lines: "\n".join(f"  {line}" for line in lines),
    gap="\n",
)
as_markdown = _Format(
    lambda text: f"## {_markdown(text)}", _markdown_line, _markdown_line, _markdown_grid, _fenced
)
# A body to paste into an article. It needs no package.
as_latex: _Format = _Format(
    heading=lambda text: rf"\subsection*{{{_latex(text)}}}",
    paragraph=_latex,
    item=lambda text, mark: rf"\item {_latex(text)}",
    items=lambda items, numbered: _environment("enumerate" if numbered else "itemize", items),
    grid=lambda grid: (
        "\n".join(_tabulars(grid)) if _text_grid(grid, _LATEX_WIDTH) else as_latex(_as_items(grid))
    ),
    fixed=lambda lines: _environment(
        "flushleft", [r"\footnotesize\ttfamily", *(rf"\mbox{{}}{_latex(line)}\par" for line in lines)]
    ),
)
as_html = _Format(
    heading=partial(_tagged, "h3"),
    paragraph=partial(_tagged, "p"),
    item=lambda text, mark: _tagged("li", text),
    items=lambda items, numbered: "<{0}>{1}</{0}>".format("ol" if numbered else "ul", "".join(items)),
    grid=_html_grid,
    fixed=lambda lines: _tagged("pre", "\n".join(lines)),
    gap="\n",
)
