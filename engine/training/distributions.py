"""How the network's outputs, but for the last, become actions."""

import math
from collections.abc import Callable
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from rewardlab.engine.tasks.interface import Array
from rewardlab.engine.tasks.spaces import Actions
from rewardlab.engine.training.layers import views


class Score(NamedTuple):
    log_probs: Array
    entropy: float
    """The mean."""
    backward: Callable[[Array, float], Array]
    """From a loss's gradients at `log_probs` and `entropy` to that at the parameters' outputs."""


class Categorical(nn.Module):
    """One softmax for each entry of the action."""

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.width = sum(actions.choices)
        self._entries = [slice(*ends) for ends in pairwise(accumulate(actions.choices, initial=0))]
        self._firsts = np.array([[entry.start] for entry in self._entries])
        self._flat = actions.kind == "discrete"

    def noise(self, random: np.random.Generator, *rows: int) -> Array:
        draws = random.standard_exponential((*rows, self.width), np.float32)
        gumbel: Array = -np.log(draws + np.float32(1e-30))
        return gumbel

    def sample(self, outputs: Array, noise: Array) -> Array:
        """The largest of logits plus Gumbel noise is a draw from their softmax."""
        scores = outputs[:, :-1] + noise
        if self._flat:
            return np.asarray(scores.argmax(axis=1))
        return np.stack([scores[:, entry].argmax(axis=1) for entry in self._entries], axis=1)

    def applied(self, actions: Array) -> Array:
        return actions

    def score(self, outputs: Array, actions: Array) -> Score:
        # Actions by samples: numpy reduces a few long rows far faster than many short ones.
        log_probs, size = outputs[:, :-1].T.copy(), len(actions)
        for entry in self._entries:
            logits = log_probs[entry]
            logits -= logits.max(0)
            logits -= np.log(np.exp(logits).sum(0))
        probs = np.exp(log_probs)
        chosen = actions.reshape(size, -1).T + self._firsts, np.arange(size)
        entropies = [-(probs[entry] * log_probs[entry]).sum(0) for entry in self._entries]

        def backward(at_log_probs: Array, at_entropy: float) -> Array:
            centred = log_probs.copy()
            for entry, entropy in zip(self._entries, entropies, strict=True):
                centred[entry] += entropy
            slope: Array = probs * (centred * np.float32(-at_entropy / size) - at_log_probs)
            slope[chosen] += at_log_probs
            return slope.T

        return Score(log_probs[chosen].sum(0), float(np.sum(entropies)) / size, backward)


class Gaussian(nn.Module):
    """Independent normals, with a learned spread that doesn't depend on the observation."""

    def __init__(self, actions: Actions, log_std: float, squash: bool) -> None:
        super().__init__()
        self.width = actions.size
        self.log_std = nn.Parameter(torch.full((actions.size,), float(log_std)))
        self._squash = squash

    @cached_property
    def _views(self) -> tuple[Array, Array]:
        return views(self.log_std)

    def noise(self, random: np.random.Generator, *rows: int) -> Array:
        spread = np.exp(self._views[0])
        noise: Array = random.standard_normal((*rows, self.width), np.float32) * spread
        return noise

    def sample(self, outputs: Array, noise: Array) -> Array:
        actions: Array = outputs[:, :-1] + noise
        return actions

    def applied(self, actions: Array) -> Array:
        """What the environment is given. Squashing cancels out of PPO's ratio."""
        applied: Array = np.tanh(actions) if self._squash else actions
        return applied

    def score(self, outputs: Array, actions: Array) -> Score:
        log_std, log_std_gradient = self._views
        precision = np.exp(-log_std)[:, None]
        deviations = (actions - outputs[:, :-1]).T.copy() * precision
        squares = deviations * deviations
        normaliser = float(log_std.sum()) + self.width * math.log(2 * math.pi) / 2

        def backward(at_log_probs: Array, at_entropy: float) -> Array:
            log_std_gradient[:] = (squares - 1) @ at_log_probs + at_entropy
            slope: Array = deviations * precision * at_log_probs
            return slope.T

        return Score(squares.sum(0) * -0.5 - normaliser, normaliser + self.width / 2, backward)
