"""A trained policy on the stock environment: acting, saving and loading."""

from collections.abc import Sequence
from os import PathLike
from typing import Any, Self

import numpy as np
import torch

from rewardlab.engine.frozen import Frozen
from rewardlab.engine.spec import Learner
from rewardlab.engine.tasks.cache import to_npz
from rewardlab.engine.tasks.interface import Array
from rewardlab.engine.tasks.spaces import Spaces
from rewardlab.engine.training.network import ActorCritic


class Header(Frozen):
    """All that is needed to build the network again, and to feed it."""

    format: int = 1
    spaces: Spaces
    learner: Learner


class Policy:
    """Samples its actions, as in training.

    The likeliest actions are another policy: on a grid it can loop, and a hopper can fall.
    """

    def __init__(self, header: Header, network: ActorCritic, seed: int | None) -> None:
        self._header = header
        self._network = network
        self._random = np.random.default_rng(seed)

    def __call__(self, observation: Any) -> Any:
        return self.act([observation])[0]

    def act(self, observations: Sequence[Any]) -> list[Any]:
        spaces = self._header.spaces
        return spaces.actions.decode(self.act_on_features(spaces.features(observations)))

    def act_on_features(self, features: Array) -> Array:
        distribution, outputs = self._network.distribution, self._network.forward(features)
        noise = distribution.noise(self._random, len(features))
        return distribution.applied(distribution.sample(outputs, noise))

    def to_bytes(self) -> bytes:
        """Plain arrays, so that opening someone else's policy runs none of their code."""
        weights = {name: tensor.numpy() for name, tensor in self._network.state_dict().items()}
        return to_npz({"header": self._header.model_dump_json(), **weights})

    @classmethod
    def load(cls, path: str | PathLike[str], seed: int | None) -> Self:
        with np.load(path) as stored:
            arrays = dict(stored)
        header = Header.model_validate_json(arrays.pop("header").item())
        with torch.random.fork_rng(devices=[]):  # Leave the caller's random numbers alone.
            network = ActorCritic(header.spaces, header.learner)
        network.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
        return cls(header, network, seed)
