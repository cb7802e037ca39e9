"""How a MiniGrid task is described. All but its goal is read from its levels."""

from collections import defaultdict
from statistics import mean

import numpy as np

from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.catalog import TASKS
from rewardlab.engine.tasks.interface import Array, Vocabulary
from rewardlab.engine.tasks.minigrid import cells as c
from rewardlab.engine.tasks.minigrid.batch import MiniGridBatch
from rewardlab.engine.tasks.minigrid.planner import solve
from rewardlab.engine.tasks.spec import TaskSpec


def _numbered(names: tuple[str, ...]) -> str:
    return ", ".join(f"{number} {name}" for number, name in enumerate(names))


OBSERVATION = (
    "A signed integer array of shape (7, 7, 3): what the agent sees, turned so that it faces up. "
    "obs[column, row] is (type, colour, door state). The agent stands at obs[3, 6], which shows "
    "what it carries; the cell ahead is obs[3, 5]. Walls and closed doors hide what is behind "
    f"them. Types: {_numbered(c.TYPES)}. Colours: {_numbered(c.COLOURS)}. "
    "Door states: 0 open, 1 closed, 2 locked."
)
ACTIONS = (
    f"An int: {_numbered(c.ACTIONS)} (does nothing). Pick up, drop and toggle act on the cell "
    "ahead. The agent carries one thing at a time, and can't pick up while it carries. Toggling a "
    "locked door opens it if the agent carries the key of its colour, and the agent keeps the "
    "key. Toggling a box destroys it and leaves its contents, if any."
)


def grid_brief(spec: TaskSpec, levels: Array, mission: str) -> TaskBrief:
    max_steps, width, height = levels[0, c.MAX_STEPS : c.HEADER].tolist()
    stock_goal = TASKS[spec.env].goal if spec.env in TASKS else f"Its mission: {mission}."
    return TaskBrief(
        id=spec.env,
        name=spec.name,
        family="MiniGrid",
        goal=spec.goal or stock_goal,
        context=spec.context or "",
        observation=OBSERVATION,
        actions=ACTIONS,
        task_reward="1 - 0.9 * step_count / max_steps on the step that succeeds, otherwise 0.",
        info={
            "agent_pos": f"(x, y), a tuple of int, on a grid {width} wide and {height} high "
            "with its outer walls. x grows to the right and y downwards.",
            "agent_dir": "int: 0 right, 1 down, 2 left, 3 up.",
            "carrying": 'str: "nothing", or a colour and a type such as "yellow key".',
            "is_success": "bool: true on the step that solves the task.",
            "event_text": 'str: what this step did, or "" on most steps.',
            "step_count": "int: steps so far in this episode, from 1.",
            "max_steps": f"int: the time limit, {max_steps}.",
        },
        events=possible_events(levels),
        max_steps=max_steps,
        has_success=True,
        reward_scale=1.0,
    )


def grid_vocabulary(hide: tuple[str, ...] = ()) -> Vocabulary:
    carried = (f"{colour} {c.TYPES[kind]}" for kind in c.PORTABLE for colour in c.COLOURS)
    events = {
        template.format(colour=colour, type=c.TYPES[kind])
        for template in c.EVENTS
        for colour in c.COLOURS
        for kind in c.PORTABLE
    }
    texts = {"event_text": tuple(sorted(events)), "carrying": ("nothing", *carried)}
    return Vocabulary(
        actions=c.ACTIONS,
        texts={name: values for name, values in texts.items() if name not in hide},
        colours=c.COLOURS,
        channels=(("type", c.LAVA), ("colour", len(c.COLOURS) - 1), ("door state", c.LOCKED)),
        landmarks=((3, 5, "the cell ahead"), (3, 6, "the agent's own cell")),
    )


def possible_events(levels: Array) -> tuple[str, ...]:
    """The events that the objects in these levels allow."""
    cells = np.flatnonzero(np.bincount(levels[:, c.HEADER :].ravel())).tolist()
    colours = defaultdict(set)
    for cell in cells + [cell >> c.CONTENTS_SHIFT for cell in cells]:
        kind = cell & c.TYPE_BITS
        events = {
            c.DOOR: [c.OPENED, c.SHUT] + [c.UNLOCKED] * (cell >> c.STATE_SHIFT == c.LOCKED),
            c.KEY: [c.PICKED_UP, c.DROPPED],
            c.BALL: [c.PICKED_UP, c.DROPPED],
            c.BOX: [c.PICKED_UP, c.DROPPED, c.UNBOXED],
            c.LAVA: [c.BURNED],
            c.GOAL: [c.ARRIVED],
        }
        for event in events.get(kind, ()):
            if not (event == c.DROPPED and cell & c.TARGET):  # Picking it up ends the episode.
                colours[event, kind].add(c.COLOURS[(cell & c.OBJECT_BITS) >> c.COLOUR_SHIFT])
    return tuple(
        c.EVENTS[event].format(
            type=c.TYPES[kind], colour=min(found) if len(found) == 1 else "{colour}"
        )
        for (event, kind), found in sorted(colours.items())
    )


def usual_milestones(levels: Array) -> tuple[str, ...]:
    """What most planned solutions reach before they succeed, in their usual order."""
    ranks = defaultdict(list)
    for level in levels:
        batch = MiniGridBatch(level[None], size=1, seed=0)
        for action in solve(level) or []:
            batch.step(np.array([action]))
        for rank, milestone in enumerate(batch.milestones(0)):
            ranks[milestone].append(rank)
    usual = [milestone for milestone in ranks if len(ranks[milestone]) > len(levels) / 2]
    return tuple(sorted(usual, key=lambda milestone: mean(ranks[milestone])))
