"""Writing certificates, and opening those that an editor or a mailer has saved again."""

import json
from collections.abc import Mapping
from dataclasses import fields, replace

from synth.formats import strict_certificates as stored
from synth.formats.strict_certificates import CERTIFICATE, FORMAT, PROOF_FILES, proof_file
from synth.formats.text import decode_text
from synth.kernel.certificate import Certificate
from synth.kernel.checker import LEAF_SUFFIX
from synth.kernel.errors import InputError, Rejected

__all__ = ["CERTIFICATE", "PROOF_FILES", "certificate_files", "read_certificate"]


def certificate_files(certificate: Certificate, prefix: str = "") -> dict[str, bytes]:
    """All but its stored leaves."""
    claim = {"format": FORMAT} | {each.name: getattr(certificate, each.name) for each in fields(certificate)}
    del claim["proof"], claim["leaves"]
    lines = [f'  "{key}": {json.dumps(value)}' for key, value in claim.items() if value not in (None, [])]
    return {
        prefix + CERTIFICATE: ("{\n" + ",\n".join(lines) + "\n}\n").encode(),
        prefix + proof_file(certificate.kind): certificate.proof.encode(),
    }


def read_certificate(files: Mapping[str, bytes], prefix: str = "") -> Certificate:
    names = [name for each in (CERTIFICATE, *PROOF_FILES) if (name := prefix + each) in files]
    try:
        canonical = {name: decode_text(files[name], name).encode() for name in names}
    except InputError as error:
        raise Rejected(str(error)) from None
    leaves = files if any(name.endswith(LEAF_SUFFIX) for name in files) else {}
    return replace(stored.read_certificate(canonical, prefix), leaves=leaves)
