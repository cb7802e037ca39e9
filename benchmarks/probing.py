"""Training as a session's probe does it, in a sandboxed worker, with all its CPU time counted."""

import os
import subprocess
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil
from measuring import ROOT, fresh_home

from rewardlab.engine.designers.interface import RewardRequest
from rewardlab.engine.designers.rules import design
from rewardlab.engine.outcomes import Point, Training
from rewardlab.engine.presets import method_for
from rewardlab.engine.spec import Budget
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.resolve import resolve_task
from rewardlab.engine.tasks.spec import TaskSpec
from rewardlab.engine.training.order import TrainingOrder
from rewardlab.engine.workshop import Workshop, open_workshop

COURIER = str(ROOT / "examples/courier.toml")


@dataclass
class Prober:
    """One task under the `fast` preset."""

    workshop: Workshop
    spec: TaskSpec
    brief: TaskBrief
    home: Path

    def __post_init__(self) -> None:
        self.method = method_for("fast", self.spec, self.brief.family)
        self.source = design(RewardRequest(task=self.brief, feedback="evidence"))[1]

    async def train(
        self,
        budget: Budget,
        seed: int,
        on_point: Callable[[Point], None] = lambda _: None,
        evaluation_episodes: int = 0,
    ) -> tuple[Training, float]:
        """With the CPU-seconds of the runner, the server and the worker."""
        order = TrainingOrder(
            task=self.spec,
            brief=self.brief,
            source=self.source,
            learner=self.method.learner,
            budget=budget,
            seed=seed,
            evaluation_episodes=evaluation_episodes,
        )
        started, policy = cpu_seconds(), self.home / "policy.npz"
        training = await self.workshop.train(order, self.method.thresholds, policy, on_point)
        if training.failure:
            sys.exit(f"{self.brief.name}: {training.failure}")
        return training, cpu_seconds() - started

    async def step_seconds(self, steps: int, seed: int) -> float:
        """Less a run of one update, to leave out building the environments, as the peers do."""
        brief, start_up = await self.train(Budget(amount=1, unit="steps"), seed)
        long, seconds = await self.train(Budget(amount=steps, unit="steps"), seed)
        return (seconds - start_up) / (long.last.steps - brief.last.steps)


async def probers(tasks: list[str]) -> AsyncIterator[Prober]:
    """Each is warm: start-up counts on neither side."""
    async with _on_one_core() as (workshop, home):
        for spec in map(resolve_task, tasks):
            prober = Prober(workshop, spec, await workshop.inspector.describe(spec), home)
            await prober.train(Budget(amount=1, unit="steps"), 0)
            yield prober


@asynccontextmanager
async def _on_one_core() -> AsyncIterator[tuple[Workshop, Path]]:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    os.environ["OMP_NUM_THREADS"] = "1"
    with fresh_home() as home:
        async with open_workshop() as workshop:
            yield workshop, home


def cpu_seconds() -> float:
    """Of this process and all below it, whether they are still there or have ended."""
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(process.cpu_times()[:4]) for process in family)


def peer(name: str, *arguments: object) -> list[float]:
    """The numbers that a script of `peers/` prints last. They need the `bench` extra."""
    command = [sys.executable, ROOT / f"benchmarks/peers/{name}.py", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return [float(number) for number in done.stdout.splitlines()[-1].split()]
