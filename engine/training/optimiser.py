"""Adam with gradient clipping, over one flat copy of a network's parameters.

On a network this small, `torch.optim.Adam` and `clip_grad_norm_` spend most of their time in
Python, once for each tensor, and building the former imports torch's compiler for over a second.
"""

import math

import torch
from torch import Tensor, nn
from torch.optim.adam import adam


class Diverged(Exception):
    """The gradient is no longer finite."""


def flatten(network: nn.Module) -> tuple[Tensor, Tensor]:
    """All its weights, and all their gradients. Its parameters become views of these."""
    parameters = list(network.parameters())
    weights = nn.utils.parameters_to_vector(parameters).detach()
    nn.utils.vector_to_parameters(weights, parameters)
    gradient = torch.zeros_like(weights)
    pieces = torch.split(gradient, [parameter.numel() for parameter in parameters])
    for parameter, piece in zip(parameters, pieces, strict=True):
        parameter.grad = piece.view_as(parameter)
    return weights, gradient


class ClippedAdam:
    def __init__(self, weights: Tensor, gradient: Tensor, max_grad_norm: float) -> None:
        self._weights, self._gradient = weights, gradient
        self._mean, self._square = torch.zeros_like(weights), torch.zeros_like(weights)
        self._steps = torch.zeros(())
        self._max_grad_norm = max_grad_norm

    def descend(self, learning_rate: float) -> None:
        norm = self._gradient.dot(self._gradient).item() ** 0.5
        if not math.isfinite(norm):
            raise Diverged
        if norm > self._max_grad_norm:
            self._gradient *= self._max_grad_norm / norm
        adam(
            params=[self._weights],
            grads=[self._gradient],
            exp_avgs=[self._mean],
            exp_avg_sqs=[self._square],
            max_exp_avg_sqs=[],
            state_steps=[self._steps],
            fused=True,
            amsgrad=False,
            beta1=0.9,
            beta2=0.999,
            lr=learning_rate,
            weight_decay=0,
            eps=1e-5,
            maximize=False,
        )
