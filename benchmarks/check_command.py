"""Wall time of `rewardlab check`, with the bank cached, over a labelled set."""

import argparse
import json
import sys
from statistics import median

from measuring import fresh_home, heading, labelled_folder, rewardlab, row

SECONDS_ALLOWED = 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", default="held_out")
    folder = labelled_folder(parser.parse_args().set)
    labels = json.loads((folder / "labels.json").read_text())
    first, cached = {}, []
    with fresh_home():
        for name, label in labels.items():
            task = label["env"]
            command = ("check", folder / name, "--task", task)
            if "MiniGrid" in task:
                if task not in first:
                    first[task] = rewardlab(*command, allowed=(0, 1))[1]
                cached.append(rewardlab(*command, allowed=(0, 1))[1])
    heading("Check", "Runs", "Median", "Worst")
    for title, times in (("First on a task", list(first.values())), ("Bank cached", cached)):
        row([title, len(times), f"{median(times):.2f} s", f"{max(times):.2f} s"])
    if max(cached) >= SECONDS_ALLOWED:
        sys.exit(f"Over the target of {SECONDS_ALLOWED} s")


if __name__ == "__main__":
    main()
