"""The actor-critic. Its outputs are the action distribution's parameters, then the value."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from rewardlab.engine.spec import Learner
from rewardlab.engine.tasks.interface import Array
from rewardlab.engine.tasks.minigrid.cells import IMAGE_SIZE
from rewardlab.engine.tasks.spaces import Spaces
from rewardlab.engine.training.distributions import Categorical, Gaussian
from rewardlab.engine.training.embedding import GridEmbedding
from rewardlab.engine.training.scaling import CLIP, Moments

# Starts from a near-uniform policy.
_POLICY_GAIN = 0.01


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

    def forward(self, features: Array) -> Tensor:
        return self.body.forward(features)


class GridTrunk(nn.Module):
    """For MiniGrid: policy and value share two layers."""

    lacks_scale = False

    def __init__(self, learner: Learner, outputs: int) -> None:
        super().__init__()
        sparse, hidden = learner.network == "embedding", learner.hidden
        self.first = GridEmbedding(hidden) if sparse else ScaledImage(hidden)
        self.activation = getattr(torch, learner.activation)
        self.second = _linear(hidden, hidden)
        self.heads = _linear(hidden, outputs + 1, gain=1)
        with torch.no_grad():
            self.heads.weight[:-1] *= _POLICY_GAIN

    def forward(self, features: Array) -> Tensor:
        # Calling layers as modules would cost as much as the sums, on a batch this small.
        second, heads = self.second, self.heads
        hidden = self.activation(self.first.forward(features))
        hidden = self.activation(linear(hidden, second.weight, second.bias))
        return linear(hidden, heads.weight, heads.bias)

    def adapt(self, features: Array) -> None:
        """Its inputs have a fixed scale."""


class ScaledImage(nn.Module):
    """The paper's input: the image's raw numbers, divided by 10."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.linear = _linear(IMAGE_SIZE, width)

    def forward(self, features: Array) -> Tensor:
        image, layer = features[:, :IMAGE_SIZE] / np.float32(10), self.linear
        return linear(torch.from_numpy(image), layer.weight, layer.bias)


class Towers(nn.Module):
    """Policy and value apart, two layers each, on normalised features.

    The two are stacked and run as one batch, which halves the number of torch calls.
    """

    centre: Tensor
    spread: Tensor

    def __init__(self, inputs: int, learner: Learner, outputs: int) -> None:
        super().__init__()
        hidden = learner.hidden
        self.activation = getattr(torch, learner.activation)
        self.first, self.first_bias = _pair(inputs, hidden)
        self.second, self.second_bias = _pair(hidden, hidden)
        self.last, self.last_bias = _pair(hidden, outputs, gains=(_POLICY_GAIN, 1))
        self.register_buffer("centre", torch.zeros(inputs))
        self.register_buffer("spread", torch.ones(inputs))
        self._scale = self.centre.numpy(), self.spread.numpy()  # Views, so loading updates them.
        self._moments = Moments((inputs,))

    def forward(self, features: Array) -> Tensor:
        centre, spread = self._scale
        inputs = torch.from_numpy(((features - centre) / spread).clip(-CLIP, CLIP))
        hidden = self.activation(self.first_bias.baddbmm(inputs.expand(2, -1, -1), self.first))
        hidden = self.activation(self.second_bias.baddbmm(hidden, self.second))
        policy, value = self.last_bias.baddbmm(hidden, self.last).unbind()
        return torch.cat([policy, value[:, :1]], 1)

    @property
    def lacks_scale(self) -> bool:
        return not self._moments.count

    def adapt(self, features: Array) -> None:
        """Call it between updates, so that acting and learning see the same inputs."""
        self._moments.add(features)
        centre, spread = self._scale
        centre[:], spread[:] = self._moments.mean, self._moments.deviation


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
