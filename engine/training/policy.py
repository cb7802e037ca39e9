"""A trained policy on the stock environment: acting, saving and loading."""

from collections.abc import Sequence
from os import PathLike
from typing import Any, Self

import numpy as np
import torch

from rewardlab.engine.frozen import Frozen
from rewardlab.engine.tasks.cache import to_npz
from rewardlab.engine.tasks.interface import Array, Task, load_task
from rewardlab.engine.training.network import ActorCritic, Shape
from rewardlab.engine.training.ppo import gumbel_noise, sample


class Header(Frozen):
    format: int = 1
    task: str
    shape: Shape


class Policy:
    """Samples its actions: with no memory and a partial view, the likeliest action can loop."""

    def __init__(self, task: Task, network: ActorCritic, seed: int | None) -> None:
        self._task = task
        self._network = network
        self._random = np.random.default_rng(seed)

    def __call__(self, observation: Any) -> Any:
        return self.act([observation])[0]

    def act(self, observations: Sequence[Any]) -> list[Any]:
        features = np.stack([self._task.features(observation) for observation in observations])
        return list(self.act_on_features(features).tolist())

    @torch.inference_mode()
    def act_on_features(self, features: Array) -> Array:
        noise = gumbel_noise(self._random, (len(features), self._network.shape.actions))
        return sample(self._network(features).numpy(), noise)

    def to_bytes(self) -> bytes:
        """Plain arrays, so that opening someone else's policy runs none of their code."""
        header = Header(task=self._task.id, shape=self._network.shape)
        weights = {name: tensor.numpy() for name, tensor in self._network.state_dict().items()}
        return to_npz({"header": header.model_dump_json(), **weights})

    @classmethod
    def load(cls, path: str | PathLike[str], seed: int | None) -> Self:
        with np.load(path) as stored:
            arrays = dict(stored)
        header = Header.model_validate_json(arrays.pop("header").item())
        with torch.random.fork_rng(devices=[]):  # Leave the caller's random numbers alone.
            network = ActorCritic(header.shape)
        network.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
        return cls(load_task(header.task), network, seed)
