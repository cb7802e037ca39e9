"""Proximal policy optimisation (Schulman et al., 2017), for both presets."""

import math
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor

from rewardlab.engine.spec import Learner
from rewardlab.engine.tasks.interface import Array
from rewardlab.engine.training.network import ActorCritic
from rewardlab.engine.training.optimiser import ClippedAdam
from rewardlab.engine.training.scaling import RewardScaler


class Transition(NamedTuple):
    reward: Array
    done: Array
    timed_out: Array
    """The indices of episodes that the time limit cut short."""
    final_features: Array
    """Where those episodes stood when they were cut."""


class Environments(Protocol):
    features: Array

    def step(self, actions: Array) -> Transition: ...


class Rollout(NamedTuple):
    features: Array
    actions: Array
    log_probs: Array
    advantages: Array
    returns: Array


class Health(NamedTuple):
    entropy: float
    approx_kl: float
    explained_variance: float


class Diverged(Exception):
    """The loss is no longer a finite number."""


class Ppo:
    def __init__(self, network: ActorCritic, settings: Learner, seed: int) -> None:
        self.network = network
        self.settings = settings
        self._random = np.random.default_rng(seed)
        self._optimiser = ClippedAdam(network, settings.max_grad_norm)
        self._scaler = RewardScaler(settings.environments)

    @torch.inference_mode()
    def collect(self, environments: Environments, budget_spent: float = 0.0) -> Rollout:
        settings, network, first = self.settings, self.network, environments.features
        distribution, size = network.distribution, (settings.rollout, len(first))
        features = np.empty(size + first.shape[1:], first.dtype)
        outputs = np.empty((*size, distribution.width + 1), np.float32)
        rewards, beyond = np.empty(size, np.float32), np.zeros(size, np.float32)
        dones, taken = np.empty(size, np.bool_), []
        noise = distribution.noise(self._random, *size)
        gamma = 1 - (1 - settings.gamma) / settings.horizon_growth**budget_spent

        for t in range(settings.rollout):
            features[t] = environments.features
            outputs[t] = network.forward(features[t]).numpy()
            taken.append(distribution.sample(outputs[t], noise[t]))
            transition = environments.step(distribution.applied(taken[t]))
            rewards[t], dones[t], timed_out, final_features = transition
            if len(timed_out):  # A time limit isn't the task's end: add what would have followed.
                beyond[t, timed_out] = gamma * network(final_features).numpy()[:, -1]

        features = features.reshape(-1, *first.shape[1:])
        if network.body.lacks_scale:
            # Raw features could wreck the first update. A new policy hardly depends on them.
            network.body.adapt(features)
            outputs = network(features).numpy().reshape(outputs.shape)
        if settings.scale_rewards:
            rewards = self._scaler.scale(rewards, dones, gamma)
        values = np.vstack([outputs[..., -1], network(environments.features).numpy()[:, -1]])
        advantages = generalised_advantages(
            rewards + beyond, values, dones, gamma, settings.gae_lambda
        )
        actions = np.concatenate(taken)
        log_probs, _ = distribution.score(torch.from_numpy(outputs).flatten(0, 1), actions)
        return Rollout(
            features=features,
            actions=actions,
            log_probs=log_probs.numpy(),
            advantages=advantages.ravel(),
            returns=(advantages + values[:-1]).ravel(),
        )

    def learn(self, rollout: Rollout, budget_spent: float = 0.0) -> Health:
        settings = self.settings
        rate = settings.learning_rate * (1 - budget_spent if settings.anneal else 1)
        for _ in range(settings.epochs):
            order = self._random.permutation(len(rollout.actions))
            for start in range(0, len(order), settings.minibatch):
                chosen = order[start : start + settings.minibatch]
                minibatch = Rollout(*(column.take(chosen, 0) for column in rollout))
                entropy, log_ratio = self._descend(minibatch, rate)
        self.network.body.adapt(rollout.features)
        unexplained = rollout.advantages.var(dtype=float) / (
            rollout.returns.var(dtype=float) + 1e-12
        )
        return Health(
            entropy=entropy.item(),
            approx_kl=(log_ratio.clamp(max=20).expm1() - log_ratio).mean().item(),
            explained_variance=1 - float(unexplained),
        )

    def _descend(self, batch: Rollout, learning_rate: float) -> tuple[Tensor, Tensor]:
        settings = self.settings
        centred = batch.advantages - batch.advantages.mean()
        advantages = torch.from_numpy(centred / (centred.std() + 1e-8))

        outputs = self.network(batch.features)
        taken, entropy = self.network.distribution.score(outputs, batch.actions)
        log_ratio = taken - torch.from_numpy(batch.log_probs)
        value_loss = torch.nn.functional.mse_loss(outputs[:, -1], torch.from_numpy(batch.returns))
        loss = (
            clipped_policy_loss(log_ratio.exp(), advantages, settings.clip)
            + settings.value_weight * value_loss
            - settings.entropy * entropy
        )
        if not math.isfinite(loss.item()):
            raise Diverged
        self._optimiser.descend(loss, learning_rate)
        return entropy.detach(), log_ratio.detach()


def clipped_policy_loss(ratio: Tensor, advantages: Tensor, clip: float) -> Tensor:
    """Schulman et al. (2017), eq. 7, negated."""
    return -torch.min(ratio * advantages, ratio.clamp(1 - clip, 1 + clip) * advantages).mean()


def generalised_advantages(
    rewards: Array, values: Array, dones: Array, gamma: float, gae_lambda: float
) -> Array:
    """Schulman et al. (2016), eq. 16. `values` has one more row than `rewards`."""
    discounts = np.float32(gamma) * ~dones
    advantages: Array = rewards + discounts * values[1:] - values[:-1]
    decays = discounts * gae_lambda
    for t in reversed(range(len(rewards) - 1)):
        advantages[t] += decays[t] * advantages[t + 1]
    return advantages
