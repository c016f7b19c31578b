"""The commands that start, decide and check one game."""

import inspect
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from synth.cli import options, shell
from synth.cli.options import Argument, Option
from synth.kernel.errors import InputError
from synth.render.layout import aligned

STARTERS = {".py": "rules.py.txt", ".toml": "spec.toml.txt"}


def _searching(name: str, wanted: str, description: str) -> Callable[..., int]:
    """A command that exits 0 on the `wanted` verdict, and 1 on the other."""

    def command(
        game: options.GameName,
        out: options.OutFolder = None,
        settings: options.Settings = None,
        given: options.Given = None,
        near: options.Near = None,
        ignore: options.Ignore = None,
        simple: options.Simple = False,
        time_limit: options.TimeLimit = None,
        solver: options.Solver = options.SolverChoice.AUTO,
        workers: options.Workers = None,
        seed: options.Seed = 0,
        work: options.Work = None,
        scheduler: options.Scheduler = None,
        as_json: options.Json = False,
    ) -> int:
        result = shell.call(name, {key: it for key, it in locals().items() if key not in ("name", "wanted")})
        from synth.prose.verdicts import next_steps, result_lines

        steps = next_steps(result, game, settings or (), given, near, ignore or ())
        if work and result.verdict == "unknown":
            steps = ["No result was written."]
        shell.tell(result, as_json, lambda: [*result_lines(result, bool(given)), *steps])
        return shell.verdict_code(result.verdict, wanted)

    if wanted != "strategy":
        signature = inspect.signature(command)
        kept = [each for each in signature.parameters.values() if each.name != "simple"]
        command.__signature__ = signature.replace(parameters=kept)  # type: ignore[attr-defined]
    command.__name__, command.__doc__ = name, description
    return command


solve = _searching(
    "solve",
    "strategy",
    "Find tables that always win, or prove that none exist.\n\n"
    "Exit 0: a strategy. 1: impossible. 3: unknown.",
)
prove = _searching(
    "prove",
    "impossible",
    "Prove that no strategy exists, or else find one.\n\nExit 0: impossible. 1: a strategy. 3: unknown.",
)


def check(
    game: options.GameName,
    path: Annotated[
        str,
        Argument(
            metavar="PATH",
            help="Any --out folder, other tables, a .py strategy, `published`, or an IBM answer.",
        ),
    ],
    settings: options.Settings = None,
    given: options.Given = None,
    near: Annotated[
        str | None,
        Option("--near", metavar="DIR", help="Confirm the distance from these tables, and that it is least."),
    ] = None,
    ignore: options.Ignore = None,
    as_json: options.Json = False,
) -> int:
    """Replay tables, or check a certificate, with no solver.

    Exit 0: valid. 1: invalid.
    """
    found = shell.call("check", locals(), shows_progress=False)
    from synth.prose.verdicts import check_lines

    shell.tell(found, as_json, lambda: check_lines(found, bool(given)))
    return 0 if found.valid else shell.NO


def list_(as_json: options.Json = False) -> None:
    """List the bundled games."""
    games = shell.call("list_games", {}, shows_progress=False)
    shell.tell({"games": games}, as_json, lambda: aligned(list(games.items())))


def init(
    file: Annotated[
        Path,
        Argument(metavar="FILE", help="A new file: NAME.py for any game, NAME.toml for a Mulligan deck."),
    ] = Path("game.py"),
    as_json: options.Json = False,
) -> None:
    """Write a commented starter game, to edit and solve."""
    if (starter := STARTERS.get(file.suffix.lower())) is None:
        raise InputError(f"{file} must end in .py, for a rules file, or .toml, for a Mulligan spec.")
    text = (Path(__file__).parent / "starters" / starter).read_bytes()
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as new:
            new.write(text)
    except OSError as error:
        problem = "it exists already. Choose another name" if file.exists() else error.strerror
        raise InputError(f"Cannot write {file}: {problem}.") from None
    command = shlex.join(["synth", "solve", str(file), "--out", f"out/{file.stem}"])
    shell.tell({"file": file}, as_json, lambda: [f"Wrote {file}.", f"Next: {command}"])
