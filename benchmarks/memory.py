"""A training worker's resident memory, with the pages that it shares with its server."""

import asyncio
import sys

import psutil
from measuring import heading, row
from probing import COURIER, Prober, probers

from rewardlab.engine.spec import Budget

MOST_MB, MOST_GROWTH_MB = 600, 5
PROBES_LONG = {
    "doorkey-8x8": 10,
    COURIER: 10,
    "Reacher-v4": 0.2,
    "Hopper-v4": 0.2,
    "FetchReach": 0.2,
}


def worker_mb() -> float:
    """Workers are the children of this process's children, the servers."""
    workers = (worker for server in psutil.Process().children() for worker in server.children())
    return max((worker.memory_info().rss / 1e6 for worker in workers), default=0)


async def watch(prober: Prober, steps: int) -> list[float]:
    """Its size at each point of the curve. It has built its evaluation's environments, too."""
    sizes: dict[int, float] = {}
    await prober.train(
        Budget(amount=steps, unit="steps"),
        seed=42,
        on_point=lambda point: sizes.update({point.steps: worker_mb()}),
        evaluation_episodes=25,
    )
    return [size for at, size in sizes.items() if at >= steps / 10 and size]


async def main() -> None:
    heading("Task", "Steps", "MB after a tenth", "Most")
    lengths, missed = iter(PROBES_LONG.values()), []
    async for prober in probers(list(PROBES_LONG)):
        steps = round(prober.method.probe.amount * next(lengths))
        sizes = await watch(prober, steps)
        row([prober.brief.name, f"{steps:,}", f"{sizes[0]:.0f}", f"{max(sizes):.0f}"])
        if max(sizes) > min(MOST_MB, sizes[0] + MOST_GROWTH_MB):
            missed.append(prober.brief.name)
    if missed:
        sys.exit(f"Over the limit: {', '.join(missed)}")


if __name__ == "__main__":
    asyncio.run(main())
