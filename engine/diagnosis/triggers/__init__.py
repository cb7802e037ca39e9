"""Triggers: pure functions of a probe's curve, which say what is wrong with a reward."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

from rewardlab.engine.diagnosis.triggers.rule import Probe, Rule
from rewardlab.engine.outcomes import Point, Trigger
from rewardlab.engine.spec import Thresholds
from rewardlab.engine.tasks.brief import TaskBrief

FILES = [
    "paper",
]
"""Modules here, each with its `RULES`."""
TRIGGERS: dict[str, Rule] = {
    rule.name: rule for file in FILES for rule in import_module(f"{__package__}.{file}").RULES
}


def diagnose(curve: Sequence[Point], task: TaskBrief, limits: Thresholds) -> tuple[Trigger, ...]:
    """Every trigger's state at the end of `curve`."""
    triggers = []
    for name, rule in TRIGGERS.items():
        fired: bool | None = None
        if name in limits.off:
            detail = "it is switched off"
        elif rule.success_signal not in (None, task.has_success or limits.misfire):
            detail = f"the task has {'a' if task.has_success else 'no'} success signal"
        elif not curve:
            detail = "no training yet"
        else:
            fired, detail = rule.judge(_read(curve, task, limits))
        state: Any = "not applicable" if fired is None else "fired" if fired else "clear"
        triggers.append(Trigger(name=name, state=state, detail=detail, meaning=rule.meaning))
    return tuple(triggers)


def _read(curve: Sequence[Point], task: TaskBrief, limits: Thresholds) -> Probe:
    last = curve[-1]
    earned, name = last.shaped_return, "return"
    if limits.shaping_only:
        earned, name = (earned - last.task_return) / task.reward_scale, "shaping"
    return Probe(curve, last.success_rate or 0, earned, name, limits)
