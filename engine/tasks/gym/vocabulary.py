"""What the checker can know of an environment's values without having seen them."""

from functools import reduce
from operator import getitem
from typing import TYPE_CHECKING

from rewardlab.engine.tasks.gym.layout import expression_for
from rewardlab.engine.tasks.interface import Vocabulary

if TYPE_CHECKING:
    from rewardlab.engine.tasks.gym.task import GymTask

_NO_BOUND = 1e30
_NEVER_NEGATIVE = {"reaching": ["distance_to_target"], "locomotion": ["control_cost"]}


def gym_vocabulary(task: "GymTask") -> Vocabulary:
    actions = task.spaces.actions
    bounds: dict[str, tuple[float | None, float | None]]
    bounds = {f'info["{name}"]': (0.0, None) for name in _NEVER_NEGATIVE.get(task.family, ())}
    bounds['info["step_count"]'] = (1, task.max_steps)
    known = {"bounds": bounds, "repeatable": task.repeatable}
    if task.spaces.grid:
        from rewardlab.engine.tasks.minigrid.description import grid_vocabulary  # It loads numba.

        grid = grid_vocabulary(task.spec.hide)
        return grid.but(**known | {"actions": grid.actions[: actions.choices[0]]})
    for part in task.spaces.parts:
        space = reduce(getitem, part.path, task.own.env.observation_space)
        if hasattr(space, "low") and len(part.shape) == 1:
            for index, ends in enumerate(zip(space.low.tolist(), space.high.tolist(), strict=True)):
                low, high = (end if abs(end) < _NO_BOUND else None for end in ends)
                bounds[expression_for((*part.path, index))] = (low, high)
    names: tuple[str, ...] = ()
    if actions.kind == "discrete":
        first, last = int(actions.low[0] or 0), int(actions.high[0] or 0)
        bounds["action"] = (first, last)
        # A name is looked up by the action's value.
        names = tuple(f"action {number}" for number in range(last + 1)) if first >= 0 else ()
    return Vocabulary.model_validate(known | {"actions": names})
