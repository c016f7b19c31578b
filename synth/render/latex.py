"""Text as LaTeX that pdflatex sets with no package, every character of it."""

import re

from pylatexenc.latexencode import (
    RULE_DICT,
    RULE_REGEX,
    UnicodeToLatexConversionRule,
    UnicodeToLatexEncoder,
    get_builtin_uni2latex_dict,
)

# The library's macros for other characters need packages, so those are shown by their code points.
_PLAIN = re.compile("[ -¬®-ňŊ-žΆ-ΏΑ-ω–—‘-„†-•…‰′″‹›⁰-₎€™←-↙↦⇐-⇕∀∂∃∆-∉∏∑−∘√∞∧-∫≈≠≡≤≥⊂⊃⊆⊇⊕⊗⊥⋅⌈-⌋△○⟨⟩]")
# LaTeX's default font lacks these.
_IN_T1 = "«»ÐÞðþĄąĐđĘęĮįŊŋŲų‚„‹›"
_SYMBOLS = {"♠": "spadesuit", "♥": "heartsuit", "♦": "diamondsuit", "♣": "clubsuit", "→": "rightarrow"}
_MARKS = {
    # Quotes stay straight and apart, so that the empty string is not taken for one quotation mark.
    r"(?<!\w)'|'(?!\w)": r"\\texttt{\\textquotesingle}",
    '"': r"\\texttt{\\char34}",
    "`": r"\\textasciigrave{}",
    r"\|": r"\\textbar{}",
    # These would be read as an argument of the command before, or joined to the next character.
    r"[\[\]*]": r"{\g<0>}",
    r"([-,])(?=\1)": r"\1{}",
    "(?<= ) ": r"\\ ",
}


def _macros() -> dict[int, str]:
    known = get_builtin_uni2latex_dict()
    macros = {code: macro for code, macro in known.items() if _PLAIN.match(chr(code))}
    macros |= {ord(mark): rf"{{\fontencoding{{T1}}\selectfont{known[ord(mark)]}}}" for mark in _IN_T1}
    return macros | {ord(mark): rf"\ensuremath{{\{name}}}" for mark, name in _SYMBOLS.items()}


latex_text = UnicodeToLatexEncoder(
    conversion_rules=[
        UnicodeToLatexConversionRule(RULE_REGEX, [(re.compile(mark), to) for mark, to in _MARKS.items()]),
        UnicodeToLatexConversionRule(RULE_DICT, _macros()),
    ],
    unknown_char_policy="unihex",
    unknown_char_warning=False,
).unicode_to_latex
