"""Random network distillation (Burda et al., 2019): a bonus for observations that are new."""

import numpy as np
import torch
from torch import Tensor, nn

from rewardlab.engine.tasks.interface import Array
from rewardlab.engine.training.optimiser import ClippedAdam, flatten
from rewardlab.engine.training.scaling import Moments, RewardScaler

WIDTHS = (256, 256, 128)
"""Those of arXiv 2605.28918, §5.2. The rest are Burda's."""
LEARNING_RATE = 1e-4
CLIP = 5
MINIBATCH = 256
FULL_BATCH_ENVIRONMENTS = 32
"""With more, the predictor learns from a sample, so that novelty fades no faster."""


class Rnd:
    def __init__(self, inputs: int, environments: int, random: np.random.Generator) -> None:
        self._target, self._predictor = _network(inputs).requires_grad_(False), _network(inputs)
        self._weights, self._gradient = flatten(self._predictor)
        self._optimiser = ClippedAdam(self._weights, self._gradient, max_grad_norm=np.inf)
        self._moments = Moments((inputs,))
        self._scaler = RewardScaler(environments)
        self._random = random

    def bonus(self, reached: Array, dones: Array, gamma: float) -> Array:
        """For a rollout, steps by environments, in units of its own return's deviation."""
        rows = reached.reshape(dones.size, -1)
        self._moments.add(rows)
        centre, spread = (
            x.astype(np.float32) for x in (self._moments.mean, self._moments.deviation)
        )
        inputs = torch.from_numpy(((rows - centre) / spread).clip(-CLIP, CLIP))
        with torch.no_grad():
            targets = self._target(inputs)
            errors = (self._predictor(inputs) - targets).square().mean(1)
        share = min(1.0, FULL_BATCH_ENVIRONMENTS / dones.shape[1])
        order = torch.from_numpy(self._random.permutation(len(rows))[: int(len(rows) * share)])
        for chosen in torch.split(order, MINIBATCH):
            self._learn(inputs[chosen], targets[chosen])
        # After an episode's last step comes another's first observation, which it didn't reach.
        surprise = errors.numpy().reshape(dones.shape) * ~dones
        return self._scaler.scale(surprise, np.zeros_like(dones), gamma)

    def _learn(self, inputs: Tensor, targets: Tensor) -> None:
        self._gradient.zero_()
        nn.functional.mse_loss(self._predictor(inputs), targets).backward()  # type: ignore[no-untyped-call]
        self._optimiser.descend(LEARNING_RATE)


def _network(inputs: int) -> nn.Sequential:
    first, second, last = map(nn.Linear, (inputs, *WIDTHS), WIDTHS)
    return nn.Sequential(first, nn.ReLU(), second, nn.ReLU(), last)
