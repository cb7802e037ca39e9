"""MuJoCo and users' own environments: reaching, running, and sparse tasks with a given reward."""

import argparse
import resource
import sys
from collections.abc import Iterator
from statistics import fmean

from measuring import ROOT, fresh_home, heading, rewardlab, row
from probing import peer

from rewardlab.sessions.store import find_session

EXAMPLES = ROOT / "examples"
KEYLESS = ("--headless", "--model", "rules", "--seed")
STEPS = 1_000_000
SPARSE = {
    "MountainCar-v0": ("MountainCar-v0", "--success", "obs[0] >= 0.5"),
    "courier": (EXAMPLES / "courier.toml",),
}
SPARSE_REWARDS = {"MountainCar-v0": "mountain_car_reward.py", "courier": "courier_reward.py"}


def mean(results: list[dict], field: str) -> float:
    return fmean(result[field] for result in results)


def reaching(seeds: list[int]) -> Iterator[str]:
    heading("Task", "Success", "Worst seed", "At any step", "Control", "Seconds, mean", "Longest")
    for task, target in (("FetchReach-v4", 0.95), ("Reacher-v4", 0.9)):
        results, seconds = zip(*(rewardlab("run", task, *KEYLESS, s) for s in seeds), strict=True)
        success, worst = mean(results, "success_rate"), min(r["success_rate"] for r in results)
        others = (mean(results, "any_step_success_rate"), mean(results, "control_success_rate"))
        rates = (f"{rate:.1%}" for rate in (success, worst, *others))
        row([task, *rates, f"{fmean(seconds):.0f}", f"{max(seconds):.0f}"])
        if success < target or max(seconds) > 300:
            yield task


def running(seeds: list[int]) -> Iterator[str]:
    heading("Task", "Return", "Each seed", "CPU-seconds", "SB3, RL Zoo's settings", "Ratio")
    for task, target in (("Hopper-v4", 2500), ("HalfCheetah-v4", 4600)):
        returns, ours, theirs = [], [], []
        for seed in seeds:
            started = children_cpu_seconds()
            result, _ = rewardlab("train", "none", "--task", task, "--steps", STEPS, "--seed", seed)
            ours.append(children_cpu_seconds() - started)
            returns.append(result["mean_return"])
            theirs.append(peer("on_mujoco", task, seed)[0] * STEPS)
        assert min(ours) > result["train_seconds"] / 4, "the workers' time went uncounted"
        ratio, each = fmean(theirs) / fmean(ours), "; ".join(f"{one:,.0f}" for one in returns)
        times = (f"{fmean(side):,.0f}" for side in (ours, theirs))
        row([task, f"{fmean(returns):,.0f}", each, *times, f"{ratio:.1f}×"])
        if fmean(returns) < target or ratio < 3:
            yield task


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def triggers(seeds: list[int]) -> Iterator[str]:
    heading("Task", "Runs", "Triggers that fired", "Return", "Seconds")
    for task in ("Hopper-v4", "HalfCheetah-v4"):
        result, seconds = rewardlab("run", task, *KEYLESS, seeds[0])
        runs = find_session(result["session"]).load().runs.values()
        fired = {each.name for run in runs for each in run.result.triggers if each.state == "fired"}
        figures = (f"{result['mean_return']:,.0f}", f"{seconds:.0f}")
        row([task, len(runs), ", ".join(sorted(fired)) or "none", *figures])
        if "reward hacking" in fired:
            yield task


def sparse(seeds: list[int]) -> Iterator[str]:
    heading("Task", "Unshaped", "With the reward", "Worst seed", "Seconds, mean")
    for name, task in SPARSE.items():
        plain = [rewardlab("train", "none", "--task", *task, "--seed", seed)[0] for seed in seeds]
        command = ("run", *task, "--goal", "Succeed.", "--reward", EXAMPLES / SPARSE_REWARDS[name])
        shaped, seconds = zip(*(rewardlab(*command, *KEYLESS, s) for s in seeds), strict=True)
        before, after = mean(plain, "success_rate"), mean(shaped, "success_rate")
        worst = min(result["success_rate"] for result in shaped)
        row([name, *(f"{rate:.1%}" for rate in (before, after, worst)), f"{fmean(seconds):.0f}"])
        if before >= 0.005 or after < 0.9:
            yield name


def main() -> None:
    parts = {part.__name__: part for part in (reaching, running, triggers, sparse)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", default=list(parts), choices=parts)
    parser.add_argument("--seeds", type=int, nargs="+", default=[42, 123, 456])
    options = parser.parse_args()
    with fresh_home():
        missed = [task for name in options.parts for task in parts[name](options.seeds)]
    if missed:
        sys.exit(f"Below target: {', '.join(missed)}")


if __name__ == "__main__":
    main()
