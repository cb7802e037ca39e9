"""Training steps per CPU-second, beside Stable-Baselines3 on EnvPool. Needs the `bench` extra.

Both are pinned to one core and take turns. Ours runs as a session's probe does, in a sandboxed
worker with the Python reward that `rules` writes; its time includes the runner's and the server's.
"""

import argparse
import asyncio
import os
import subprocess
import sys
from pathlib import Path
from statistics import median

import psutil
from measuring import fresh_home, heading, row

from rewardlab.engine.designers.interface import RewardRequest
from rewardlab.engine.designers.rules import design
from rewardlab.engine.presets import FAST
from rewardlab.engine.spec import Budget
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.resolve import resolve_task
from rewardlab.engine.training.order import TrainingOrder
from rewardlab.engine.workshop import Workshop, open_workshop

TARGET = 2


def cpu_seconds() -> float:
    """Of this process and all below it, whether they are still there or have ended."""
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(process.cpu_times()[:4]) for process in family)


async def ours(workshop: Workshop, task: TaskBrief, steps: int, seed: int, home: Path) -> float:
    order = TrainingOrder(
        task=task.id,
        brief=task,
        source=design(RewardRequest(task=task, feedback="evidence"))[1],
        learner=FAST.learner,
        budget=Budget(amount=steps, unit="steps"),
        seed=seed,
    )
    started = cpu_seconds()
    training = await workshop.train(order, FAST.thresholds, home / "policy.npz", lambda _: None)
    assert training.last and not training.failure
    return training.last.steps / (cpu_seconds() - started)


def peer(task: TaskBrief, steps: int, seed: int) -> float:
    command = [sys.executable, Path(__file__).with_name("peer.py"), task.id, str(steps), str(seed)]
    return float(subprocess.check_output(command, text=True).split()[-1])


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", nargs="+", default=["doorkey-8x8", "blocked", "fourrooms"])
    parser.add_argument("--steps", type=int, default=500_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    os.environ["OMP_NUM_THREADS"] = "1"

    heading("Task", "rewardlab", "SB3 on EnvPool", "Ratio")
    ratios = []
    with fresh_home() as home:
        async with open_workshop() as workshop:
            for name in options.tasks:
                task = await workshop.inspector.describe(resolve_task(name))
                await ours(workshop, task, 1, 0, home)  # Start-up counts on neither side.
                pairs = [
                    (
                        await ours(workshop, task, options.steps, seed, home),
                        peer(task, options.steps, seed),
                    )
                    for seed in range(options.repeats)
                ]
                we, they = map(median, zip(*pairs, strict=True))
                ratios.append(we / they)
                row([task.name, f"{we:,.0f}", f"{they:,.0f}", f"{we / they:.1f}×"])
    if min(ratios) < TARGET:
        sys.exit(f"Below the target of {TARGET}×")


if __name__ == "__main__":
    asyncio.run(main())
