"""Arguments that mean the same in every command."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

Game = Annotated[
    str, Argument(metavar="GAME", help="A bundled game (see `synth list`), a .toml spec or a .py rules file.")
]
Tables = Annotated[str, Argument(metavar="DIR", help="A folder of tables, a .py strategy, or `published`.")]
Evidence = Annotated[
    str, Argument(metavar="PATH", help="Any --out folder, other tables, a .py strategy, or `published`.")
]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Override a parameter. May be repeated.")
]
Out = Annotated[Path | None, Option(metavar="DIR", help="Write the result to this folder.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
TimeLimit = Annotated[float | None, Option(metavar="SECONDS", help="Give up after this long.")]
Solver = Annotated[Literal["auto", "sat", "cp"], Option(help="CaDiCaL (sat), CP-SAT (cp), or any (auto).")]
Workers = Annotated[int | None, Option(metavar="N", help="Cores to use. Default: all.")]
Seed = Annotated[int, Option(metavar="N", help="Seed for the solvers.")]
Work = Annotated[
    Path | None, Option(metavar="DIR", help="Keep a long search's finished cases here, and resume from them.")
]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Spread the work over a Dask cluster.")]
Given = Annotated[str | None, Option(metavar="DIR", help="Rows that bind wherever their situation arises.")]
Near = Annotated[str | None, Option(metavar="DIR", help="Tables (or `published`) to depart from least.")]
Ignore = Annotated[
    list[str] | None,
    Option(metavar="TABLE.COLUMN", help="That table may not depend on that column. May be repeated."),
]
