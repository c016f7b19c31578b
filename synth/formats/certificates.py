"""The files of a certificate. No verdict rests on this, since what is read must still pass the kernel."""

import json
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any, Literal

from synth.formats.shapes import Shape, validate
from synth.formats.text import decode_text
from synth.kernel.certificate import Certificate
from synth.kernel.checker import CLAUSAL, LEAF_SUFFIX
from synth.kernel.errors import InputError, Rejected
from synth.kernel.game import Part
from synth.kernel.goal import Goal, rows_digest

CERTIFICATE, FORMAT = "certificate.json", 1
PROOF_FILES = ("proof.lrat", "proof.txt")


# `validate` copies each default.
# ruff: noqa: RUF012
class _Claim(Shape):
    """The checker itself looks inside the long lists."""

    format: Literal[1]
    kind: str
    part: str
    recipe: dict[str, str | int | list[str | int]]
    lowering: dict[str, str | int] | None = None
    symmetries: list[Any] = []
    tightening: list[list[Any]] = []
    given: str | None = None
    ignore: list[list[str]] = []
    within: int | None = None


def under(certificate: Certificate, goal: Goal, part: Part) -> Certificate:
    """The same proof, stating as much of the goal as bears on its part."""
    given = rows_digest(goal.given) if Goal(goal.given).binds(part.schemas) else None
    ignore = sorted(map(list, goal.ignore)) if goal.ignores(part.schemas) else []
    return replace(certificate, given=given, within=goal.within, ignore=ignore)


def certificate_files(certificate: Certificate, prefix: str = "") -> dict[str, bytes]:
    """All but its stored leaves."""
    claim = {"format": FORMAT} | {each.name: getattr(certificate, each.name) for each in fields(certificate)}
    del claim["proof"], claim["leaves"]
    lines = [f'  "{key}": {json.dumps(value)}' for key, value in claim.items() if value not in (None, [])]
    return {
        prefix + CERTIFICATE: ("{\n" + ",\n".join(lines) + "\n}\n").encode(),
        prefix + PROOF_FILES[certificate.kind != CLAUSAL]: certificate.proof.encode(),
    }


def read_certificate(files: Mapping[str, bytes], prefix: str = "", as_written: bool = False) -> Certificate:
    """Unless it is `as_written`, an editor may have saved it again. What is malformed is Rejected."""

    def text(name: str) -> str:
        # No grammar admits the replacement character.
        return files[name].decode(errors="replace") if as_written else decode_text(files[name], name)

    source = prefix + CERTIFICATE
    try:
        claim = vars(
            validate(_Claim, json.loads(text(source)), f"{source} is no certificate that this release reads")
        )
        if (proof := prefix + PROOF_FILES[claim["kind"] != CLAUSAL]) not in files:
            raise Rejected(f"{source} has no {proof} beside it.")
        del claim["format"]
        leaves = files if any(name.endswith(LEAF_SUFFIX) for name in files) else {}
        return Certificate(proof=text(proof), leaves=leaves, **claim)
    except InputError as error:
        raise Rejected(str(error)) from None
    except (ValueError, RecursionError) as error:
        raise Rejected(f"{source} is no certificate that this release reads. {error}.") from None
