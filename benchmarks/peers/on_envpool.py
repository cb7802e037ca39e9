"""The peer: Stable-Baselines3 on EnvPool, with no Python reward. Prints steps per CPU-second."""

import sys
import time

import envpool
import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv

ENVIRONMENTS, ROLLOUT = 128, 32


class EnvPoolImages(VecEnv):
    """EnvPool as a VecEnv over the flattened image, doing as little per step as SB3 allows."""

    render_mode = None

    def __init__(self, task, seed):
        self.pool = envpool.make(
            task, env_type="gymnasium", num_envs=ENVIRONMENTS, num_threads=1, seed=seed
        )
        self.no_infos = [{} for _ in range(ENVIRONMENTS)]
        images = spaces.Box(0, 1, (147,), np.float32)
        super().__init__(ENVIRONMENTS, images, self.pool.action_space)

    @staticmethod
    def flatten(observations):
        return observations["image"].reshape(-1, 147) * np.float32(0.1)

    def reset(self):
        return self.flatten(self.pool.reset()[0])

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        observations, rewards, terminated, truncated, _ = self.pool.step(self.actions)
        images, done, infos = self.flatten(observations), terminated | truncated, self.no_infos
        if done.any():
            ended, infos = np.flatnonzero(done), list(infos)
            for i in ended:
                infos[i] = {
                    "terminal_observation": images[i].copy(),
                    "TimeLimit.truncated": not terminated[i],
                }
            images[ended] = self.flatten(self.pool.reset(ended)[0])
        return images, rewards, done, infos

    def get_attr(self, attr_name, indices=None):
        return [getattr(self, attr_name)] * self.num_envs

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False] * self.num_envs

    close = set_attr = env_method = None  # Abstract in VecEnv, and never called by `learn`.


def main(task, steps, seed):
    torch.set_num_threads(1)
    environment = EnvPoolImages(task, seed)
    model = PPO("MlpPolicy", environment, n_steps=ROLLOUT, batch_size=1024, n_epochs=2, seed=seed)
    model.learn(ENVIRONMENTS * ROLLOUT)  # Warm up, as our fork server does.
    started = time.process_time()
    model.learn(steps)
    print(model.num_timesteps / (time.process_time() - started))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
