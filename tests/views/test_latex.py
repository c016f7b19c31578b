"""LaTeX pages compile in a bare article, and show every value."""

import subprocess

import pytest
from pylatexenc.latexencode import get_builtin_uni2latex_dict
from support import ROOT

import synth
from synth.formats.document import Arithmetic, Grid, Heading, Items, Paragraph, Verbatim
from synth.render.document import as_latex


def suits(game):
    """Name the suit: ♠ ≠ ♥, and suit → name, or ''."""
    suit = game.adversary("suit", ("♠", "♥", "", "Ж", "🂡"))
    return game.decide("name", ("♠", "♥", "", "Ж", "🂡"), suit=suit) == suit


def compiled(folder, body):
    (folder / "page.tex").write_text(
        f"\\documentclass{{article}}\\begin{{document}}\n{body}\n\\end{{document}}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "page.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=300)
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Missing character" not in (folder / "page.log").read_text(errors="replace")
    return subprocess.check_output(["pdftotext", "page.pdf", "-"], cwd=folder, text=True)


def test_symbols_and_the_empty_string_are_escaped():
    page = synth.explain(suits, synth.solve(suits), format="latex").text
    assert page.isascii() and "''" not in page and 2 * r"\texttt{\textquotesingle}" in page
    assert all(word in page for word in (r"\spadesuit", r"\heartsuit", r"\neq", "U+0416", "U+1F0A1"))


@pytest.mark.latex
def test_the_pdf_shows_every_value(tmp_path):
    text = compiled(tmp_path, synth.explain(suits, synth.solve(suits), format="latex").text)
    assert "picks suit: (empty), ⟨U+0416⟩, '♠', '♡' or '⟨U+1F0A1⟩'." in text and "suit → name" in text


@pytest.mark.latex
def test_every_character_compiles(tmp_path):
    known = sorted({*range(0x250), *get_builtin_uni2latex_dict(), *map(ord, "♠♥♦♣中\ud800")})
    marks = "[1pt] *" + "".join(map(chr, range(32, 127)))
    page = [Heading(marks), Items([marks]), Grid(["[", "*"], [["[1pt]", "ą"], ["*", "&"]]), Verbatim(marks)]
    page += [Arithmetic([[marks]]), *(Paragraph(f"{chr(code)}x") for code in known)]
    assert "U+4E2D" in compiled(tmp_path, as_latex(page))


@pytest.mark.latex
def test_long_rows_and_commands_stay_on_the_page(tmp_path):
    long = " ".join(f"word{at}" for at in range(60))
    page = [Grid(["a", "b"], [["1", long]]), Verbatim(long)]
    assert compiled(tmp_path, as_latex(page)).count("word59") == 2


@pytest.mark.latex
@pytest.mark.parametrize("game", ["hard", "seven-cards", "coins"])
def test_stored_results_compile(tmp_path, game):
    assert game in compiled(tmp_path, synth.explain(game, ROOT / "results/games" / game, format="latex").text)
