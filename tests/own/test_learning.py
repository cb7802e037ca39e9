"""Every kind of space trains, and the saved policy acts on the stock observation."""

import sys

import numpy as np
import pytest
import torch

from rewardlab.engine import load_policy
from rewardlab.engine.presets import method_for
from rewardlab.engine.reward.program import RewardProgram
from rewardlab.engine.spec import Budget
from rewardlab.engine.training.evaluation import Evaluator
from rewardlab.engine.training.policy import Header, Policy
from rewardlab.engine.training.trainer import Trainer
from tests.engine.test_trainer import NEVER_STOPS
from tests.own.writing import write_environment
from tests.rewards import reward
from tests.tasks import task_named

SETTINGS = 'success = "reward > 0.9"\n[ppo]\nrollout = 16\nepochs = 4\nlearning_rate = 0.01'


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    # Loading an environment changes these, as it may in a worker.
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", [*sys.argv])
    monkeypatch.setattr("sys.path", [*sys.path])


def trained(task, steps, source=None, preset="fast"):
    torch.set_num_threads(1)
    brief = task.describe()
    learner = method_for(preset, task.spec, brief.family).learner
    trainer, curve = Trainer(task, brief, learner, seed=0), []
    program = source and RewardProgram(source)
    trainer.train(program, Budget(amount=steps, unit="steps"), NEVER_STOPS, curve.append)
    return Policy(Header(spaces=task.spaces, learner=learner), trainer.network, 0), curve


@pytest.mark.parametrize(
    ("observations", "actions", "right"),
    [
        ("Discrete(3, start=5)", "Discrete(3, start=-1)", "action == obs - 6"),
        ("MultiDiscrete([2, 3])", "MultiDiscrete([2, 3])", "(action == obs).all()"),
        (
            "Dict(a=Dict(b=Box(100, 101, (1,))), c=Tuple([Discrete(2)]))",
            "Box(10, 20, (1, 1))",
            "(action.item() > 15) == obs['c'][0]",
        ),
    ],
)
def test_it_learns_to_answer_the_observation(tmp_path, observations, actions, right):
    step = f"assert action in self.action_space\nreward, done = float({right}), True"
    parts = {"observations": observations, "actions": actions, "settings": SETTINGS}
    task = task_named(write_environment(tmp_path / "env", step, **parts))
    policy, curve = trained(task, 4000)
    assert curve[0].success_rate < 0.7
    assert Evaluator(task, True, 0, 200).evaluate(policy, lambda: None).success_rate > 0.9

    (tmp_path / "policy.npz").write_bytes(policy.to_bytes())
    (tmp_path / "env/own.py").unlink()
    act, env = load_policy(tmp_path / "policy.npz", seed=0), task.own.env
    assert np.mean([env.step(act(env.reset(seed=seed)[0]))[1] for seed in range(20)]) > 0.85


def test_a_reward_that_changes_its_arguments_changes_nothing(tmp_path):
    step = "self.seen = getattr(self, 'seen', [0])\ninfo = {'seen': self.seen}\nreward = obs[0] + self.seen[0]"  # noqa: E501
    task = task_named(write_environment(tmp_path / "env", step))
    vandal = reward("obs += 5", "info['seen'][0] = 9", "return reward, state")
    plain, vandalised = (trained(task, 1, source)[1][-1] for source in (None, vandal))
    assert plain.model_dump(exclude={"seconds"}) == vandalised.model_dump(exclude={"seconds"})


def test_success_is_judged_at_the_last_step_and_any_step_is_given_too(tmp_path):
    task = task_named(write_environment(tmp_path / "env", "info = {'is_success': self.t == 4}"))
    evaluation = Evaluator(task, True, 0, 200).evaluate(trained(task, 1)[0], lambda: None)
    assert (evaluation.success_rate, evaluation.any_step_success_rate) == (0, 1)


@pytest.mark.parametrize("name", ["reacher", "MiniGrid-Dynamic-Obstacles-5x5-v0"])
def test_the_paper_preset_trains_off_the_kernel(name):
    task = task_named(name)
    policy, curve = trained(task, 1, preset="paper")
    assert curve[-1].steps == (2048 if name == "reacher" else 512)
    assert policy(task.own.reset(seed=0)[0]) in task.own.env.action_space
