"""Prints the CPU-seconds of a bare step, then of a step of Stable-Baselines3 with its defaults."""

import sys
import time

import torch
from gymnasium.spaces import Dict
from stable_baselines3 import PPO

from rewardlab.engine.tasks.gym.loading import load_environment
from rewardlab.engine.tasks.resolve import resolve_task

UPDATES = 4


def bare_step(env, steps):
    """Random actions, drawn beforehand. Resets count, as they do in training."""
    actions = [env.action_space.sample() for _ in range(steps)]
    env.reset(seed=0)
    started = time.process_time()
    for action in actions:
        _, _, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            env.reset()
    return (time.process_time() - started) / steps


def trained_step(env, seed):
    policy = "MultiInputPolicy" if isinstance(env.observation_space, Dict) else "MlpPolicy"
    model = PPO(policy, env, seed=seed)
    model.learn(1)  # Warm up, as our fork server does.
    started = time.process_time()
    model.learn(UPDATES * model.n_steps)
    return (time.process_time() - started) / model.num_timesteps


if __name__ == "__main__":
    torch.set_num_threads(1)
    task, steps, seed = resolve_task(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    print(bare_step(load_environment(task), steps), trained_step(load_environment(task), seed))
