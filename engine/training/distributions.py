"""How the network's outputs, but for the last, become actions."""

import math
from itertools import accumulate, pairwise

import numpy as np
import torch
from torch import Tensor, nn

from rewardlab.engine.tasks.interface import Array
from rewardlab.engine.tasks.spaces import Actions


class Categorical(nn.Module):
    """One softmax for each entry of the action."""

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.width = sum(actions.choices)
        self._entries = [slice(*ends) for ends in pairwise(accumulate(actions.choices, initial=0))]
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

    def score(self, outputs: Tensor, actions: Array) -> tuple[Tensor, Tensor]:
        """Each action's log-probability, and the mean entropy."""
        # Actions by samples: torch vectorises a softmax over a few long rows far better.
        logits, chosen = outputs.T, torch.from_numpy(actions.reshape(len(actions), -1).T)
        taken, entropies = [], []
        for index, entry in enumerate(self._entries):
            log_probs = logits[entry].log_softmax(0)
            taken.append(log_probs.gather(0, chosen[index : index + 1])[0])
            entropies.append((log_probs.exp() * log_probs).sum() / -len(actions))
        return sum(taken[1:], taken[0]), sum(entropies[1:], entropies[0])


class Gaussian(nn.Module):
    """Independent normals, with a learned spread that doesn't depend on the observation."""

    def __init__(self, actions: Actions, log_std: float, squash: bool) -> None:
        super().__init__()
        self.width = actions.size
        self.log_std = nn.Parameter(torch.full((actions.size,), float(log_std)))
        self._squash = squash

    def noise(self, random: np.random.Generator, *rows: int) -> Array:
        spread = self.log_std.detach().exp().numpy()
        noise: Array = random.standard_normal((*rows, self.width), np.float32) * spread
        return noise

    def sample(self, outputs: Array, noise: Array) -> Array:
        actions: Array = outputs[:, :-1] + noise
        return actions

    def applied(self, actions: Array) -> Array:
        """What the environment is given. Squashing cancels out of PPO's ratio."""
        applied: Array = np.tanh(actions) if self._squash else actions
        return applied

    def score(self, outputs: Tensor, actions: Array) -> tuple[Tensor, Tensor]:
        deviations = (torch.from_numpy(actions) - outputs[:, :-1]) / self.log_std.exp()
        normaliser = self.log_std.sum() + self.width * math.log(2 * math.pi) / 2
        return deviations.square().sum(1) * -0.5 - normaliser, normaliser + self.width / 2
