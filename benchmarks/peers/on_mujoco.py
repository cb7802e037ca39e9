"""The peer on MuJoCo: Stable-Baselines3 with RL Zoo's settings. Prints CPU-seconds per step."""

import sys
import time

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

STEPS = 20_000
# The figures of hyperparams/ppo.yml in DLR-RM/rl-baselines3-zoo.
NAMES = (
    *("batch_size", "n_epochs", "gamma", "gae_lambda", "learning_rate"),
    *("ent_coef", "clip_range", "max_grad_norm", "vf_coef"),
)
SETTINGS = {
    "HalfCheetah-v4": (64, 20, 0.98, 0.92, 2.0633e-05, 0.000401762, 0.1, 0.8, 0.58096),
    "Hopper-v4": (32, 5, 0.999, 0.99, 9.80828e-05, 0.00229519, 0.2, 0.7, 0.835671),
}
NETWORK = {
    "log_std_init": -2,
    "ortho_init": False,
    "activation_fn": torch.nn.ReLU,
    "net_arch": {"pi": [256, 256], "vf": [256, 256]},
}


def main(task, seed):
    torch.set_num_threads(1)
    settings = dict(zip(NAMES, SETTINGS[task], strict=True))
    environment = VecNormalize(make_vec_env(task), gamma=settings["gamma"])
    model = PPO("MlpPolicy", environment, n_steps=512, policy_kwargs=NETWORK, seed=seed, **settings)
    model.learn(512)  # Its start-up isn't counted, though ours is.
    started = time.process_time()
    model.learn(STEPS)
    print((time.process_time() - started) / model.num_timesteps)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
