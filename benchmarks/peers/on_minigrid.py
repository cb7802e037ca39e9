"""Stable-Baselines3 on stock minigrid, with RL Zoo's settings and a reward of ours.

Stops at 95% over 100 episodes, or after so many CPU-seconds. Prints the seconds and the success.
"""

import sys
import time
from pathlib import Path

import gymnasium
import torch
from minigrid.wrappers import FlatObsWrapper
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

from rewardlab.engine.reward.program import RewardProgram
from rewardlab.engine.tasks.fields.grid import GridSimulator

# The figures of hyperparams/ppo.yml in DLR-RM/rl-baselines3-zoo, where they aren't the defaults.
ENVIRONMENTS, SETTINGS = 8, {"n_steps": 128, "learning_rate": 2.5e-4}


class Shaped(gymnasium.Wrapper):
    def __init__(self, env, source):
        super().__init__(env)
        self.simulator = GridSimulator(env, env.unwrapped.max_steps, {})
        self.reward_fn = RewardProgram(source).instantiate()

    def reset(self, **settings):
        self.state = {}
        return self.simulator.reset(**settings)

    def step(self, action):
        observation, call = self.simulator.step(action)
        shaped, self.state, *_ = self.reward_fn(*call, self.state)
        return observation, shaped, call.terminated, call.truncated, call.info


def main(task, reward, seed, seconds):
    torch.set_num_threads(1)
    source = reward.read_text()
    environments = make_vec_env(
        lambda: FlatObsWrapper(Shaped(gymnasium.make(task), source)), ENVIRONMENTS, seed
    )
    model = PPO("MlpPolicy", VecNormalize(environments), seed=seed, **SETTINGS)
    started = time.process_time()

    def success():
        return sum(model.ep_success_buffer) / 100

    model.learn(10**9, lambda *_: success() < 0.95 and time.process_time() - started < seconds)
    print(time.process_time() - started, success())


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]), float(sys.argv[4]))
