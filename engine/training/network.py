"""The actor-critic. Its outputs are the action distribution's parameters, then the value."""

from collections.abc import Callable
from functools import cached_property
from typing import Protocol

import numpy as np
import torch
from torch import Tensor, nn

from rewardlab.engine.spec import Learner
from rewardlab.engine.tasks.interface import Array
from rewardlab.engine.tasks.minigrid.cells import IMAGE_SIZE
from rewardlab.engine.tasks.spaces import Spaces
from rewardlab.engine.training.distributions import Categorical, Gaussian
from rewardlab.engine.training.embedding import GridEmbedding, active_rows
from rewardlab.engine.training.layers import Affine, activate, through_activation, views
from rewardlab.engine.training.optimiser import flatten
from rewardlab.engine.training.scaling import CLIP, Moments

# Starts from a near-uniform policy.
_POLICY_GAIN = 0.01

Backward = Callable[[Array], None]
"""Takes the loss's gradient at the outputs, and writes the parameters' gradients."""


class FirstLayer(Protocol):
    def forward(self, inputs: Array) -> Array: ...

    def learn(self, inputs: Array, slope: Array) -> None: ...


Layers = tuple[FirstLayer, Affine, Affine]


class ActorCritic(nn.Module):
    def __init__(self, spaces: Spaces, learner: Learner) -> None:
        super().__init__()
        self.distribution: Categorical | Gaussian = (
            Gaussian(spaces.actions, learner.log_std, learner.squash)
            if spaces.actions.kind == "box"
            else Categorical(spaces.actions)
        )
        outputs = self.distribution.width
        self.body: Towers | GridTrunk = (
            Towers(spaces.width, learner, outputs)
            if learner.network == "towers"
            else GridTrunk(learner, outputs)
        )
        self._relu = learner.activation == "relu"
        self.weights, self.gradient = flatten(self.requires_grad_(False))

    def forward(self, features: Array) -> Array:
        return self.differentiable(features)[0]

    def differentiable(self, features: Array) -> tuple[Array, Backward]:
        body, relu = self.body, self._relu
        first, second, last = body.layers
        inputs = body.inputs(features)
        lower = activate(first.forward(inputs), relu)
        upper = activate(second.forward(lower), relu)

        def backward(slope: Array) -> None:
            slope = through_activation(last.backward(upper, body.split(slope)), upper, relu)
            slope = through_activation(second.backward(lower, slope), lower, relu)
            first.learn(inputs, slope)

        return body.join(last.forward(upper)), backward


class GridTrunk(nn.Module):
    """For MiniGrid: policy and value share two layers."""

    lacks_scale = False

    def __init__(self, learner: Learner, outputs: int) -> None:
        super().__init__()
        self._sparse, hidden = learner.network == "embedding", learner.hidden
        self.first: GridEmbedding | nn.ModuleDict = (
            GridEmbedding(hidden)
            if self._sparse
            else nn.ModuleDict({"linear": _linear(IMAGE_SIZE, hidden)})
        )
        self.second = _linear(hidden, hidden)
        self.heads = _linear(hidden, outputs + 1, gain=1)
        with torch.no_grad():
            self.heads.weight[:-1] *= _POLICY_GAIN

    @cached_property
    def layers(self) -> Layers:
        first = self.first
        return (
            first if isinstance(first, GridEmbedding) else _affine(first["linear"]),
            _affine(self.second),
            _affine(self.heads),
        )

    def inputs(self, features: Array) -> Array:
        """The paper's are the image's raw numbers, divided by 10."""
        return active_rows(features) if self._sparse else features[:, :IMAGE_SIZE] / np.float32(10)

    def join(self, outputs: Array) -> Array:
        only: Array = outputs[0]
        return only

    def split(self, slope: Array) -> Array:
        return slope[None]

    def adapt(self, features: Array) -> None:
        """Its inputs have a fixed scale."""


class Towers(nn.Module):
    """Policy and value apart, two layers each, on normalised features. They run as one stack."""

    centre: Tensor
    spread: Tensor

    def __init__(self, inputs: int, learner: Learner, outputs: int) -> None:
        super().__init__()
        hidden = learner.hidden
        self.first, self.first_bias = _pair(inputs, hidden)
        self.second, self.second_bias = _pair(hidden, hidden)
        self.last, self.last_bias = _pair(hidden, outputs, gains=(_POLICY_GAIN, 1))
        self.register_buffer("centre", torch.zeros(inputs))
        self.register_buffer("spread", torch.ones(inputs))
        self._scale = self.centre.numpy(), self.spread.numpy()  # Views, so loading updates them.
        self._moments = Moments((inputs,))

    @cached_property
    def layers(self) -> Layers:
        return (
            Affine(*views(self.first), *views(self.first_bias)),
            Affine(*views(self.second), *views(self.second_bias)),
            Affine(*views(self.last), *views(self.last_bias)),
        )

    def inputs(self, features: Array) -> Array:
        centre, spread = self._scale
        normalised: Array = ((features - centre) / spread).clip(-CLIP, CLIP)
        return normalised

    def join(self, outputs: Array) -> Array:
        """The value's tower is as wide as the policy's, and only its first output counts."""
        return np.concatenate([outputs[0], outputs[1, :, :1]], axis=1)

    def split(self, slope: Array) -> Array:
        stacked = np.zeros((2, len(slope), slope.shape[1] - 1), np.float32)
        stacked[0], stacked[1, :, 0] = slope[:, :-1], slope[:, -1]
        return stacked

    @property
    def lacks_scale(self) -> bool:
        return not self._moments.count

    def adapt(self, features: Array) -> None:
        """Call it between updates, so that acting and learning see the same inputs."""
        self._moments.add(features)
        centre, spread = self._scale
        centre[:], spread[:] = self._moments.mean, self._moments.deviation


def _affine(linear: nn.Module) -> Affine:
    weights, biases = (views(parameter) for parameter in linear.parameters())
    return Affine(*(each.T[None] for each in weights), *(each[None, None] for each in biases))


def _linear(inputs: int, outputs: int, gain: float = 2**0.5) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.orthogonal_(layer.weight, gain)
    nn.init.zeros_(layer.bias)
    return layer


def _pair(
    inputs: int, outputs: int, gains: tuple[float, float] = (2**0.5, 2**0.5)
) -> tuple[nn.Parameter, nn.Parameter]:
    weights = [nn.init.orthogonal_(torch.empty(inputs, outputs), gain) for gain in gains]
    return nn.Parameter(torch.stack(weights)), nn.Parameter(torch.zeros(2, 1, outputs))
