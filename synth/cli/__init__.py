"""The `synth` command: a thin shell that turns records and errors into text and exit codes."""

import gc
import os
import sys


def main() -> None:
    _fix_hash_seed()
    # Models and tables are millions of tuples with no cycles, which the collector would keep revisiting.
    gc.set_threshold(100_000, 20, 100)
    # It is back on once the command's modules are loaded.
    gc.disable()
    # Numpy's thread pool is of no use here, and slows both its import and every fork.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Only now, or a process that starts again for its hash seed would import everything twice.
    from synth.cli.app import run

    run()


def _fix_hash_seed() -> None:
    """Rules that loop over a set of strings must be explored in the order that a certificate cites.

    The seed can be fixed only as Python starts.
    """
    if os.environ.get("PYTHONHASHSEED") == "0" or not any(
        word.lower().endswith(".py") for word in sys.argv[1:]
    ):
        return
    command, environment = [sys.executable, *sys.orig_argv[1:]], {**os.environ, "PYTHONHASHSEED": "0"}
    # Windows has an execve that loses the exit code.
    if os.name == "posix" and hasattr(os, "execve"):
        os.execve(sys.executable, command, environment)
    import subprocess

    try:
        sys.exit(subprocess.call(command, env=environment))
    except KeyboardInterrupt:
        sys.exit(130)
