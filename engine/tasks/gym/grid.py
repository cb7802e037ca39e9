"""What a MiniGrid task keeps of its family when it has rules that the kernel doesn't know."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from rewardlab.engine.diagnosis.report import Script
from rewardlab.engine.diagnosis.trace import Grid, Scene
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.fields.grid import GridSimulator
from rewardlab.engine.tasks.fields.simulator import Simulator
from rewardlab.engine.tasks.gym.batch import GymBatch
from rewardlab.engine.tasks.gym.blame import runs_environment
from rewardlab.engine.tasks.interface import Array, Step
from rewardlab.engine.tasks.minigrid.description import grid_brief
from rewardlab.engine.tasks.minigrid.levels import capture
from rewardlab.engine.tasks.minigrid.milestones import Sighting, milestones_of
from rewardlab.engine.tasks.minigrid.playback import drawn
from rewardlab.engine.tasks.spaces import Spaces
from rewardlab.engine.tasks.spec import TaskSpec

SAMPLED_LEVELS = 64


class GridBatch(GymBatch):
    def __init__(
        self, simulators: list[Simulator], spaces: Spaces, seed: int, heartbeat: Callable[[], None]
    ) -> None:
        super().__init__(simulators, spaces, seed, heartbeat)
        self._sightings: list[list[Sighting]] = [[] for _ in simulators]

    def reset(self, indices: NDArray[np.intp]) -> Array:
        for index in indices.tolist():
            self._sightings[index] = []
        return super().reset(indices)

    def step(self, actions: Array) -> Step:
        step = super().step(actions)
        for simulator, call, seen in zip(
            self._simulators, self._calls, self._sightings, strict=True
        ):
            assert isinstance(simulator, GridSimulator)
            if simulator.event and not call.info["is_success"]:
                core = simulator.env.unwrapped  # `info` may hide the pose.
                seen.append((simulator.event, [*map(int, core.agent_pos), int(core.agent_dir)]))
        return step

    def milestones(self, index: int) -> Iterable[str]:
        return milestones_of(self._sightings[index])


@runs_environment
def as_grid(brief: TaskBrief, spec: TaskSpec, simulator: Simulator) -> TaskBrief:
    """The general description, with what MiniGrid's own says better."""
    levels, missions = [], dict[str, None]()
    for seed in range(SAMPLED_LEVELS):
        missions[simulator.reset(seed=seed)[0].get("mission", "")] = None
        levels.append(capture(simulator.env.unwrapped))
    alike = np.stack([level for level in levels if len(level) == len(levels[0])])
    mission = next(iter(missions))
    if len(missions) > 1:
        mission = f'one for each level, such as "{mission}". Neither agent nor reward sees it'
    grid = grid_brief(spec, alike, mission)
    own = {
        name: brief.info[name]
        for name in brief.info
        if name not in grid.info or name == "max_steps"
    }
    if spec.success:
        own["is_success"] = brief.info["is_success"]
    taken = grid.model_dump(include={"family", "goal", "observation", "actions", "events"})
    return brief.but(**{**taken, "info": grid.info | own, "ranges": {}})


@runs_environment
def grid_scenes(simulator: Simulator, script: Script, steps: int) -> tuple[list[Grid], list[Scene]]:
    simulator.reset(seed=script.level)
    worlds = [capture(simulator.env.unwrapped)]
    for action in (script.actions + script.repeat * steps)[:steps]:
        simulator.step(action)
        worlds.append(capture(simulator.env.unwrapped))
    return drawn(worlds)
