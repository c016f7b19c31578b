"""What tests in several files share."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def synth(*arguments, code=0, stdin=None, cwd=None):
    """Runs the command as a user would, and asserts its exit code."""
    command = [sys.executable, "-m", "synth", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, input=stdin, cwd=cwd, timeout=600)
    assert done.returncode == code, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


def synth_json(*arguments, code=0):
    return json.loads(synth(*arguments, "--json", code=code).stdout)
