"""Proximal policy optimisation (Schulman et al., 2017), for both presets."""

from typing import NamedTuple, Protocol

import numpy as np

from rewardlab.engine.spec import Learner
from rewardlab.engine.tasks.interface import Array
from rewardlab.engine.training.network import ActorCritic
from rewardlab.engine.training.optimiser import ClippedAdam
from rewardlab.engine.training.rnd import Rnd
from rewardlab.engine.training.scaling import RewardScaler

MOST_LOG_RATIO = 20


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


class Ppo:
    def __init__(self, network: ActorCritic, settings: Learner, seed: int) -> None:
        self.network = network
        self.settings = settings
        self._random = np.random.default_rng(seed)
        self._optimiser = ClippedAdam(network.weights, network.gradient, settings.max_grad_norm)
        self._scaler = RewardScaler(settings.environments)
        self._rnd: Rnd | None = None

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
            outputs[t] = network.forward(features[t])
            taken.append(distribution.sample(outputs[t], noise[t]))
            transition = environments.step(distribution.applied(taken[t]))
            rewards[t], dones[t], timed_out, final_features = transition
            if len(timed_out):  # A time limit isn't the task's end: add what would have followed.
                beyond[t, timed_out] = gamma * network.forward(final_features)[:, -1]

        if settings.rnd:
            self._rnd = self._rnd or Rnd(first.shape[1], len(first), self._random)
            reached = np.concatenate([features[1:], environments.features[None]])
            rewards += settings.rnd * self._rnd.bonus(reached, dones, gamma)
        features = features.reshape(-1, *first.shape[1:])
        if network.body.lacks_scale:
            # Raw features could wreck the first update. A new policy hardly depends on them.
            network.body.adapt(features)
            outputs = network.forward(features).reshape(outputs.shape)
        if settings.scale_rewards:
            rewards = self._scaler.scale(rewards, dones, gamma)
        values = np.vstack([outputs[..., -1], network.forward(environments.features)[:, -1]])
        advantages = generalised_advantages(
            rewards + beyond, values, dones, gamma, settings.gae_lambda
        )
        actions = np.concatenate(taken)
        return Rollout(
            features=features,
            actions=actions,
            log_probs=distribution.score(outputs.reshape(len(actions), -1), actions).log_probs,
            advantages=advantages.ravel(),
            returns=(advantages + values[:-1]).ravel(),
        )

    @np.errstate(all="ignore")  # What overflows ends as `Diverged`.
    def learn(self, rollout: Rollout, budget_spent: float = 0.0) -> Health:
        settings = self.settings
        rate = settings.learning_rate * (1 - budget_spent if settings.anneal else 1)
        for _ in range(settings.epochs):
            order = self._random.permutation(len(rollout.actions))
            for start in range(0, len(order), settings.minibatch):
                chosen = order[start : start + settings.minibatch]
                minibatch = Rollout(*(column.take(chosen, 0) for column in rollout))
                entropy, log_ratio = self.differentiate(minibatch)
                self._optimiser.descend(rate)
        self.network.body.adapt(rollout.features)
        unexplained = rollout.advantages.var(dtype=float) / (
            rollout.returns.var(dtype=float) + 1e-12
        )
        return Health(
            entropy=entropy,
            approx_kl=float((np.expm1(log_ratio) - log_ratio).mean()),
            explained_variance=1 - float(unexplained),
        )

    def differentiate(self, batch: Rollout) -> tuple[float, Array]:
        """Write the gradient of eq. 9, negated. Returns the entropy and the ratios' logarithms."""
        settings, size = self.settings, len(batch.actions)
        centred = batch.advantages - batch.advantages.sum() / size
        advantages = centred / (np.sqrt(centred @ centred / size) + 1e-8)

        outputs, backward = self.network.differentiable(batch.features)
        score = self.network.distribution.score(outputs, batch.actions)
        log_ratio = np.minimum(score.log_probs - batch.log_probs, MOST_LOG_RATIO)
        gain = clipped_gain(np.exp(log_ratio), advantages, settings.clip)
        slope = np.empty_like(outputs)
        slope[:, :-1] = score.backward(gain / -size, -settings.entropy)
        slope[:, -1] = (outputs[:, -1] - batch.returns) * (2 * settings.value_weight / size)
        backward(slope)
        return score.entropy, log_ratio


def clipped_gain(ratio: Array, advantages: Array, clip: float) -> Array:
    """The gradient of eq. 7's terms at the log-probabilities: 0 where a gain has been clipped."""
    gain: Array = ratio * advantages * ((ratio - 1) * np.sign(advantages) <= clip)
    return gain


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
