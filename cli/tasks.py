"""What can run, and what a model would be told about one task."""

import json
from itertools import groupby
from textwrap import fill

from rewardlab.cli.printing import say
from rewardlab.engine.designers.redaction import Redactor
from rewardlab.engine.spec import PresetName
from rewardlab.engine.tasks.catalog import TASKS, Entry
from rewardlab.engine.tasks.spec import TaskSpec

_WIDTH = 80
_HEADINGS = {"MiniGrid": "MiniGrid", "reaching": "Reaching", "locomotion": "Locomotion"}
_OTHERS = """\
Your own
  MountainCar-v0, PACKAGE:ID    any Gymnasium id, other MiniGrid tasks included
  file.py:factory               a function or class that builds an environment
  task.toml                     either of those, with its goal, success and more

Try one out, and see what the model would be told: rewardlab tasks TASK"""


def print_tasks(as_json: bool) -> None:
    entries = TASKS.values()
    if as_json:
        say(json.dumps([_listing(entry) for entry in entries]))
        return
    for family, members in groupby(entries, lambda entry: entry.family):
        say(_HEADINGS[family])
        for goal, alike in groupby(members, lambda entry: entry.goal):
            say(f"  {', '.join(entry.name.lower() for entry in alike)}")
            say(fill(goal, _WIDTH, initial_indent=" " * 6, subsequent_indent=" " * 6))
        say("")
    say(_OTHERS)


def print_task(task: TaskSpec, preset: PresetName | None, goal: str | None, as_json: bool) -> None:
    from rewardlab.sessions.blocking import wait_for
    from rewardlab.sessions.inspection import describe_task, first_prompt
    from rewardlab.sessions.settings import load_settings

    brief = wait_for(describe_task(task))
    prompt = first_prompt(task, brief, load_settings(preset=preset), goal)
    if as_json:
        say(json.dumps(Redactor().hide_in(brief.model_dump(mode="json")) | {"prompt": prompt}))
        return
    say(f"{brief.name} runs. A session would open by telling the model this:\n", stderr=True)
    say(prompt.removesuffix("\n"))


def _listing(entry: Entry) -> dict[str, str]:
    return {"id": entry.id, "name": entry.name.lower(), "family": entry.family, "goal": entry.goal}
