"""Keyless sessions on every task: final success, and the session's wall time."""

import argparse
import sys
from statistics import fmean

from measuring import fresh_home, heading, rewardlab, row

from rewardlab.engine.tasks.catalog import GRID_TASKS, TASKS

SLOW_TASKS = ("UnlockPickup", "FourRooms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[42, 123, 456])
    seeds = parser.parse_args().seeds

    heading("Task", "Success", "Worst seed", "Control", "Revisions", "Seconds, mean", "Longest")
    missed = []
    with fresh_home():
        for task in map(TASKS.get, GRID_TASKS):
            command = ("run", task.id, "--headless", "--model", "rules", "--seed")
            results, seconds = zip(*(rewardlab(*command, seed) for seed in seeds), strict=True)
            success, control, revisions = (
                [result[field] for result in results]
                for field in ("success_rate", "control_success_rate", "revisions")
            )
            rates = (f"{rate:.1%}" for rate in (fmean(success), min(success), fmean(control)))
            times = (f"{time:.0f}" for time in (fmean(seconds), max(seconds)))
            row([task.name, *rates, f"{fmean(revisions):.1f}", *times])
            if fmean(success) < 0.95 or max(seconds) > (120 if task.name in SLOW_TASKS else 60):
                missed.append(task.name)
    if missed:
        sys.exit(f"Below target: {', '.join(missed)}")


if __name__ == "__main__":
    main()
