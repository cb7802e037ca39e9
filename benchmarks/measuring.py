"""What the benchmarks share: running the command, and printing a table."""

import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
COMMAND = Path(sys.executable).with_name("rewardlab")


@contextmanager
def fresh_home() -> Iterator[Path]:
    """An empty data folder, so that caches start cold and the user's sessions stay apart."""
    # As an installer does. A checkout may have no bytecode, and compiling would be timed instead.
    for package in ("cli", "tui", "sessions", "engine", "prompts"):
        compileall.compile_dir(ROOT / package, quiet=2)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["REWARDLAB_HOME"] = folder
        yield Path(folder)


def rewardlab(*arguments: object, allowed: tuple[int, ...] = (0,)) -> tuple[Any, float]:
    """The command's JSON result, and its wall time."""
    command = [COMMAND, *map(str, arguments), "--json"]
    started = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in allowed:
        sys.exit(done.stderr)
    return json.loads(done.stdout.splitlines()[-1]), time.perf_counter() - started


def labelled_folder(name: str) -> Path:
    """The first set ships with the package, for `bench audit`."""
    place = "sessions/experiments/labelled" if name == "initial" else f"benchmarks/rewards/{name}"
    return ROOT / place


def heading(*names: str) -> None:
    row(names)
    row("---" for _ in names)


def row(cells: Iterable[object]) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
