"""Whole MiniGrid episodes: from a script, or from a policy."""

from collections.abc import Callable

import numpy as np

from rewardlab.engine.diagnosis.report import Script
from rewardlab.engine.diagnosis.trace import Grid, Scene
from rewardlab.engine.tasks.fields.simulator import Call
from rewardlab.engine.tasks.interface import Array, Step
from rewardlab.engine.tasks.minigrid import cells as c
from rewardlab.engine.tasks.minigrid import kernel
from rewardlab.engine.tasks.minigrid.batch import calls_of


def calls(level: Array, script: Script, hide: tuple[str, ...] = ()) -> list[Call]:
    actions = _actions(level, script)
    worlds, reward, terminated, truncated, events = kernel.unroll(level, actions)
    steps = Step(kernel.observe(worlds), reward, terminated, truncated, reward > 0)
    return list(map(Call._make, calls_of(steps, actions, worlds, events, hide)))


def scenes(level: Array, script: Script) -> tuple[list[Grid], list[Scene]]:
    return drawn([level, *kernel.unroll(level, _actions(level, script))[0]])


def drawn(worlds: list[Array]) -> tuple[list[Grid], list[Scene]]:
    grids: dict[bytes, int] = {}
    seen = []
    for world in worlds:
        x, y, direction, carried = world[: c.STEPS].tolist()
        grid = grids.setdefault(world[c.HEADER :].tobytes(), len(grids))
        seen.append(Scene(grid=grid, x=x, y=y, direction=direction, carried=carried))
    width, height = worlds[0][c.WIDTH : c.HEADER].tolist()
    every_cells = (tuple(np.frombuffer(cells, np.int32).tolist()) for cells in grids)
    return [Grid(width=width, height=height, cells=cells) for cells in every_cells], seen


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
