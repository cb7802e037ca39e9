"""Environments as a user would write them, in a folder of their own."""

import textwrap

_TEMPLATE = """\
import os, socket, subprocess, tempfile, threading
from pathlib import Path
import gymnasium, numpy as np
from gymnasium.spaces import *
HERE = Path(__file__).parent
class Own(gymnasium.Env):
    observation_space = {observations}
    action_space = {actions}
    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.observation_space.seed(seed)
        self.t, self.obs = 0, self.observation_space.sample()
        {reset}
        return self.obs, {{}}
    def step(self, action):
        self.t += 1
        obs, reward, done, info = self.obs, 0.0, False, {{}}
{step}
        return obs, reward, done, {truncated}, info
"""
RESET_LINE, STEP_LINE = 13, 18


def write_environment(
    folder,
    step="pass",
    reset="pass",
    observations="Box(-1, 1, (2,))",
    actions="Discrete(2)",
    truncated="self.t >= 10",
    settings="",
):
    """Returns its task file."""
    folder.mkdir(exist_ok=True)
    step = textwrap.indent(step, " " * 8)
    parts = {"observations": observations, "actions": actions, "truncated": truncated}
    (folder / "own.py").write_text(_TEMPLATE.format(step=step, reset=reset, **parts))
    (folder / "task.toml").write_text(f'env = "own.py:Own"\n{settings}')
    return folder / "task.toml"
