"""Runs the installed command as a user would."""

import json
import subprocess
import sys
from pathlib import Path

COMMAND = Path(sys.executable).with_name("rewardlab")


def rewardlab(*arguments, status=0):
    done = subprocess.run(
        [COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=300, check=False
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def result(done):
    return json.loads(done.stdout.splitlines()[-1])
