"""A layer's passes, forward and back, on numpy views of its torch parameters.

On networks this small, autograd's bookkeeping takes longer than the arithmetic. The tests hold
every gradient here to autograd's.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from torch import Tensor

from rewardlab.engine.tasks.interface import Array


def views(parameter: Tensor) -> tuple[Array, Array]:
    """Its values and its gradient. Writing to either changes the parameter's."""
    assert parameter.grad is not None
    return parameter.numpy(), parameter.grad.numpy()


class Affine(NamedTuple):
    """A stack of layers that run side by side: weights are (stack, inputs, outputs)."""

    weight: Array
    weight_gradient: Array
    bias: Array
    bias_gradient: Array

    def forward(self, inputs: Array) -> Array:
        outputs: Array = inputs @ self.weight
        _add_bias(outputs, self.bias)
        return outputs

    def learn(self, inputs: Array, slope: Array) -> None:
        """`slope` is the loss's gradient at the outputs."""
        self.weight_gradient[...] = inputs.mT @ slope
        self.bias_gradient[...] = np.ones((1, slope.shape[-2]), np.float32) @ slope

    def backward(self, inputs: Array, slope: Array) -> Array:
        self.learn(inputs, slope)
        at_inputs: Array = slope @ self.weight.mT
        return at_inputs


@njit(cache=True)
def _add_bias(outputs: Array, bias: Array) -> None:
    """numpy's broadcasting takes as long over these short rows as the product does."""
    for layer in range(len(outputs)):
        for row in range(outputs.shape[1]):
            for unit in range(outputs.shape[2]):
                outputs[layer, row, unit] += bias[layer, 0, unit]


@njit(cache=True, fastmath=True, error_model="numpy")
def activate(values: Array, relu: bool) -> Array:
    """In place. tanh is Padé's [7/6]: within 1e-4 of the true one, and ten times as fast."""
    flat, f = values.reshape(-1), np.float32
    if relu:
        for i in range(len(flat)):
            flat[i] = max(flat[i], f(0))
    else:
        for i in range(len(flat)):
            x = min(max(flat[i], f(-4.97)), f(4.97))
            y = x * x
            above = f(135135) + y * (f(17325) + y * (f(378) + y))
            flat[i] = x * above / (f(135135) + y * (f(62370) + y * (f(3150) + y * f(28))))
    return values


@njit(cache=True, fastmath=True)
def through_activation(slope: Array, activated: Array, relu: bool) -> Array:
    """In place: from the gradient after the activation to the one before it."""
    flat, outputs, f = slope.reshape(-1), activated.reshape(-1), np.float32
    if relu:
        for i in range(len(flat)):
            flat[i] *= f(outputs[i] > 0)
    else:
        for i in range(len(flat)):
            flat[i] *= f(1) - outputs[i] * outputs[i]
    return slope
