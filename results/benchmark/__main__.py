"""Times synth beside its peers, and writes figures.json and README.md after every case."""

import argparse
import os
import re
import sys
from pathlib import Path

from results.benchmark import page
from results.benchmark.cases import EVERYTHING, PEERS, Command, Contest
from results.benchmark.figures import Figures
from results.benchmark.running import Failure, Runner, require_agreement

CORES = 2
FIGURES = "figures.json"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m results.benchmark", description=__doc__)
    parser.add_argument("--only", metavar="PATTERN", default="", help="a regular expression for case names")
    parser.add_argument("--synth-only", action="store_true", help="run no peer; keep their stored figures")
    parser.add_argument("--timeout-scale", metavar="X", type=float, default=1, help="scales peers' timeouts")
    parser.add_argument(
        "--out", metavar="DIR", type=Path, default=Path(__file__).parent, help="where to write"
    )
    options = parser.parse_args()
    try:
        chosen = [case for case in EVERYTHING if re.search(options.only, case.name)]
    except re.error as error:
        parser.error(f"--only is no regular expression: {error}.")
    if not chosen:
        parser.error("--only matches none of these:\n" + "\n".join(case.name for case in EVERYTHING))
    if not 0 < options.timeout_scale <= 1000:
        parser.error("--timeout-scale must be above 0, and at most 1000.")
    try:
        figures = _stored(options.out)
    except (OSError, ValueError) as error:
        parser.error(f"cannot read {options.out / FIGURES}. Mend or remove it.\n{error}")

    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    runner = Runner(figures.begin(), () if options.synth_only else PEERS, options.timeout_scale)
    runner.warm_up()
    for number, case in enumerate(chosen, 1):
        timings = {**figures.cases.get(case.name, {}), **runner.time(case)}
        require_agreement(case.name, timings)
        figures.cases[case.name] = timings
        _store(figures, options.out)
        print(f"{number}/{len(chosen)} {_summary(figures, case)}", file=sys.stderr)
    print(page.targets(figures))


def _stored(folder: Path) -> Figures:
    path = folder / FIGURES
    return Figures.model_validate_json(path.read_bytes()) if path.exists() else Figures()


def _store(figures: Figures, folder: Path) -> None:
    figures.keep([case.name for case in EVERYTHING])
    folder.mkdir(parents=True, exist_ok=True)
    texts = {
        FIGURES: figures.model_dump_json(indent=1, exclude_none=True) + "\n",
        "README.md": page.page(figures),
    }
    for name, text in texts.items():
        draft = folder / f"{name}.part"
        draft.write_text(text, encoding="utf-8")
        draft.replace(folder / name)


def _summary(figures: Figures, case: Contest | Command) -> str:
    if isinstance(case, Contest):
        return " | ".join(page.contest_row(figures, case.name))
    return f"`{case.name}` | {page.ours(figures.cases[case.name]['synth'])}"


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(f"The benchmark FAILED. {failure}")
    except KeyboardInterrupt:
        sys.exit(130)
