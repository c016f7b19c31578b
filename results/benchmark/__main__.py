"""Times synth beside its peers, and writes figures.json and README.md after every case."""

import argparse
import os
import re
import signal
import sys
import time
from pathlib import Path

from results.benchmark import ablation, page
from results.benchmark.cases import COMPARED, EVERYTHING, PEERS
from results.benchmark.figures import Figures
from results.benchmark.running import Failure, Runner, require_agreement

CORES = 2
FIGURES = "figures.json"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m results.benchmark", description=__doc__)
    parser.add_argument("--only", metavar="PATTERN", default="", help="a regular expression for case names")
    parser.add_argument("--resume", action="store_true", help="time only the cases that have no figures")
    parser.add_argument("--against", metavar="DIR", type=Path, help="also time this checkout of synth")
    parser.add_argument("--synth-only", action="store_true", help="run no peer; keep their stored figures")
    parser.add_argument("--without", metavar="JOBS", help="leave these jobs out, and store nothing")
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
    if options.against and not (options.against / "synth" / "__main__.py").is_file():
        parser.error(f"--against {options.against} is no checkout of synth.")
    try:
        partial = options.only or options.resume or options.synth_only or options.without
        figures = _stored(options.out) if partial else Figures()
    except (OSError, ValueError) as error:
        parser.error(f"cannot read {options.out / FIGURES}. Mend or remove it.\n{error}")

    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    runner = Runner(
        figures.begin(options.against),
        () if options.synth_only or options.without else PEERS,
        options.timeout_scale,
    )
    if (
        options.without
        and not options.only
        and not (chosen := ablation.won_by(options.without, chosen, figures))
    ):
        parser.error(f"no stored case was won by {options.without}. Choose the cases with --only.")
    runner.warm_up(options.against)
    if options.without:
        for line in ablation.table(options.without, chosen, figures):
            print(line, flush=True)
        return
    chosen = [case for case in chosen if not (options.resume and case.name in figures.cases)]
    failures: list[str] = []
    start = time.monotonic()
    try:
        for number, case in enumerate(chosen, 1):
            other = options.against if options.only or case in COMPARED else None
            try:
                timings = figures.cases.get(case.name, {}) | runner.time(case, other)
                require_agreement(case, timings)
            except Failure as failure:
                failures.append(str(failure))
                print(f"FAILED: {failure}", file=sys.stderr)
                continue
            figures.cases[case.name] = timings
            _store(figures, options.out)
            row = " | ".join(filter(None, page.row(figures, case).values()))
            print(f"{number}/{len(chosen)} at {time.monotonic() - start:.0f} s: {row}", file=sys.stderr)
    finally:
        print(page.targets(figures))
    if failures:
        raise Failure("\n".join(failures))


def _stored(folder: Path) -> Figures:
    path = folder / FIGURES
    return Figures.model_validate_json(path.read_bytes()) if path.exists() else Figures()


def _store(figures: Figures, folder: Path) -> None:
    figures.keep([case.name for case in EVERYTHING])
    folder.mkdir(parents=True, exist_ok=True)
    texts = {
        # A line for each timing.
        FIGURES: re.sub(r"\n {4,}|\n {3}(?=})", "", figures.model_dump_json(indent=1, exclude_none=True))
        + "\n",
        "README.md": page.page(figures),
    }
    for name, text in texts.items():
        draft = folder / f"{name}.part"
        draft.write_text(text, encoding="utf-8")
        draft.replace(folder / name)


if __name__ == "__main__":
    # What is timed has a session of its own, and would outlive a plain kill.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        main()
    except Failure as failure:
        sys.exit(f"The benchmark FAILED. {failure}")
    except KeyboardInterrupt:
        sys.exit(130)
