import copy

import numpy as np
import pytest
import torch

from rewardlab.engine.presets import FAST, FAST_GENERAL
from rewardlab.engine.tasks.spaces import Actions, Part, Spaces, grid_spaces
from rewardlab.engine.training.distributions import Categorical, Gaussian
from rewardlab.engine.training.embedding import ROWS, GridEmbedding
from rewardlab.engine.training.network import ActorCritic
from rewardlab.engine.training.optimiser import ClippedAdam
from rewardlab.engine.training.ppo import (
    Ppo,
    Transition,
    clipped_policy_loss,
    generalised_advantages,
)
from rewardlab.engine.training.scaling import Moments, RewardScaler
from tests.tasks import task_named


def test_advantages_by_hand():
    # Deltas: 1 + .5*2 - 1 = 1; 0 - 2 = -2 (the episode ends); 3 + .5*8 - 4 = 3.
    advantages = generalised_advantages(
        rewards=np.array([[1.0], [0.0], [3.0]]),
        values=np.array([[1.0], [2.0], [4.0], [8.0]]),
        dones=np.array([[False], [True], [False]]),
        gamma=0.5,
        gae_lambda=0.5,
    )
    assert advantages.ravel().tolist() == [1 + 0.25 * -2, -2, 3]


def test_policy_loss_clips_only_gains():
    ratio, advantages = torch.tensor([2.0, 2.0, 0.5, 0.5]), torch.tensor([1.0, -1.0, 1.0, -1.0])
    assert clipped_policy_loss(ratio, advantages, 0.2) == pytest.approx(-(1.2 - 2 + 0.5 - 0.8) / 4)


def test_each_entry_is_sampled_from_its_own_softmax():
    categorical = Categorical(Actions(kind="multi", choices=(3, 2), low=(0, 0), high=(2, 1)))
    outputs = np.tile(np.log([0.1, 0.3, 0.6, 0.8, 0.2, 99]), (20_000, 1))
    actions = categorical.sample(outputs, categorical.noise(np.random.default_rng(0), 20_000))
    assert np.bincount(actions[:, 0]) / 20_000 == pytest.approx([0.1, 0.3, 0.6], abs=0.01)
    assert np.bincount(actions[:, 1]) / 20_000 == pytest.approx([0.8, 0.2], abs=0.01)
    log_prob, entropy = categorical.score(torch.from_numpy(outputs[:1]), np.array([[2, 1]]))
    assert log_prob.exp().item() == pytest.approx(0.6 * 0.2)
    assert entropy.item() == pytest.approx(0.8979 + 0.5004, abs=1e-3)


def test_the_gaussian_agrees_with_torch():
    gaussian = Gaussian(Actions(kind="box", low=(-1, -1), high=(1, 1)), log_std=-0.5, squash=False)
    outputs, actions = torch.randn(5, 3), torch.randn(5, 2)
    normal = torch.distributions.Normal(outputs[:, :2], np.exp(-0.5))
    log_probs, entropy = gaussian.score(outputs, actions.numpy())
    assert torch.allclose(log_probs, normal.log_prob(actions).sum(1), atol=1e-5)
    assert entropy.item() == pytest.approx(normal.entropy()[0].sum().item())
    assert gaussian.noise(np.random.default_rng(0), 9999).std() == pytest.approx(0.607, abs=0.01)


def test_moments_of_batches_are_those_of_the_whole():
    rows, moments = np.random.default_rng(0).normal(50, 3, (100, 2)), Moments((2,))
    for batch in np.split(rows, [1, 30]):
        moments.add(batch)
    assert moments.mean == pytest.approx(rows.mean(0))
    assert moments.variance == pytest.approx(rows.var(0))


def test_rewards_are_scaled_by_the_deviation_of_their_discounted_return():
    # The running returns are 2, 3 (then the episode ends) and 4.
    rewards, dones = np.array([[2.0], [2.0], [4.0]]), np.array([[False], [True], [False]])
    assert RewardScaler(1).scale(rewards, dones, 0.5) == pytest.approx(rewards / np.std([2, 3, 4]))


def test_the_towers_ignore_the_units_of_their_features():
    spaces = Spaces(parts=(Part(shape=(2,)),), actions=Actions(kind="box", low=(0,), high=(1,)))
    metres = ActorCritic(spaces, FAST_GENERAL.learner)
    millimetres = ActorCritic(spaces, FAST_GENERAL.learner)
    millimetres.load_state_dict(metres.state_dict())
    features = np.random.default_rng(0).normal(size=(50, 2)).astype(np.float32)
    metres.body.adapt(features)
    millimetres.body.adapt(features * 1000 + 7)
    assert torch.allclose(metres(features), millimetres(features * 1000 + 7), atol=1e-4)


def test_a_time_limit_is_bootstrapped_and_a_termination_is_not():
    class EndsEveryStep:
        features = np.zeros((2, 148), np.uint8)

        def step(self, actions):
            final = np.ones((1, 148), np.uint8)
            return Transition(np.ones(2), np.ones(2, bool), np.array([1]), final)

    learner = FAST.learner.model_copy(update={"rollout": 1, "network": "dense"})
    network = ActorCritic(grid_spaces(), learner)
    terminated, timed_out = Ppo(network, learner, 0).collect(EndsEveryStep()).returns
    final_value = network(np.ones((1, 148), np.uint8))[0, -1].item()
    assert abs(final_value) > 1e-3
    assert terminated == pytest.approx(1, abs=1e-6)
    assert timed_out == pytest.approx(1 + learner.gamma * final_value, abs=1e-6)

    growing = learner.model_copy(update={"gamma": 0.9, "horizon_growth": 4})
    _, halfway = Ppo(network, growing, 0).collect(EndsEveryStep(), budget_spent=0.5).returns
    assert halfway == pytest.approx(1 + 0.95 * final_value, abs=1e-6)


def test_embedding_is_a_linear_layer_over_one_hot_cells():
    features = task_named("MiniGrid-DoorKey-5x5-v0").batch(16, 0).reset(np.arange(16))
    identity = GridEmbedding(ROWS)
    identity.table.data = torch.eye(ROWS)
    one_hot = identity(features).detach()
    visible = (features[:, :147:3] != 0).sum(axis=1)
    assert one_hot.sum(dim=1).tolist() == (visible + 1).tolist()

    layer, weights = GridEmbedding(8), torch.randn(16, 8)
    output = layer(features)
    (output * weights).sum().backward()
    assert torch.allclose(output, one_hot @ layer.table, atol=1e-5)
    assert torch.allclose(layer.table.grad, one_hot.T @ weights, atol=1e-5)


def test_optimiser_matches_torch_adam_with_clipping():
    torch.manual_seed(0)
    ours = torch.nn.Linear(4, 3)
    theirs, inputs = copy.deepcopy(ours), torch.randn(5, 4)
    flat, stock = ClippedAdam(ours, 0.5), torch.optim.Adam(theirs.parameters(), 0.01, eps=1e-5)
    for scale in (0.01, 10, 1):
        flat.descend(ours(inputs).square().mean() * scale, 0.01)
        stock.zero_grad()
        (theirs(inputs).square().mean() * scale).backward()
        torch.nn.utils.clip_grad_norm_(theirs.parameters(), 0.5)
        stock.step()
    assert torch.allclose(ours.weight, theirs.weight, atol=1e-6)
