"""Describes an environment from its spaces, its source and what random episodes showed."""

import reprlib
from collections import defaultdict
from statistics import fmean
from typing import Any

import numpy as np

from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.catalog import TASKS
from rewardlab.engine.tasks.fields.simulator import Call
from rewardlab.engine.tasks.gym.layout import expression_for
from rewardlab.engine.tasks.gym.source import may_report_success
from rewardlab.engine.tasks.hiding import quoted
from rewardlab.engine.tasks.signals import signals
from rewardlab.engine.tasks.spaces import Spaces
from rewardlab.engine.tasks.spec import MAX_CONTEXT_CHARS, TaskSpec

Episodes = list[list[Call]]

MOST_TEXTS = 12
_MOST_SPACE_CHARS = 400
_FIELDS = {
    "reaching": {
        "distance_to_target": "float: from the end effector to the target.",
        "end_effector_pos": "an array of x, y and z.",
        "target_pos": "an array of x, y and z.",
        "is_success": "bool: true on every step that ends within 0.05 of the target. That doesn't "
        "end the episode, and only the last step counts as success.",
        "event_text": 'str: "reached target" whenever `is_success` is true; otherwise '
        '"moved closer" if this step cut the distance; otherwise "".',
    },
    "locomotion": {
        "x_velocity": "float: forward speed during this step.",
        "x_position": "float: how far forward the body is.",
        "control_cost": "float, never negative: what the task charges for this step's action.",
    },
}


def gym_brief(
    spec: TaskSpec, env: Any, spaces: Spaces, episodes: Episodes, max_steps: int, source: str
) -> TaskBrief:
    calls = [call for episode in episodes for call in episode]
    entry = TASKS.get(spec.env)
    known = _FIELDS.get(entry.family, {}) if entry else {}
    info = known | {
        name: text for name, text in seen_fields(spec, calls).items() if name not in known
    }
    if spec.reward and "control_cost" in known:
        info["control_cost"] = "float, never negative: the effort of this step's action."
    for name in clocks(max_steps):
        if f"own_{name}" in info:
            info[f"own_{name}"] += f" The environment's source calls it `{name}`."
    if spec.success:
        test = quoted(spec.success, spec)
        info["is_success"] = f"bool: {test}. It counts at an episode's last step."
    if "is_success" not in info and not entry and may_report_success(env):
        info["is_success"] = "in the environment's source, but no random step had it."
    returns = [sum(call.reward for call in episode) for episode in episodes]
    rewards = [call.reward for call in calls]
    seen = (
        f"random actions earned {min(rewards):.3g} to {max(rewards):.3g} a step, and "
        f"{fmean(returns):.3g} an episode. {sum(each[-1].terminated for each in episodes)} of "
        f"{len(episodes)} such episodes ended before the time limit."
    )
    task_reward, scale = seen, max(abs(fmean(returns)), *rewards, 1.0)
    if spec.reward:
        formula = quoted(spec.reward, spec)
        task_reward = f"it is {formula}, in place of the environment's own. With it, {seen}"
        if entry and entry.family == "locomotion":
            # A random body gets nowhere. One that can walk keeps its better steps up to the end.
            scale = max(scale, float(f"{np.quantile(np.abs(rewards), 0.9) * max_steps:.2g}"))
    elif entry:
        task_reward, scale = entry.task_reward, entry.reward_scale
    return TaskBrief(
        id=spec.name if spec.factory else spec.env,
        name=spec.name,
        family=entry.family if entry else "Gymnasium",
        goal=spec.goal or (entry.goal if entry else ""),
        observation=f"{_observation(env, spaces)} {entry.observation if entry else ''}".strip(),
        actions=_actions(env, spaces),
        task_reward=task_reward,
        info=info | clocks(max_steps),
        events=("reached target", "moved closer") if "event_text" in known else (),
        max_steps=max_steps,
        has_success="is_success" in info,
        reward_scale=scale,
        context=spec.context or ("" if entry else _capped(source)),
        source=_capped(source) if entry else "",
        ranges=_ranges(calls),
    )


def clocks(max_steps: int) -> dict[str, str]:
    return {
        "step_count": "int: steps so far in this episode, from 1.",
        "max_steps": f"int: the time limit, {max_steps}.",
    }


def seen_fields(spec: TaskSpec, calls: list[Call]) -> dict[str, str]:
    """Each field of `info` but the clocks, with its type and its values."""
    values = defaultdict(list)
    for call in calls:
        for name, value in call.info.items():
            values[str(name)].append(value)
    fields = {}
    for name in (name for name in values if name not in clocks(0)):
        rarely = " Only some steps have it: use `info.get`." * (len(values[name]) < len(calls))
        computed = f" It is {quoted(spec.info[name], spec)}." if name in spec.info else ""
        fields[name] = f"{_summary(values[name])}.{computed}{rarely}"
    return fields


def _summary(values: list[Any]) -> str:
    first = values[0]
    if isinstance(first, bool | np.bool_):
        return "bool"
    if all(isinstance(value, str) for value in values):
        texts = ", ".join(map(reprlib.repr, list(dict.fromkeys(values))[:MOST_TEXTS]))
        return f"str, seen as {texts}"
    if all(isinstance(value, int | float | np.number) for value in values):
        kind = "int" if isinstance(first, int | np.integer) else "float"
        return f"{kind}, seen from {min(values):.3g} to {max(values):.3g} under random actions"
    if isinstance(first, np.ndarray):
        return f"an array of shape {first.shape}"
    return f"a {type(first).__name__}, such as {reprlib.repr(first)}"


def _observation(env: Any, spaces: Spaces) -> str:
    sentences = []
    for part in spaces.parts:
        space = env.observation_space
        for key in part.path:
            space = space[key]
        what = f"an array of shape {part.shape}" if part.shape else "a number"
        sentences.append(f"{expression_for(part.path)} is {what}, from {_spell(space)}.")
    return " ".join(sentences)


def _actions(env: Any, spaces: Spaces) -> str:
    actions = spaces.actions
    if actions.kind == "discrete":
        return f"An int from {actions.low[0]:g} to {actions.high[0]:g}."
    numbers = "floats" if actions.kind == "box" else "ints"
    return f"An array of {numbers} of shape {actions.shape}, from {_spell(env.action_space)}."


def _spell(space: Any) -> str:
    text = " ".join(str(space).split())
    return text if len(text) <= _MOST_SPACE_CHARS else f"a {type(space).__name__}"


def _ranges(calls: list[Call]) -> dict[str, tuple[float, float]]:
    values = defaultdict(list)
    sample = calls[:: 1 + len(calls) // 500]
    for call in sample:
        for name, value in signals(call.obs, call.info).items():
            values[name].append(value)
    return {
        name: (min(each), max(each)) for name, each in values.items() if len(each) == len(sample)
    }


def _capped(source: str) -> str:
    if len(source) <= MAX_CONTEXT_CHARS:
        return source
    kept = source[:MAX_CONTEXT_CHARS].rpartition("\n")[0]
    return f"{kept}\n# [{len(source) - len(kept):,} more characters are left out]\n"
