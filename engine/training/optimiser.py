"""Adam with gradient clipping, over one flat copy of a network's parameters.

On a network this small, `torch.optim.Adam` and `clip_grad_norm_` spend most of their time in
Python, once for each tensor, and building the former imports torch's compiler for over a second.
"""

import torch
from torch import Tensor, nn
from torch.optim.adam import adam


class ClippedAdam:
    def __init__(self, network: nn.Module, max_grad_norm: float) -> None:
        parameters = list(network.parameters())
        self._weights = nn.utils.parameters_to_vector(parameters).detach()
        self._gradient, self._mean, self._square = (torch.zeros_like(self._weights) for _ in "gms")
        self._steps = torch.zeros(())
        self._max_grad_norm = max_grad_norm
        nn.utils.vector_to_parameters(self._weights, parameters)  # They are now views of it.
        pieces = torch.split(self._gradient, [parameter.numel() for parameter in parameters])
        for parameter, piece in zip(parameters, pieces, strict=True):
            parameter.grad = piece.view_as(parameter)

    def descend(self, loss: Tensor, learning_rate: float) -> None:
        self._gradient.zero_()
        loss.backward()  # type: ignore[no-untyped-call]
        norm = self._gradient.dot(self._gradient).item() ** 0.5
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
