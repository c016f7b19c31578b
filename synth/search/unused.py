"""Which of the given rows turned out not to matter."""

from synth.kernel.tables import Strategy


def unused_rows(used: Strategy, rows: Strategy) -> list[str]:
    """Where the rows stand that no arising situation calls on."""
    unused = []
    for name, table in rows.items():
        called = set(map(table.row_for, used[name].rows)) if name in used else set()
        unused += [table.place(row) for row in table.rows if row not in called]
    return unused
