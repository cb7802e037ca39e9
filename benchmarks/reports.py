"""CPU time of `report` and `bench` on made-up runs of the suite `main`. Nothing is trained."""

import os
import resource
import subprocess
import sys
from pathlib import Path
from statistics import median

import numpy as np
from measuring import COMMAND, fresh_home, heading, row

from rewardlab.sessions.experiments.harvest import MOST_MOMENTS
from rewardlab.sessions.experiments.planning import Choices, plan
from rewardlab.sessions.experiments.records import Moment, Result, Run
from rewardlab.sessions.experiments.suite import find_suite
from rewardlab.sessions.trained import Trained

WARM_RUNS = 3


def made_up_result(rng: np.random.Generator) -> Result:
    """With as long a curve as a result can hold."""
    fitness = np.linspace(0, rng.uniform(0.5, 1), MOST_MOMENTS) * rng.uniform(0.9, 1, MOST_MOMENTS)
    score = fitness[-1].item()
    return Result(
        status="finished",
        trained=Trained(score, score, score, score, score, 10**6, 3000, 10.0, "policy.npz"),
        curve=tuple(Moment(5000 * n, 15 * n, each) for n, each in enumerate(fitness.tolist(), 1)),
    )


def made_up_run(suite: Path, out: Path, choices: Choices) -> int:
    """As if `bench` had finished it. Returns the number of cells."""
    planned, run, rng = plan(str(suite), choices), Run(out), np.random.default_rng(0)
    run.save_manifest(planned.manifest.but(cells=tuple(each.cell for each in planned.cells)))
    for each in planned.cells:
        rounds = tuple(rng.random(3).tolist()) if each.spec.strategy == "diagnostic" else ()
        run.save_result(each.cell.session or "", made_up_result(rng).but(trajectory=rounds))
    return len(planned.cells)


def cpu_seconds(*arguments: object) -> float:
    """Of the command and its workers."""
    command = [COMMAND, *map(str, arguments)]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        sys.exit(done.stderr)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(title: str, *arguments: object) -> None:
    with fresh_home() as home:
        os.environ["MPLCONFIGDIR"] = str(home / "matplotlib")
        cold, *warm = (cpu_seconds(*arguments) for _ in range(1 + WARM_RUNS))
    row([title, f"{cold:.2f} s", f"{median(warm):.2f} s"])


def main() -> None:
    heading("Command", "CPU, empty caches", "CPU, again")
    with fresh_home() as folder:
        suite = folder / "main.toml"
        suite.write_text(f"seeds = {[*range(16)]}\n{find_suite('main').read_text()}")
        for tasks, seeds in (("DoorKey-8x8", 3), ("", 16)):
            out = folder / f"run-{seeds}"
            cells = made_up_run(suite, out, Choices(tasks.split(), (), seeds, ["rules"]))
            options = ("--model", "rules", "--tasks", tasks, "--seeds", seeds, "--out", out)
            measure(f"`report`, {cells:,} cells", "report", out)
            measure(f"`bench`, {cells:,} cells, all reused", "bench", suite, *options)
    for name in ("quick", "main"):
        measure(f"`bench {name} --dry-run`", "bench", name, "--model", "rules", "--dry-run")


if __name__ == "__main__":
    main()
