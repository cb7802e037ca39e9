"""Takes the fields that a task hides out of what is said about it."""

import re

from rewardlab.engine.errors import UsageError
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.spec import TaskSpec

# Scoring and the checker read these from the same `info` that a reward gets.
_ALWAYS_NEEDED = ("is_success", "step_count")
_NEEDED = {"reaching": "distance_to_target", "locomotion": "x_velocity"}


def without_hidden(brief: TaskBrief, spec: TaskSpec, source: str = "") -> TaskBrief:
    """`source` is the environment's, which may name a field that no random step had."""
    for name in spec.hide:
        if name not in brief.info and not _is_named(name, source):
            raise UsageError(
                f"`hide` names {name!r}, and the `info` of {brief.name} has no such field. "
                f"It has: {', '.join(brief.info)}."
            )
        if name in (*_ALWAYS_NEEDED, _NEEDED.get(brief.family)):
            raise UsageError(
                f"`hide` can't name {name!r}: rewardlab needs it to judge this task's episodes."
            )
    places = tuple(f'info["{name}"]' for name in spec.hide)
    return brief.but(
        info={name: text for name, text in brief.info.items() if name not in spec.hide},
        events=() if "event_text" in spec.hide else brief.events,
        ranges={name: ends for name, ends in brief.ranges.items() if not name.startswith(places)},
    )


def quoted(expression: str, spec: TaskSpec) -> str:
    """One that reads a hidden field would invite a reward to read it too."""
    is_secret = any(_is_named(name, expression) for name in spec.hide)
    return "worked out from what a reward can't see" if is_secret else f"`{expression}`"


def _is_named(field: str, code: str) -> bool:
    name = re.escape(field)
    return bool(field and re.search(rf"[\"']{name}[\"']|\b{name}=", code))
