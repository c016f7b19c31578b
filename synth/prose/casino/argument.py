"""Why the casino is lost: how many of Bob's sequences a history can survive, and the claims built on that."""

from synth.formats.document import Block, Document, Grid, Paragraph
from synth.kernel.certificate import Certificate
from synth.kernel.errors import counted
from synth.kernel.games.casino.bounds import KIND, check_bounds, reach
from synth.kernel.games.casino.part import Casino

MAX_TABLE_ROUNDS, MAX_CLAIMS = 20, 30


def argument(part: Casino, certificate: Certificate) -> Document | None:
    if certificate.kind != KIND:
        return None
    rounds, mulligans = part.rounds, min(part.mulligans, part.rounds)
    blocks: list[Block] = [
        Paragraph(
            "A history is all that the Slave has seen so far, and it fixes his next play. Let c(r, j) bound "
            "how many of Bob's sequences one history survives, with r rounds to go and j Mulligans left: "
            "c(0, j) = 1 and c(r, −1) = 0. Each round makes two histories of one, by the Master's play. "
            "In the half of the sequences in which the Slave is right, one keeps its Mulligans and the other "
            "loses one. In the other half both lose one. So, with h sequences in each half,"
        ),
        Paragraph("c(r + 1, j) = min(h, c(r, j) + c(r, j − 1)) + min(h, 2 × c(r, j − 1)), where h = 2^r."),
    ]
    if rounds <= MAX_TABLE_ROUNDS:
        rows = [
            [f"j = {level}", *(f"{reach(left, level):,}" for left in range(rounds + 1))]
            for level in range(mulligans + 1)
        ]
        blocks.append(Grid(["r", *map(str, range(rounds + 1))], rows))
    most = reach(rounds, mulligans)
    if most < 1 << rounds:
        end = f"c({rounds}, {mulligans}) = {most:,} of Bob's {1 << rounds:,} sequences"
        return [*blocks, Paragraph(f"The team starts with one history, so it survives at most {end}.")]
    claims = [list(map(int, line.split())) for line in certificate.proof.splitlines() if line.strip()]
    blocks.append(
        Paragraph(
            f"That alone does not settle this game. The proof goes on with {counted(len(claims), 'claim')}, "
            "each found by trying every way in which its histories can split between the colours. Each "
            "colour then loses what an earlier claim says, or else all its sequences, less c for each "
            "further history. That is work for a computer, and `synth check` repeats it."
        )
    )
    rows = [
        [
            str(left),
            ", ".join(f"{count} with {level - at}" for at, count in enumerate(counts) if count),
            f"{missed:,}",
        ]
        for left, missed, level, *counts in claims
    ]
    if len(rows) <= MAX_CLAIMS:
        blocks.append(Grid(["Rounds to go", "Histories, by Mulligans", "Sequences lost, at least"], rows))
    missed = check_bounds(certificate.proof, rounds, mulligans)
    return [
        *blocks,
        Paragraph(f"So the team loses to at least {missed:,} of Bob's {1 << rounds:,} sequences."),
    ]
