"""The actor-critic: one trunk, with action logits and the value as its outputs."""

from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from rewardlab.engine.frozen import Frozen
from rewardlab.engine.tasks.interface import Array
from rewardlab.engine.tasks.minigrid.cells import IMAGE_SIZE
from rewardlab.engine.training.embedding import GridEmbedding


class Shape(Frozen):
    """All that is needed to build a network again."""

    first_layer: Literal["embedding", "dense"]
    hidden: int
    actions: int


class ActorCritic(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        sparse = shape.first_layer == "embedding"
        self.first = GridEmbedding(shape.hidden) if sparse else ScaledImage(shape.hidden)
        self.activation = torch.relu if sparse else torch.tanh
        self.second = _linear(shape.hidden, shape.hidden)
        self.heads = _linear(shape.hidden, shape.actions + 1, gain=1)
        with torch.no_grad():
            self.heads.weight[:-1] *= 0.01  # Start from a near-uniform policy.

    def forward(self, features: Array) -> Tensor:
        """One row for each row of `features`: the logits, then the value."""
        # Calling layers as modules would cost as much as the sums, on a batch this small.
        second, heads = self.second, self.heads
        hidden = self.activation(self.first.forward(features))
        hidden = self.activation(linear(hidden, second.weight, second.bias))
        return linear(hidden, heads.weight, heads.bias)


class ScaledImage(nn.Module):
    """The paper's input: the image's raw numbers, divided by 10."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.linear = _linear(IMAGE_SIZE, width)

    def forward(self, features: Array) -> Tensor:
        image, layer = features[:, :IMAGE_SIZE] / np.float32(10), self.linear
        return linear(torch.from_numpy(image), layer.weight, layer.bias)


def _linear(inputs: int, outputs: int, gain: float = 2**0.5) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.orthogonal_(layer.weight, gain)
    nn.init.zeros_(layer.bias)
    return layer
