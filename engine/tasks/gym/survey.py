"""Plays an environment at random, to learn what its spaces don't tell."""

import random as python_random
from collections.abc import Callable
from typing import Any

import numpy as np

from rewardlab.engine.errors import UsageError
from rewardlab.engine.tasks.fields.simulator import Call, Simulator
from rewardlab.engine.tasks.gym.batch import features_of, finite
from rewardlab.engine.tasks.gym.blame import runs_environment
from rewardlab.engine.tasks.spaces import Array, Spaces

ENOUGH_STEPS = 1000
EPISODES = range(2, 20)
PATIENCE = 20_000
"""An environment that states no time limit must end within this many random steps."""
SHORTEST_IMPOSED_LIMIT = 1000


@runs_environment
def random_episodes(
    simulator: Simulator, spaces: Spaces, heartbeat: Callable[[], None]
) -> list[list[Call]]:
    random = np.random.default_rng(0)
    seed_globals(0)
    episodes: list[list[Call]] = []
    while len(episodes) < EPISODES.start or (
        len(episodes) < EPISODES.stop and sum(map(len, episodes)) < ENOUGH_STEPS
    ):
        observation: Any = simulator.reset(seed=len(episodes))[0]
        features_of(spaces, [observation])
        calls: list[Call] = []
        while not (calls and (calls[-1].terminated or calls[-1].truncated)):
            heartbeat()
            [action] = spaces.actions.decode(random_rows(spaces, random, 1))
            observation, call = simulator.step(action)
            features_of(spaces, [observation])
            calls.append(call)
        finite(np.array([call.reward for call in calls]), "reward")
        episodes.append(calls)
    return episodes


def seed_globals(seed: int) -> None:
    """Many environments draw from these, whatever seed they are reset with."""
    python_random.seed(seed)
    np.random.seed(seed)


def random_rows(spaces: Spaces, random: np.random.Generator, count: int) -> Array:
    """Uniformly random actions, as the learner's rows."""
    actions = spaces.actions
    if actions.kind == "box":
        return random.uniform(-1, 1, (count, actions.size))
    rows = random.integers(actions.choices, size=(count, actions.size))
    return rows[:, 0] if actions.kind == "discrete" else rows


def measured_limit(episodes: list[list[Call]]) -> int:
    """The time limit of an environment that states none, from episodes cut off at `PATIENCE`."""
    longest = max(map(len, episodes))
    if longest >= PATIENCE:
        raise UsageError(
            f"An episode of this environment didn't end in {PATIENCE:,} random steps. Give it a "
            "time limit: --max-steps N, or `max_steps = N` in a task file."
        )
    # A trained policy might never end an episode that random actions end soon.
    return own_limit(episodes) or max(SHORTEST_IMPOSED_LIMIT, 2 * longest)


def own_limit(episodes: list[list[Call]]) -> int | None:
    """Where it always truncates at one length. Some also truncate on leaving their bounds."""
    lengths = [len(episode) for episode in episodes if episode[-1].truncated]
    longest = max(map(len, episodes))
    return longest if len(lengths) > 1 and min(lengths) == longest else None
