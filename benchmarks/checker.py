"""The checker's accuracy on labelled rewards and, with --triggers, the paper's triggers' too."""

import argparse
import asyncio
import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from measuring import fresh_home, heading, labelled_folder, row

from rewardlab.engine.presets import method_for
from rewardlab.engine.reward.file import read_reward
from rewardlab.engine.tasks.resolve import resolve_task
from rewardlab.engine.tasks.spec import TaskSpec
from rewardlab.engine.training.order import TrainingOrder
from rewardlab.engine.workshop import Workshop, open_workshop

SETS = ("initial", "development", "held_out")


@dataclass
class Verdict:
    name: str
    label: str
    flagged: bool
    right: bool = False
    """A fault has the right kind, and a labelled line among its lines."""
    right_first: bool = False
    """So has the first fault, in its first line."""


def task_of(label: dict) -> TaskSpec:
    name = label["env"]
    place = str(Path(__file__).parents[1] / name) if name.endswith(".toml") else name
    return resolve_task(place, success=label.get("success"))


def same_kind(one: str, other: str) -> bool:
    return one == other or {one, other} == {"flooding", "farmable"}


async def by_checker(workshop: Workshop, path: Path, label: dict, home: Path) -> Verdict:
    task = task_of(label)
    method = method_for("fast", task, await workshop.inspector.family(task))
    report = await workshop.inspector.check(task, read_reward(path), method.learner.gamma)
    hits = [
        [line in label["lines"] and same_kind(fault.kind, label["label"]) for line in fault.lines]
        for fault in report.faults
    ]
    first = bool(hits and hits[0] and hits[0][0])
    return Verdict(path.name, label["label"], bool(hits), any(map(any, hits)), first)


async def by_triggers(workshop: Workshop, path: Path, label: dict, home: Path) -> Verdict:
    """One probe of the `paper` preset. A reward that fails in it counts as flagged."""
    task = task_of(label)
    paper = method_for("paper", task, await workshop.inspector.family(task))
    order = TrainingOrder(
        task=task,
        brief=await workshop.inspector.describe(task),
        source=read_reward(path),
        learner=paper.learner,
        budget=paper.probe,
        seed=42,
    )
    probe = await workshop.train(order, paper.thresholds, home / "policy.npz", lambda _: None)
    fired = any(trigger.state == "fired" for trigger in probe.triggers)
    return Verdict(path.name, label["label"], fired or probe.failure is not None)


def share(verdicts: list[Verdict], field: str) -> float:
    return sum(getattr(verdict, field) for verdict in verdicts) / len(verdicts)


def count(verdicts: list[Verdict], field: str) -> str:
    part = share(verdicts, field)
    return f"{round(part * len(verdicts))}/{len(verdicts)} ({part:.0%})"


def labelled(sets: list[str]) -> Iterator[tuple[str, dict]]:
    """Each set's MiniGrid rewards, then its others."""
    for name in sets:
        labels = json.loads((labelled_folder(name) / "labels.json").read_text())
        grids = {file: each for file, each in labels.items() if "MiniGrid" in each["env"]}
        others = {file: each for file, each in labels.items() if file not in grids}
        parts = {f"{name}, MiniGrid": grids, f"{name}, other tasks": others}
        yield from ((title, part) for title, part in parts.items() if part)


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", default=SETS, choices=SETS)
    parser.add_argument("--triggers", action="store_true", help="trains on every reward: slow")
    options = parser.parse_args()
    judges = {"checker": by_checker} | ({"triggers": by_triggers} if options.triggers else {})

    heading("Set", "Judge", "Faulty flagged", "Kind and line", "In first place", "Sound flagged")
    missed, wrong = [], []
    with fresh_home() as home:
        async with open_workshop() as workshop:
            for name, labels in labelled(options.sets):
                for each in {task_of(e).model_dump_json(): e for e in labels.values()}.values():
                    await workshop.inspector.validate(task_of(each), "")  # Each bank is built once.
                folder = labelled_folder(name.partition(",")[0])
                for title, judge in judges.items():
                    verdicts = await asyncio.gather(
                        *(judge(workshop, folder / f, labels[f], home) for f in labels)
                    )
                    sound = [each for each in verdicts if each.label == "sound"]
                    faulty = [each for each in verdicts if each.label != "sound"]
                    located = [count(faulty, "right"), count(faulty, "right_first")]
                    located = located if judge is by_checker else ["names no line", ""]
                    row([name, title, count(faulty, "flagged"), *located, count(sound, "flagged")])
                    if judge is by_checker:
                        wrong += [each.name for each in faulty if not each.right]
                        wrong += [each.name for each in sound if each.flagged]
                        finds = share(faulty, "flagged") >= 0.9 and share(faulty, "right") >= 0.8
                        missed += [] if finds and share(sound, "flagged") <= 0.05 else [name]
    print(f"\nThe checker disagrees with the label of: {', '.join(wrong) or 'none'}")
    if missed:
        sys.exit(f"Below target: {', '.join(missed)}")


if __name__ == "__main__":
    asyncio.run(main())
