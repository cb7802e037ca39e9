"""A MiniGrid task that runs on the kernel."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from rewardlab.engine.diagnosis.report import Script
from rewardlab.engine.diagnosis.trace import Grid, Scene
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.demos import demo_scenarios
from rewardlab.engine.tasks.fields.grid import GridSimulator
from rewardlab.engine.tasks.fields.simulator import Call
from rewardlab.engine.tasks.gym.source import source_of
from rewardlab.engine.tasks.hiding import without_hidden
from rewardlab.engine.tasks.interface import Array, Scenario, Vocabulary
from rewardlab.engine.tasks.minigrid import playback
from rewardlab.engine.tasks.minigrid.batch import MiniGridBatch
from rewardlab.engine.tasks.minigrid.description import (
    grid_brief,
    grid_vocabulary,
    usual_milestones,
)
from rewardlab.engine.tasks.minigrid.levels import capture, stock_environment, training_levels
from rewardlab.engine.tasks.minigrid.scenarios import planned, scenarios
from rewardlab.engine.tasks.spaces import grid_spaces
from rewardlab.engine.tasks.spec import TaskSpec

PLANNED_LEVELS = 5


class MiniGridTask:
    def __init__(self, spec: TaskSpec) -> None:
        self.spec = spec
        self.spaces = grid_spaces()
        self.edition = ""
        self.heartbeat: Callable[[], None] = lambda: None

    @cached_property
    def levels(self) -> Array:
        return training_levels(self.spec.env)

    def grants(self) -> None:
        return None

    def describe(self) -> TaskBrief:
        mission = self.simulator().reset(seed=0)[0]["mission"]
        milestones = usual_milestones(self.levels[:PLANNED_LEVELS])
        brief = grid_brief(self.spec, self.levels, mission)
        source = source_of(self.spec, stock_environment(self.spec.env))
        return without_hidden(brief.but(milestones=milestones, source=source), self.spec)

    def batch(self, size: int, seed: int) -> MiniGridBatch:
        return MiniGridBatch(self.levels, size, seed, self.spec.hide)

    def vocabulary(self) -> Vocabulary:
        return grid_vocabulary(self.spec.hide)

    def scenarios(self) -> list[Scenario]:
        return scenarios(planned(self.levels), demo_scenarios(self, True), self._world)

    def play(self, script: Script) -> list[Call]:
        return playback.calls(self._world(script.level), script, self.spec.hide)

    def scenes(self, script: Script) -> tuple[list[Grid], list[Scene]]:
        return playback.scenes(self._world(script.level), script)

    def rehearse(self, act: Callable[[Array], Array], levels: range) -> list[Script]:
        played = playback.rehearse(self.levels[levels], act)
        return [Script(level=n, actions=each) for n, each in zip(levels, played, strict=True)]

    def simulator(self) -> GridSimulator:
        env: Any = stock_environment(self.spec.env)
        return GridSimulator(env, env.unwrapped.max_steps, {}, hide=self.spec.hide)

    def _world(self, level: int) -> Array:
        if level < len(self.levels):
            world: Array = self.levels[level]
            return world
        simulator = self.simulator()  # A demo may have any seed.
        simulator.reset(seed=level)
        return capture(simulator.env.unwrapped)
