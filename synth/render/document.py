"""A document as text, Markdown, LaTeX or HTML. Users' text stays text in each."""

import re
import sys
import textwrap
from collections.abc import Iterator, Sequence
from html import escape

from synth.formats.document import Arithmetic, Block, Document, Grid, Heading, Items, Paragraph, Verbatim
from synth.render.layout import aligned, printable, width

WIDTH = 100
# What a page of LaTeX holds in a small face.
_LATEX_WIDTH = 90
# An underscore inside a word means nothing to Markdown.
_MARKUP = r"[\\`*\[\]<>|&~$#!@]|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.|:(?=//)"


def as_text(document: Document) -> str:
    """A blank line stands only before a heading, so that the page is short."""
    return "\n".join(line for block in document for line in _text(block)).lstrip("\n")


def as_markdown(document: Document) -> str:
    return "\n\n".join("\n".join(_markdown(block)) for block in document)


def as_latex(document: Document) -> str:
    """A body to paste into an article. It needs no package."""
    return "\n\n".join("\n".join(_latex(block)) for block in document)


def as_html(document: Document) -> str:
    return "\n".join(map(_html, document))


def _text(block: Block) -> list[str]:
    match block:
        case Heading(text):
            return ["", *_wrapped(text)]
        case Paragraph(text):
            return _wrapped(text)
        case Items(items, numbered):
            marks = (f"{at}. " if numbered else "- " for at in range(1, len(items) + 1))
            return [line for mark, item in zip(marks, items, strict=True) for line in _wrapped(item, mark)]
        case Grid():
            lines = [line for rows in _panels(block, WIDTH) for line in aligned(rows, indent=2)]
            return lines if _fits(block, WIDTH) else _text(_as_items(block))
    return ["  " + line for line in _fixed(block)]


def _markdown(block: Block) -> list[str]:
    match block:
        case Heading(text):
            return [f"## {_markdown_text(_line(text))}"]
        case Paragraph(text):
            return [_markdown_line(text)]
        case Items(items, numbered):
            return [
                f"{f'{at}.' if numbered else '-'} {_markdown_line(item)}" for at, item in enumerate(items, 1)
            ]
        case Grid():
            tables = ([top, ["---"] * len(top), *rows] for top, *rows in _panels(block, WIDTH))
            return [line for table in tables for line in ("", *map(_markdown_row, table))][1:]
    lines = _fixed(block)
    fence = "`" * max([3, *(len(run) + 1 for line in lines for run in re.findall("`+", line))])
    return [fence, *lines, fence]


def _latex(block: Block) -> list[str]:
    match block:
        case Heading(text):
            return [rf"\subsection*{{{_latex_text(_line(text))}}}"]
        case Paragraph(text):
            return [_latex_text(_line(text))]
        case Items(items, numbered):
            lines = [rf"\item {_latex_text(_line(item))}" for item in items]
            return _environment("enumerate" if numbered else "itemize", lines) if items else []
        case Grid():
            if not _fits(block, _LATEX_WIDTH):
                return _latex(_as_items(block))
            return [line for rows in _panels(block, _LATEX_WIDTH) for line in _tabulars(rows)]
    lines = [rf"\mbox{{}}{_latex_text(line)}\par" for line in _fixed(block)]
    return _environment("flushleft", [r"\footnotesize\ttfamily", *lines])


def _tabulars(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """A tabular cannot cross a page, so a long grid is several."""
    header, *body = (" & ".join(map(_latex_text, row)) + r" \\" for row in rows)
    for start in range(0, len(body), 40):
        table = _environment("tabular", [header, r"\hline", *body[start : start + 40]], "l" * len(rows[0]))
        yield from _environment("center", [r"\footnotesize", *table])


def _environment(name: str, lines: Sequence[str], argument: str = "") -> list[str]:
    return [rf"\begin{{{name}}}" + (argument and f"{{{argument}}}"), *lines, rf"\end{{{name}}}"]


def _html(block: Block) -> str:
    def tagged(tag: str, *texts: str) -> str:
        return "".join(f"<{tag}>{escape(_line(text))}</{tag}>" for text in texts)

    match block:
        case Heading(text):
            return tagged("h3", text)
        case Paragraph(text):
            return tagged("p", text)
        case Items(items, numbered):
            return "<{0}>{1}</{0}>".format("ol" if numbered else "ul", tagged("li", *items))
        case Grid(header, rows):
            body = "".join(f"<tr>{tagged('td', *row)}</tr>" for row in rows)
            return f"<table><thead><tr>{tagged('th', *header)}</tr></thead><tbody>{body}</tbody></table>"
    return "<pre>{}</pre>".format(escape("\n".join(_fixed(block))))


def _line(text: str) -> str:
    return printable(" ".join(text.splitlines())).strip()


def _markdown_text(text: str) -> str:
    return re.sub(_MARKUP, r"\\\g<0>", text)


def _markdown_row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(_markdown_text, cells))} |"


def _markdown_line(text: str) -> str:
    """At the start of a line, these marks would begin a list or a rule."""
    return re.sub(r"^(\d+(?=[.)])|(?=[-+=]))", r"\1\\", _markdown_text(_line(text)))


def _latex_text(text: str) -> str:
    # The library takes long to import, and every verdict is laid out by this module.
    from synth.render.latex import latex_text

    return str(latex_text(text))


def _wrapped(text: str, mark: str = "") -> list[str]:
    return textwrap.wrap(
        _line(text), WIDTH, initial_indent=mark, subsequent_indent=" " * len(mark), break_on_hyphens=False
    )


def _fixed(block: Arithmetic | Verbatim) -> list[str]:
    if isinstance(block, Verbatim):
        return [printable(line) for line in block.text.expandtabs(4).splitlines()]
    columns = [list(map(_line, column)) for column in zip(*block.rows, strict=True)]
    for column in columns[: block.figures]:
        widest = max(map(width, column))
        column[:] = [cell.rjust(widest) for cell in column]
    return aligned(list(zip(*columns, strict=True)))


def _fits(grid: Grid, room: int) -> bool:
    return all(width(line) <= room for rows in _panels(grid, room) for line in aligned(rows, indent=2))


def _as_items(grid: Grid) -> Items:
    """Unlike a grid's rows, items can run on to further lines."""
    pairs = (zip(grid.header, row, strict=True) for row in grid.rows)
    return Items(["; ".join(f"{top}: {cell}".lstrip(": ") for top, cell in row) for row in pairs])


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
