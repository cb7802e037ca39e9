"""Training speed beside Stable-Baselines3, on one core and in turns. Needs the `bench` extra.

Ours calls the Python reward that `rules` writes.
"""

import argparse
import asyncio
import sys
from collections.abc import AsyncIterator
from statistics import median

from measuring import heading, row
from probing import COURIER, peer, probers

from rewardlab.engine.spec import Budget

GRID_STEPS = 500_000
OTHER_STEPS = {
    "HalfCheetah-v4": 60_000,
    "Hopper-v4": 40_000,
    "Reacher-v4": 60_000,
    "FetchReach-v4": 8_000,
    COURIER: 100_000,
}


async def grids(seeds: list[int]) -> AsyncIterator[str]:
    heading("Task", "rewardlab", "SB3 on EnvPool", "Ratio")
    async for prober in probers(["doorkey-8x8", "blocked", "fourrooms"]):
        pairs = [
            (
                1 / await prober.step_seconds(GRID_STEPS, seed),
                *peer("on_envpool", prober.brief.id, GRID_STEPS, seed),
            )
            for seed in seeds
        ]
        we, they = map(median, zip(*pairs, strict=True))
        row([prober.brief.name, f"{we:,.0f}", f"{they:,.0f}", f"{we / they:.1f}×"])
        if we / they < 4:
            yield prober.brief.name


async def solving(seeds: list[int]) -> AsyncIterator[str]:
    heading("Task", "Seed", "CPU-seconds to 95%", "SB3 was stopped after", "Its success by then")
    async for prober in probers(["doorkey-8x8", "blocked"]):
        reward = prober.home / "reward.py"
        reward.write_text(prober.source)
        budget = Budget(amount=prober.method.full.amount, unit="steps", stop_at_success=0.95)
        for seed in seeds:
            training, ours = await prober.train(budget, seed)
            theirs, success = peer("on_minigrid", prober.brief.id, reward, seed, 20 * ours)
            stopped = f"{theirs:.0f} s ({theirs / ours:.1f}×)"
            row([prober.brief.name, seed, f"{ours:.1f}", stopped, f"{success:.0%}"])
            if training.ended != "solved" or theirs < 20 * ours:
                yield f"{prober.brief.name}, seed {seed}"


async def others(seeds: list[int]) -> AsyncIterator[str]:
    heading("Task", "A bare step, µs", "Ours", "Added", "SB3's defaults", "Ratio")
    tasks = iter(OTHER_STEPS.items())
    async for prober in probers(list(OTHER_STEPS)):
        task, steps = next(tasks)
        runs = [
            (await prober.step_seconds(steps, seed), *peer("with_defaults", task, steps // 2, seed))
            for seed in seeds
        ]
        we, bare, they = (median(column) * 1e6 for column in zip(*runs, strict=True))
        times = (f"{micro:,.0f}" for micro in (bare, we, we - bare, they))
        row([prober.brief.name, *times, f"{they / we:.1f}×"])
        if we - bare > 60 or they / we < 3:
            yield prober.brief.name


async def main() -> None:
    parts = {part.__name__: part for part in (grids, solving, others)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", default=list(parts), choices=parts)
    parser.add_argument("--seeds", type=int, nargs="+", default=[42, 123, 456])
    options = parser.parse_args()
    missed = [task for name in options.parts async for task in parts[name](options.seeds)]
    if missed:
        sys.exit(f"Below target: {'; '.join(missed)}")


if __name__ == "__main__":
    asyncio.run(main())
