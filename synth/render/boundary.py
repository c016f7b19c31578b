"""A sweep as a table, and as a picture of where strategies end."""

from collections.abc import Iterator
from dataclasses import replace
from html import escape
from typing import NamedTuple

from synth.formats.privacy import without_paths
from synth.formats.studies import PICTURE, TABLE
from synth.formats.text import csv_bytes
from synth.kernel.cells import encode
from synth.render import layout
from synth.studies.axes import is_sizes, label, varying
from synth.studies.findings import SweepResult

# Each verdict's mark, fill and ink. The marks keep the picture readable without colour.
STYLES = {
    "strategy": ("#", "#1769aa", "#ffffff"),
    "impossible": (".", "#e4e2dd", "#6b6862"),
    "unknown": ("?", "#f5c242", "#222222"),
    "error": ("!", "#b3261e", "#ffffff"),
}
_SVG_MARKS = {"#": "✓", ".": "×"}
SIDE, LETTER, MARGIN, PAGE = 24, 7.4, 24, 960


class Panel(NamedTuple):
    """One grid. `verdicts` has no entry where the family has no cell."""

    title: str
    rows: list[str]
    columns: list[str]
    verdicts: dict[tuple[str, str], str]


def panels(sweep: SweepResult) -> Iterator[Panel]:
    """The last two parameters make a grid, and the rest tell grids apart. Lists of sizes make one alone."""
    keys = varying(sweep.axes)
    sized = [key for key in keys if all(map(is_sizes, sweep.axes[key]))][-1:]
    inner = sized or keys[-2:]
    found: dict[str, dict[tuple[str, str], str]] = {}
    for cell in sweep.cells:
        value = cell.parameters[inner[-1]]
        if sized:
            row, column = "".join(f"{size}+" for size in value[:-1]), str(value[-1])
            axes = f"{inner[0]}: {len(value)} sizes, the last across" if row else f"{inner[0]} across"
        else:
            row, column = label(cell.parameters[inner[0]]) if inner[1:] else "", label(value)
            axes = f"{encode(inner[0])} down, " * len(inner[1:]) + f"{encode(inner[-1])} across"
        outer = [f"{encode(key)}={label(cell.parameters[key])}" for key in keys if key not in inner]
        found.setdefault("; ".join([*outer, axes]), {})[row, column] = cell.verdict
    for title, verdicts in found.items():
        rows, columns = (list(dict.fromkeys(side)) for side in zip(*verdicts, strict=True))
        yield Panel(title, rows, sorted(columns, key=int) if sized else columns, verdicts)


def table_csv(sweep: SweepResult) -> bytes:
    rows = [[*map(encode, sweep.axes), "verdict", "folder", "reason"]]
    for cell in sweep.cells:
        folder = cell.folder.relative_to(sweep.out).as_posix() if cell.folder and sweep.out else ""
        rows.append([*map(label, cell.parameters.values()), cell.verdict, folder, encode(cell.reason)])
    return csv_bytes(rows)


def sweep_lines(sweep: SweepResult) -> list[str]:
    keys = varying(sweep.axes)
    rows = [[*keys, "verdict", "reason"]]
    for cell in sweep.cells:
        reason = " ".join(cell.reason.split())
        rows.append([*(label(cell.parameters[key]) for key in keys), cell.verdict, reason])
    lines = [*layout.aligned(rows), ""]
    for panel in panels(sweep):
        rows = [["", *panel.columns]]
        for row in panel.rows:
            verdicts = (panel.verdicts.get((row, column)) for column in panel.columns)
            rows.append([row, *(STYLES[verdict][0] if verdict else "" for verdict in verdicts)])
        lines += [panel.title, *layout.aligned(rows, indent=2, right_from=0), ""]
    return [*lines, "   ".join(f"{STYLES[verdict][0]} {words}" for verdict, words in _legend(sweep))]


def sweep_views(sweep: SweepResult) -> dict[str, bytes]:
    return {TABLE: without_paths(table_csv(sweep).decode()).encode(), PICTURE: picture_svg(sweep)}


def picture_svg(sweep: SweepResult) -> bytes:
    parameters = without_paths([dict(cell.parameters) for cell in sweep.cells])
    cells = tuple(replace(cell, parameters=it) for cell, it in zip(sweep.cells, parameters, strict=True))
    sweep, keys = replace(sweep, cells=cells), varying(sweep.axes)
    fixed = [f"{encode(key)}={label(values[0])}" for key, values in sweep.axes.items() if key not in keys]
    fixed += [f"ignoring {encode(name)}" for name in sweep.ignore]
    title = without_paths(", ".join([f"Sweep of {encode(sweep.name)}", *fixed]))
    shapes = [_text(MARGIN, 30, title, 'font-size="16" font-weight="bold"')]
    x: float = MARGIN
    for verdict, words in _legend(sweep):
        shapes += [_square(x, 46, SIDE, verdict), _text(x + SIDE + 6, 46 + SIDE / 2, words)]
        x += SIDE + _width(words) + MARGIN
    width = max(x, 4 / 3 * _width(title) + 2 * MARGIN)
    x, top, bottom = MARGIN, 100, 100
    for panel in panels(sweep):
        drawn, across = _draw(panel)
        if x > MARGIN and x + across > PAGE:
            x, top = MARGIN, bottom
        shapes += [f'<g transform="translate({x:g} {top})">', *drawn, "</g>"]
        x += across + 1.5 * MARGIN
        width, bottom = max(width, x), max(bottom, top + SIDE * (len(panel.rows) + 3))
    size = f'width="{width:.0f}" height="{bottom}" viewBox="0 0 {width:.0f} {bottom}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="monospace" font-size="12">'
    paper = f'<title>{escape(title)}</title><rect width="100%" height="100%" fill="#ffffff"/>'
    return "\n".join([head, paper, *shapes, "</svg>\n"]).encode()


def _draw(panel: Panel) -> tuple[list[str], float]:
    """The panel's shapes, and its width."""
    left, top = max(map(_width, panel.rows)) + 6.0, 1.5 * SIDE
    step = max(SIDE, max(map(_width, panel.columns)) + 8)
    xs = {column: left + at * step for at, column in enumerate(panel.columns)}
    ys = {row: top + at * SIDE for at, row in enumerate(panel.rows)}
    shapes = [_text(0, 0, panel.title, 'font-weight="bold"')]
    shapes += [_text(x + step / 2, top - 10, column, 'text-anchor="middle"') for column, x in xs.items()]
    shapes += [_text(left - 6, y + SIDE / 2, row, 'text-anchor="end"') for row, y in ys.items()]
    placed = {(xs[column], ys[row]): verdict for (row, column), verdict in panel.verdicts.items()}
    shapes += [_square(x, y, step, verdict) for (x, y), verdict in placed.items()]
    # An unknown cell has no boundary.
    edges, boundary = [], {"strategy", "impossible"}
    for (x, y), verdict in placed.items():
        edges += [f"M{x + step:g} {y:g}v{SIDE}"] * ({verdict, placed.get((x + step, y))} == boundary)
        edges += [f"M{x:g} {y + SIDE:g}h{step:g}"] * ({verdict, placed.get((x, y + SIDE))} == boundary)
    path = f'<path d="{" ".join(edges)}" fill="none" stroke="#111" stroke-width="2" stroke-linecap="square"/>'
    return shapes + [path] * bool(edges), max(_width(panel.title), left + step * len(xs))


def _legend(sweep: SweepResult) -> list[tuple[str, str]]:
    return [(name, f"{name} ({count:,})") for name, count in sweep.counts.items() if count or name != "error"]


def _square(x: float, y: float, width: float, verdict: str) -> str:
    mark, fill, ink = STYLES[verdict]
    box = f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{SIDE}" fill="{fill}" stroke="#ffffff"/>'
    centred = f'text-anchor="middle" fill="{ink}"'
    return box + _text(x + width / 2, y + SIDE / 2, _SVG_MARKS.get(mark, mark), centred)


def _text(x: float, y: float, text: str, style: str = "") -> str:
    return f'<text x="{x:g}" y="{y + 4:g}" {style}>{escape(text)}</text>'


def _width(text: str) -> int:
    return round(LETTER * layout.width(text))
