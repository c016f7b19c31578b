"""`synth check` on what an analysis stored. No solver is imported.

The answer is built again from the evidence alone, as the command built it. Then result.json, and each table
that only shows the answer, must agree with it.
"""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from synth.analyses.evidence import EVIDENCE, FORMAT, Stored, agrees, table_rows
from synth.analyses.records import PLACES, Answer, OddsAnswer
from synth.families.loader import GameSource, load_game
from synth.formats.bundled import locate
from synth.formats.folders import RECORD, record_in
from synth.formats.privacy import without_paths
from synth.formats.records import Verdict
from synth.formats.text import all_digits, read_bytes, read_text, read_toml
from synth.kernel.errors import Rejected, TooLarge
from synth.kernel.game import Game
from synth.prose import analyses as prose
from synth.prose.hints import mismatch_hint
from synth.strategies.checking import Check, check_folder

# Each kind of analysis: what it is about, and the module whose `confirm` builds its answer again.
KINDS = {
    "odds": ("a team's odds", "odds.answer"),
    "payoffs": ("a game with payoffs", "payoffs"),
    "matrix": ("a payoff matrix", "matrices.answer"),
    "deduction": ("Group Theory", "group_theory.answer"),
    "capacity": ("Mysterium's capacity", "capacity.answer"),
}
# These keys of a record hold no figure of the answer.
_NO_CLAIMS = ("format", "files", "game", "parameters", "notes")


def check_analysis(
    source: GameSource, settings: Mapping[str, Any] | None, folder: object, unmerged: bool = False
) -> Check | None:
    """None if `folder` is neither an analysis's folder nor the evidence.json in one."""
    if not isinstance(folder, str | Path):
        return None
    alone = Path(folder).name == EVIDENCE and Path(folder).is_file()
    path = Path(folder) if alone else Path(folder, EVIDENCE)
    if not path.is_file():
        # A capacity has no evidence: it is simply counted again.
        record = record_in(path.parent)
        return _judge("capacity", source, path, {"kind": "capacity"}) if "models" in record else None
    kind, subject = _subject(source, settings or {}, unmerged)
    content = _content(path)
    if kind != "odds" or alone or content.get("kind", kind) != kind:
        return _judge(kind, subject, path, content)
    # A team's tables are asked what any tables are asked: whether they always win.
    if as_strategy := check_folder(subject, folder):
        return as_strategy if (odds := _judge(kind, subject, path, content)) else odds
    with suppress(TooLarge):
        hint = prose.odds_hint(_judge(kind, subject, path, content), path)
        return replace(as_strategy, hint=" ".join(filter(None, [as_strategy.hint, hint])))
    return as_strategy


def _subject(source: GameSource, settings: Mapping[str, Any], unmerged: bool) -> tuple[str, Any]:
    """Which analysis applies, and the matrix's path, the player's knowledge or the game."""
    from synth.analyses.payoffs import has_payoffs

    place = locate(source) if isinstance(source, str | Path) else source
    suffix = place.suffix.lower() if isinstance(place, Path) else ""
    if suffix == ".csv":
        return "matrix", place
    document = read_toml(place) if isinstance(place, Path) and suffix == ".toml" else place
    if isinstance(document, Mapping) and document.get("game", "group-theory") == "group-theory":
        from synth.analyses.group_theory.spec import read_knowledge

        return "deduction", read_knowledge(place if isinstance(place, Path) else document, settings)
    game = load_game(source, settings, unmerged)
    return "payoffs" if has_payoffs(game.parts[0].start) else "odds", game


def _content(path: Path) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(content := json.loads(read_text(path)), dict) and content.get("format") == FORMAT:
            return content
    return {}


@all_digits()
def _judge(kind: str, subject: object, path: Path, content: Mapping[str, Any]) -> Check:
    (about, module), stored = KINDS[kind], Stored(path.parent, content, record_in(path.parent))
    try:
        if not content:
            raise Rejected(f"{path} is not evidence of format {FORMAT}, which this release reads.")
        if content.get("kind") != kind:
            raise Rejected(f"{path} is not about {about}.")
        answer: Answer = resolve_name(f"synth.analyses.{module}:confirm")(subject, stored)
        # Machines may round a capacity's last place differently, and a spreadsheet keeps 15 digits.
        unchecked = _compare(answer, stored, 1.5 * 10**-PLACES if kind == "capacity" else 1e-14)
    except Rejected as rejected:
        hint = mismatch_hint(subject, stored.record) if isinstance(subject, Game) and kind == "odds" else None
        return Check(valid=False, verdict=Verdict.UNKNOWN, reason=str(rejected), hint=hint)
    verdict = answer.verdict if isinstance(answer, OddsAnswer) else Verdict.UNKNOWN
    reason = prose.confirmed(kind, answer, unchecked)
    return Check(valid=True, verdict=verdict, reason=reason, merged=getattr(answer, "merged", False))


def _compare(answer: Answer, stored: Stored, slack: float) -> list[str]:
    """The keys of the record that no evidence speaks of. Raises Rejected if anything stored is false."""
    shown = {each.name: getattr(answer, each.name) for each in fields(answer) if each.repr}
    shown = json.loads(json.dumps(shown, default=lambda it: vars(it) if is_dataclass(it) else str(it)))
    claims = {key: value for key, value in stored.record.items() if key not in _NO_CLAIMS}
    stated, true = stored.record.get("parameters"), shown.get("parameters")
    if "parameters" in stored.record and _steady(without_paths(stated)) != _steady(without_paths(true)):
        raise Rejected(f"{RECORD} gives parameters as {stated!r:.80}, but those checked are {true!r:.80}.")
    if claims.get("best") == "solver":
        shown.pop("best", None)
    public = without_paths(shown)
    for key, claim in claims.items():
        if shown.get(key) is not None and not any(agrees(claim, it[key], slack) for it in (shown, public)):
            evidence = f"the evidence shows {shown[key]!r:.80}"
            raise Rejected(f"{RECORD} gives {key} as {claim!r:.80}, but {evidence}.")
    for name, table in answer.files.items():
        if not name.endswith(".csv") or not (path := stored.folder / name).is_file():
            continue
        if not agrees(table_rows(read_bytes(path), name), table_rows(table, name), slack):
            raise Rejected(f"{name} does not list what the evidence shows.")
    return [key for key in claims if shown.get(key) is None]


def _steady(parameters: object) -> str:
    """As text, without what differs from run to run in a repr: an address, and the order of a set."""
    text = re.sub(r" at 0x\w+", "", json.dumps(parameters, sort_keys=True))
    return re.sub(r'(?<=\{)[^{}"]+(?=\})', lambda found: str(sorted(found[0].split(", "))), text)
