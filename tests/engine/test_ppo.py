import copy

import numpy as np
import pytest
import torch

from rewardlab.engine.presets import FAST
from rewardlab.engine.tasks.interface import load_task
from rewardlab.engine.training.embedding import ROWS, GridEmbedding
from rewardlab.engine.training.network import ActorCritic, Shape
from rewardlab.engine.training.optimiser import ClippedAdam
from rewardlab.engine.training.ppo import (
    Ppo,
    Transition,
    clipped_policy_loss,
    generalised_advantages,
    gumbel_noise,
    sample,
)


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


def test_sampling_follows_the_softmax():
    outputs = np.tile(np.log([0.1, 0.3, 0.6, 99]), (20_000, 1))
    actions = sample(outputs, gumbel_noise(np.random.default_rng(0), (20_000, 3)))
    assert np.bincount(actions) / 20_000 == pytest.approx([0.1, 0.3, 0.6], abs=0.01)


def test_a_time_limit_is_bootstrapped_and_a_termination_is_not():
    class EndsEveryStep:
        features = np.zeros((2, 148), np.uint8)

        def step(self, actions):
            final = np.ones((1, 148), np.uint8)
            return Transition(np.ones(2), np.ones(2, bool), np.array([1]), final)

    network = ActorCritic(Shape(first_layer="dense", hidden=8, actions=3))
    learner = FAST.learner.model_copy(update={"rollout": 1})
    terminated, timed_out = Ppo(network, learner, 0).collect(EndsEveryStep()).returns
    final_value = network(np.ones((1, 148), np.uint8))[0, -1].item()
    assert abs(final_value) > 1e-3
    assert terminated == pytest.approx(1, abs=1e-6)
    assert timed_out == pytest.approx(1 + learner.gamma * final_value, abs=1e-6)


def test_embedding_is_a_linear_layer_over_one_hot_cells():
    features = load_task("MiniGrid-DoorKey-5x5-v0").batch(16, 0).reset(np.arange(16))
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
