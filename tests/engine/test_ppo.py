import copy

import numpy as np
import pytest
import torch
from torch.distributions import Categorical as Choice
from torch.distributions import Normal

from rewardlab.engine.presets import FAST, FAST_GENERAL, PAPER
from rewardlab.engine.tasks.spaces import Actions, Part, Spaces, grid_spaces
from rewardlab.engine.training.distributions import Categorical, Gaussian
from rewardlab.engine.training.embedding import ROWS, GridEmbedding, active_rows
from rewardlab.engine.training.layers import activate
from rewardlab.engine.training.network import ActorCritic
from rewardlab.engine.training.optimiser import ClippedAdam, flatten
from rewardlab.engine.training.ppo import (
    Ppo,
    Rollout,
    Transition,
    generalised_advantages,
)
from rewardlab.engine.training.rnd import Rnd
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


def textbook_outputs(weights, features):
    """The same networks, in plain torch."""
    if "body.last" in weights:
        hidden = torch.from_numpy(features)
        for name in ("body.first", "body.second"):
            hidden = (hidden @ weights[name] + weights[f"{name}_bias"]).tanh()
        policy, value = hidden @ weights["body.last"] + weights["body.last_bias"]
        return policy, value[:, 0]

    def linear(name, inputs):
        return inputs @ weights[f"body.{name}.weight"].T + weights[f"body.{name}.bias"]

    if "body.first.table" in weights:
        activation, hidden = torch.relu, one_hot(features) @ weights["body.first.table"]
    else:
        activation, hidden = (
            torch.tanh,
            linear("first.linear", torch.tensor(features[:, :147]) / 10),
        )
    outputs = linear("heads", activation(linear("second", activation(hidden))))
    return outputs[:, :-1], outputs[:, -1]


def one_hot(features):
    identity = GridEmbedding(ROWS).requires_grad_(False)
    identity.table.copy_(torch.eye(ROWS))
    flatten(identity)
    return torch.from_numpy(identity.forward(active_rows(features))[0])


def vector(**actions):
    return Spaces(parts=(Part(shape=(5,)),), actions=Actions(**actions))


@pytest.mark.parametrize(
    ("method", "spaces"),
    [
        (FAST, grid_spaces()),
        (PAPER, grid_spaces()),
        (FAST_GENERAL, vector(kind="box", shape=(2,), low=(-1, -1), high=(1, 1))),
        (FAST_GENERAL, vector(kind="multi", choices=(3, 2), low=(0, 0), high=(2, 1))),
    ],
)
def test_the_gradient_is_autograds_for_the_textbook_loss(method, spaces):
    torch.manual_seed(0)
    random, learner = np.random.default_rng(0), method.learner.but(entropy=0.3)
    network = ActorCritic(spaces, learner)
    network.weights += 0.05 * torch.randn_like(network.weights)
    features = random.normal(size=(64, 5)).astype(np.float32)
    if spaces.grid:
        features = task_named("MiniGrid-DoorKey-5x5-v0").batch(64, 0).reset(np.arange(64))
    outputs = network.forward(features)
    actions = network.distribution.sample(outputs, network.distribution.noise(random, 64))

    weights = {name: each.clone().requires_grad_() for name, each in network.named_parameters()}
    policy, values = textbook_outputs(weights, features)
    taken = torch.from_numpy(actions.reshape(64, -1))
    if spaces.actions.kind == "box":
        parts = map(Normal, policy.T, weights["distribution.log_std"].exp())
    else:
        parts = (Choice(logits=each) for each in policy.split(list(spaces.actions.choices), 1))
    scores = [(part.log_prob(x), part.entropy()) for part, x in zip(parts, taken.T, strict=True)]
    log_probs, entropy = map(sum, zip(*scores, strict=True))
    old, advantages, returns = log_probs.detach() + 0.3 * torch.randn(64), *torch.randn(2, 64)
    ratio, scaled = (
        (log_probs - old).exp(),
        (advantages - advantages.mean()) / advantages.std(correction=0),
    )
    assert 10 < ((ratio - 1).abs() > 0.2).sum() < 54
    gain = torch.min(ratio * scaled, ratio.clamp(0.8, 1.2) * scaled)
    (0.5 * (values - returns).square() - gain - 0.3 * entropy).mean().backward()

    batch = Rollout(features, actions, old.numpy(), advantages.numpy(), returns.numpy())
    assert Ppo(network, learner, 0).differentiate(batch)[0] == pytest.approx(entropy.mean().item())
    for name, parameter in network.named_parameters():
        assert torch.allclose(parameter.grad, weights[name].grad, atol=2e-5), name


def test_the_fast_tanh_is_close_to_the_true_one():
    inputs = np.linspace(-30, 30, 9999, dtype=np.float32)
    assert activate(inputs.copy(), False) == pytest.approx(np.tanh(inputs), abs=1.1e-4)


def test_rnd_pays_less_for_what_it_has_often_seen():
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    rnd, dones = Rnd(4, 2, random), np.zeros((64, 2), bool)
    seen = random.normal(size=(64, 2, 4)).astype(np.float32).clip(-1, 1)
    for _ in range(60):
        rnd.bonus(seen, dones, 0.99)
    seen[0, 0], dones[1, 0] = 3, True
    new, ended, *familiar = rnd.bonus(seen, dones, 0.99)[:, 0]
    assert (ended, min(familiar) > 0, new > 10 * np.mean(familiar)) == (0, True, True)


def test_each_entry_is_sampled_from_its_own_softmax():
    categorical = Categorical(Actions(kind="multi", choices=(3, 2), low=(0, 0), high=(2, 1)))
    outputs = np.tile(np.log([0.1, 0.3, 0.6, 0.8, 0.2, 99]), (20_000, 1))
    actions = categorical.sample(outputs, categorical.noise(np.random.default_rng(0), 20_000))
    assert np.bincount(actions[:, 0]) / 20_000 == pytest.approx([0.1, 0.3, 0.6], abs=0.01)
    assert np.bincount(actions[:, 1]) / 20_000 == pytest.approx([0.8, 0.2], abs=0.01)
    log_prob, entropy, _ = categorical.score(outputs[:1], np.array([[2, 1]]))
    assert np.exp(log_prob) == pytest.approx(0.6 * 0.2)
    assert entropy == pytest.approx(0.8979 + 0.5004, abs=1e-3)


def test_the_gaussians_noise_has_its_spread():
    gaussian = Gaussian(Actions(kind="box", low=(-1, -1), high=(1, 1)), log_std=-0.5, squash=False)
    flatten(gaussian.requires_grad_(False))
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
    assert np.allclose(metres(features), millimetres(features * 1000 + 7), atol=1e-4)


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


def test_the_embedding_has_a_row_for_each_visible_cell_and_one_for_the_direction():
    features = task_named("MiniGrid-DoorKey-5x5-v0").batch(16, 0).reset(np.arange(16))
    visible = (features[:, :147:3] != 0).sum(axis=1)
    assert one_hot(features).sum(dim=1).tolist() == (visible + 1).tolist()


def test_optimiser_matches_torch_adam_with_clipping():
    torch.manual_seed(0)
    ours = torch.nn.Linear(4, 3)
    theirs, inputs = copy.deepcopy(ours), torch.randn(5, 4)
    flat, stock = (
        ClippedAdam(*flatten(ours), 0.5),
        torch.optim.Adam(theirs.parameters(), 0.01, eps=1e-5),
    )
    for scale in (0.01, 10, 1):
        ours.zero_grad(set_to_none=False)
        (ours(inputs).square().mean() * scale).backward()
        flat.descend(0.01)
        stock.zero_grad()
        (theirs(inputs).square().mean() * scale).backward()
        torch.nn.utils.clip_grad_norm_(theirs.parameters(), 0.5)
        stock.step()
    assert torch.allclose(ours.weight, theirs.weight, atol=1e-6)
