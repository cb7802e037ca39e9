"""The reference rewards within the paper's 3,000 episodes, and FourRooms given longer."""

import argparse
import asyncio
import sys
from collections.abc import Awaitable, Callable
from statistics import fmean

from measuring import heading, row
from probing import Prober, probers

from rewardlab.engine.outcomes import Point
from rewardlab.engine.spec import Budget
from rewardlab.engine.tasks.catalog import GRID_TASKS
from rewardlab.sessions.experiments.planning import REFERENCES

EPISODES, LONGER_STEPS = 3000, 10_000_000
Score = Callable[[Prober, int], Awaitable[float]]


async def within_the_episodes(prober: Prober, seed: int) -> float:
    """At the curve's last point before the limit, as a run's last update goes past it."""
    curve: list[Point] = []
    await prober.train(Budget(amount=EPISODES, unit="episodes"), seed, curve.append)
    return [point for point in curve if point.episodes <= EPISODES][-1].fitness


async def given_longer(prober: Prober, seed: int) -> float:
    budget = Budget(amount=LONGER_STEPS, unit="steps")
    training, _ = await prober.train(budget, seed, evaluation_episodes=1000)
    return training.evaluation.success_rate


async def measure(tasks: tuple[str, ...], score: Score, seeds: list[int]) -> float:
    heading("Task", "Success", "Each seed")
    means = []
    async for prober in probers(list(tasks)):
        name = prober.brief.name
        prober.source = (REFERENCES / f"{name.lower().replace('-', '_')}.py").read_text()
        rates = [await score(prober, seed) for seed in seeds]
        means.append(fmean(rates))
        row([name, f"{means[-1]:.1%}", "; ".join(f"{rate:.1%}" for rate in rates)])
    print(f"Mean: {fmean(means):.1%}\n")
    return fmean(means)


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[42, 123, 456])
    seeds = parser.parse_args().seeds
    early = await measure(GRID_TASKS, within_the_episodes, seeds)
    late = await measure(("fourrooms",), given_longer, seeds)
    if early < 0.85 or late < 0.9:
        sys.exit("Below the targets of 85% and 90%")


if __name__ == "__main__":
    asyncio.run(main())
