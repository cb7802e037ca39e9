"""A Gymnasium environment as a task. It is never changed, only built, reset and stepped."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain, cycle
from pathlib import Path
from typing import Any

import numpy as np

from rewardlab.engine.diagnosis.report import Script
from rewardlab.engine.diagnosis.trace import Grid, Scene
from rewardlab.engine.errors import UsageError
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.catalog import TASKS, family_of
from rewardlab.engine.tasks.editions import edition
from rewardlab.engine.tasks.fields.families import SIMULATORS
from rewardlab.engine.tasks.fields.simulator import Call, Simulator
from rewardlab.engine.tasks.gym import survey
from rewardlab.engine.tasks.gym.batch import GymBatch, features_of
from rewardlab.engine.tasks.gym.blame import runs_environment
from rewardlab.engine.tasks.gym.description import gym_brief
from rewardlab.engine.tasks.gym.layout import read_spaces
from rewardlab.engine.tasks.gym.loading import is_grid, load_environment, stated_limit
from rewardlab.engine.tasks.gym.source import source_of
from rewardlab.engine.tasks.gym.vocabulary import gym_vocabulary
from rewardlab.engine.tasks.hiding import without_hidden
from rewardlab.engine.tasks.interface import Array, Scenario, Vocabulary
from rewardlab.engine.tasks.resolve import check_expressions
from rewardlab.engine.tasks.search.scenarios import gym_scenarios
from rewardlab.engine.tasks.signals import signals
from rewardlab.engine.tasks.spaces import grid_spaces
from rewardlab.engine.tasks.spec import Family, Grants, TaskSpec

FEWEST_REHEARSALS = 3
REHEARSED_STEPS = 2500
REPEATED_STEPS = 25


class GymTask:
    def __init__(self, spec: TaskSpec) -> None:
        check_expressions(spec)  # A suite changes its tasks after they are resolved.
        self.spec = spec
        self.heartbeat: Callable[[], None] = lambda: None
        self._env = env = load_environment(spec)
        grid = is_grid(env)
        self.family: Family = family_of(spec) or ("MiniGrid" if grid else "Gymnasium")
        self.spaces = grid_spaces(int(env.action_space.n)) if grid else read_spaces(env)
        self.source = "" if spec.env in TASKS else source_of(spec, env)
        self._limit = spec.max_steps or stated_limit(env)
        self._wake(self._around(env, survey.PATIENCE))
        self.edition = edition(spec)

    @cached_property
    def random_episodes(self) -> list[list[Call]]:
        """With the hidden fields too, so that their names can be checked."""
        simulator = self._around(self._env, self._limit or survey.PATIENCE, hiding=False)
        return survey.random_episodes(simulator, self.spaces, self.heartbeat)

    @cached_property
    def max_steps(self) -> int:
        return self._limit or survey.measured_limit(self.random_episodes)

    @cached_property
    def own(self) -> Simulator:
        """The one that plays scripts."""
        return self._around(self._env, self.max_steps)

    def grants(self) -> Grants | None:
        allowed = self.spec.allow
        if not self.spec.folder:
            return None if allowed == Grants() else allowed
        home = self.spec.factory[0].parent if self.spec.factory else Path(self.spec.folder)
        # Hidden entries are where keys are kept: `.env`, `.ssh`, `.git`.
        assets = (str(each) for each in home.iterdir() if not each.name.startswith("."))
        return allowed.but(read=(*assets, *allowed.read))

    def describe(self) -> TaskBrief:
        episodes, limit = self.random_episodes, self.max_steps
        if self.spec.max_steps and (sooner := survey.own_limit(episodes) or limit) < limit:
            raise UsageError(
                f"The environment ends its episodes by itself after {sooner:,} steps, so a time "
                f"limit of {limit:,} would never be reached. Lengthen it in the environment."
            )
        brief = gym_brief(self.spec, self._env, self.spaces, episodes, limit, self.source)
        if self.spaces.grid:
            brief = _grid().as_grid(brief, self.spec, self.own)
        return without_hidden(brief, self.spec, self.source)

    def batch(self, size: int, seed: int) -> GymBatch:
        kind: type[GymBatch] = _grid().GridBatch if self.spaces.grid else GymBatch
        return kind([self.simulator() for _ in range(size)], self.spaces, seed, self.heartbeat)

    def simulator(self) -> Simulator:
        return self._around(self.another_environment(), self.max_steps)

    def another_environment(self) -> Any:
        env = load_environment(self.spec)
        if env.unwrapped is self._env.unwrapped:
            raise UsageError(
                f"{self.spec.name} returns the same environment each time, and training steps "
                "several side by side. Have it build a new one."
            )
        return env

    def vocabulary(self) -> Vocabulary:
        return gym_vocabulary(self)

    def scenarios(self) -> list[Scenario]:
        return gym_scenarios(self, self.describe().has_success)

    @cached_property
    def repeatable(self) -> bool:
        """Whether the same seed and actions give the same episode."""
        actions = (self.spaces.actions.to_script(call.action) for call in self.random_episodes[0])
        script = Script(level=0, actions=tuple(actions)[:REPEATED_STEPS])
        plays = [
            [signals(call.obs, {"reward": call.reward}) for call in self.play(script)]
            for _ in range(3)
        ]
        return plays[0] == plays[1] == plays[2]

    @runs_environment
    def start(self, level: int) -> Any:
        """Reset `own` to this level, even if the environment doesn't pass its seed on."""
        survey.seed_globals(level)
        self._env.unwrapped.np_random = np.random.default_rng(level)
        return self.own.reset(seed=level)[0]

    @runs_environment
    def play(self, script: Script) -> list[Call]:
        self.start(script.level)
        calls: list[Call] = []
        for action in chain(script.actions, cycle(script.repeat)):
            self.heartbeat()
            calls.append(self.own.step(self.spaces.actions.from_script(action))[1])
            if calls[-1].terminated or calls[-1].truncated:
                break
        return calls

    def scenes(self, script: Script) -> tuple[list[Grid], list[Scene]]:
        if not self.spaces.grid:
            return [], []
        grids, scenes = _grid().grid_scenes(self.own, script, len(self.play(script)))
        return grids, scenes

    def rehearse(self, act: Callable[[Array], Array], levels: range) -> list[Script]:
        scripts: list[Script] = []
        for level in levels:
            taken = map(self.spaces.actions.to_script, self._follow(act, level))
            scripts.append(Script(level=level, actions=tuple(taken)))
            steps = sum(len(script.actions) for script in scripts)
            if len(scripts) >= FEWEST_REHEARSALS and steps >= REHEARSED_STEPS:
                break
        return scripts

    def _follow(self, act: Callable[[Array], Array], level: int) -> Iterator[Any]:
        observation, step = self.start(level), runs_environment(self.own.step)
        while True:
            self.heartbeat()
            [action] = self.spaces.actions.decode(act(features_of(self.spaces, [observation])))
            observation, call = step(action)
            yield call.action
            if call.terminated or call.truncated:
                return

    def _around(self, env: Any, max_steps: int, hiding: bool = True) -> Simulator:
        spec, hide = self.spec, self.spec.hide if hiding else ()
        return SIMULATORS[self.family](env, max_steps, spec.expressions, spec.reward, hide)

    @runs_environment
    def _wake(self, simulator: Simulator) -> None:
        """Environments put off imports and compiling until their first step: before the sandbox."""
        simulator.reset(seed=0)
        rows = survey.random_rows(self.spaces, np.random.default_rng(0), 1)
        simulator.step(self.spaces.actions.decode(rows)[0])


def _grid() -> Any:
    # Imported late: it loads numba, which other environments do without.
    from rewardlab.engine.tasks.gym import grid

    return grid
