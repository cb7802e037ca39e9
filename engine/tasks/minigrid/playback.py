"""Whole MiniGrid episodes: from a script, or from a policy."""

from collections.abc import Callable

import numpy as np

from rewardlab.engine.diagnosis.report import Script
from rewardlab.engine.diagnosis.trace import Grid, Scene
from rewardlab.engine.tasks.interface import Array, Call
from rewardlab.engine.tasks.minigrid import cells as c
from rewardlab.engine.tasks.minigrid import kernel
from rewardlab.engine.tasks.minigrid.batch import reward_inputs


def calls(level: Array, script: Script) -> list[Call]:
    actions = _actions(level, script)
    worlds, reward, terminated, truncated, events = kernel.unroll(level, actions)
    images, infos = reward_inputs(kernel.observe(worlds), worlds, events, reward > 0)
    columns = (column.tolist() for column in (actions, reward, terminated, truncated))
    return list(map(Call, images, *columns, infos))


def scenes(level: Array, script: Script) -> tuple[list[Grid], list[Scene]]:
    grids: dict[bytes, int] = {}
    drawn = []
    for world in [level, *kernel.unroll(level, _actions(level, script))[0]]:
        x, y, direction, carried = world[: c.STEPS].tolist()
        grid = grids.setdefault(world[c.HEADER :].tobytes(), len(grids))
        drawn.append(Scene(grid=grid, x=x, y=y, direction=direction, carried=carried))
    width, height = level[c.WIDTH : c.HEADER].tolist()
    every_cells = (tuple(np.frombuffer(cells, level.dtype).tolist()) for cells in grids)
    return [Grid(width=width, height=height, cells=cells) for cells in every_cells], drawn


def rehearse(levels: Array, act: Callable[[Array], Array]) -> list[tuple[int, ...]]:
    """The actions that a policy takes on each level."""
    played: list[list[int]] = [[] for _ in levels]
    worlds, going = levels.copy(), np.arange(len(levels))
    while len(going):
        actions = act(kernel.observe(worlds))
        for index, action in zip(going.tolist(), actions.tolist(), strict=True):
            played[index].append(action)
        _, terminated, truncated, _ = kernel.step(worlds, actions)
        worlds, going = worlds[~(terminated | truncated)], going[~(terminated | truncated)]
    return list(map(tuple, played))


def _actions(level: Array, script: Script) -> Array:
    limit = int(level[c.MAX_STEPS])
    return np.array((script.actions + script.repeat * limit)[:limit], np.int64)


def compile_kernel() -> None:
    """Load the kernel's machine code now, so that forked workers needn't."""
    world = np.full(c.HEADER + 9, c.EMPTY, np.int32)
    world[: c.HEADER] = 1, 1, 0, 0, 0, 1, 3, 3
    calls(world, Script(level=0, actions=(c.DONE,)))
    rehearse(world[None], lambda features: np.zeros(1, np.int64))
