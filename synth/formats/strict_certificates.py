"""The files of a certificate, and reading them with nothing forgiven.

No verdict rests on this: whatever is read must still pass the kernel's check.
"""

import json
from collections.abc import Mapping
from types import NoneType
from typing import Any

from synth.kernel.certificate import Certificate
from synth.kernel.checker import CLAUSAL
from synth.kernel.errors import Rejected

CERTIFICATE, FORMAT = "certificate.json", 1
PROOF_FILES = ("proof.lrat", "proof.txt")

# A tuple offers shapes to choose from. A list or a dict holds the shape of its values.
_RECIPE = {str: (str, int, [(str, int)])}
_REQUIRED = {"format": int, "kind": str, "part": str, "recipe": _RECIPE}
_SHAPES = _REQUIRED | {
    "lowering": (_RECIPE, NoneType),
    "symmetries": [[[int]]],
    "tightening": [[int]],
    "given": (str, NoneType),
    "ignore": [[str]],
    "within": (int, NoneType),
}


def proof_file(kind: str) -> str:
    return PROOF_FILES[kind != CLAUSAL]


def read_certificate(files: Mapping[str, bytes], prefix: str = "") -> Certificate:
    """Reads strict UTF-8. Whatever is malformed is Rejected: it is no proof."""
    source = prefix + CERTIFICATE
    try:
        claim = json.loads(files[source].decode())
        if type(claim) is not dict:
            raise ValueError("It should hold an object")
        if claim.get("format") != FORMAT:
            raise ValueError(f"format: this should be {FORMAT}")
        for key in _REQUIRED | claim:
            if key not in _SHAPES or not _fits(claim.get(key), _SHAPES[key]):
                raise ValueError(f"{key!r:.40} is missing, unknown or of the wrong type")
    except (ValueError, RecursionError) as error:
        raise Rejected(f"{source} is no certificate that this release reads. {error}.") from None
    del claim["format"]
    if (proof := prefix + proof_file(claim["kind"])) not in files:
        raise Rejected(f"{source} has no {proof} beside it.")
    # No grammar admits the replacement character.
    return Certificate(proof=files[proof].decode(errors="replace"), **claim)


def _fits(value: Any, shape: Any) -> bool:
    if type(shape) is tuple:
        return any(_fits(value, each) for each in shape)
    if type(shape) is list:
        return type(value) is list and all(_fits(each, shape[0]) for each in value)
    if type(shape) is dict:
        return type(value) is dict and all(_fits(each, shape[str]) for each in value.values())
    return type(value) is shape
