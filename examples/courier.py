"""A sparse task: fetch a parcel from one corner of a yard, and deliver it to another."""

import gymnasium
import numpy as np

YARD = 10.0
REACH = 0.4
CORNERS = np.array([[1.0, 1.0], [1.0, 9.0], [9.0, 1.0], [9.0, 9.0]])


class Courier(gymnasium.Env):
    """A cart with momentum. Only a delivery pays, and random driving almost never makes one."""

    action_space = gymnasium.spaces.Box(-1, 1, (2,))  # Thrust along x and y.
    observation_space = gymnasium.spaces.Dict(
        velocity=gymnasium.spaces.Box(-1, 1, (2,), float),
        parcel=gymnasium.spaces.Box(-YARD, YARD, (2,), float),  # Both as seen from the cart.
        address=gymnasium.spaces.Box(-YARD, YARD, (2,), float),
        loaded=gymnasium.spaces.Discrete(2),
    )

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.position, self.velocity = self.np_random.uniform(4, 6, 2), np.zeros(2)
        places = self.np_random.permutation(CORNERS)[:2]
        self.parcel, self.address = places + self.np_random.uniform(-0.5, 0.5, (2, 2))
        self.loaded = False
        return self._observe(), {}

    def step(self, action):
        self.velocity = 0.8 * self.velocity + 0.06 * np.clip(action, -1, 1)
        self.position = np.clip(self.position + self.velocity, 0, YARD)
        to_parcel = float(np.linalg.norm(self.parcel - self.position))
        to_address = float(np.linalg.norm(self.address - self.position))
        self.loaded = self.loaded or to_parcel < REACH
        delivered = self.loaded and to_address < REACH
        info = {"to_parcel": to_parcel, "to_address": to_address, "is_success": delivered}
        return self._observe(), float(delivered), delivered, False, info

    def _observe(self):
        return {
            "velocity": self.velocity,
            "parcel": np.zeros(2) if self.loaded else self.parcel - self.position,
            "address": self.address - self.position,
            "loaded": int(self.loaded),
        }


def make():
    return gymnasium.wrappers.TimeLimit(Courier(), max_episode_steps=120)
