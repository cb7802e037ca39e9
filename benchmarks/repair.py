"""From each flooding or farmable DoorKey reward, a keyless session should end clean and solved."""

import argparse
import json
import sys
from pathlib import Path

from measuring import fresh_home, heading, labelled_folder, rewardlab, row


def check(path: Path, task: str) -> dict:
    return rewardlab("check", path, "--task", task, allowed=(0, 1))[0]


def faults(report: dict) -> list[dict]:
    return [finding for finding in report["findings"] if finding["severity"] == "fault"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", default="initial")
    folder = labelled_folder(parser.parse_args().set)
    labels = json.loads((folder / "labels.json").read_text())

    heading("Reward", "Label", "Revisions", "Faults left", "Sound lines kept", "Success", "Seconds")
    missed = []
    with fresh_home() as home:
        for name, label in labels.items():
            task = label["env"]
            if "DoorKey" not in task or label["label"] not in ("flooding", "farmable"):
                continue
            command = ("run", task, "--reward", folder / name, "--headless", "--model", "rules")
            result, seconds = rewardlab(*command)
            (home / "mended.py").write_text(result["reward_source"])
            before, after = check(folder / name, task), check(home / "mended.py", task)
            # `pay` is each line's mean over 24 solutions. A repair moves no line.
            sound = [line for line in before["pay"] if int(line) not in label["lines"]]
            kept = sum(after["pay"].get(line) == before["pay"][line] for line in sound)
            figures = (len(faults(after)), f"{kept}/{len(sound)}", f"{result['success_rate']:.1%}")
            row([name, label["label"], result["revisions"], *figures, f"{seconds:.0f}"])
            if faults(after) or kept < len(sound) or result["success_rate"] <= 0.95:
                missed.append(name)
    if missed:
        sys.exit(f"Below target: {', '.join(missed)}")


if __name__ == "__main__":
    main()
