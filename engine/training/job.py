"""The training worker's side: warm up once in the server, then train one reward in each fork."""

import base64
import random
from typing import Any

import numpy as np
import torch

from rewardlab.engine.outcomes import Failure, Training
from rewardlab.engine.presets import FAST, FAST_GENERAL, PAPER
from rewardlab.engine.reward.program import RewardFailed, RewardProgram
from rewardlab.engine.spec import Learner
from rewardlab.engine.tasks.interface import load_task
from rewardlab.engine.tasks.minigrid.levels import stock_environment
from rewardlab.engine.tasks.minigrid.playback import compile_kernel
from rewardlab.engine.tasks.spaces import Actions, Part, Spaces, grid_spaces
from rewardlab.engine.training.evaluation import Evaluator
from rewardlab.engine.training.network import ActorCritic
from rewardlab.engine.training.optimiser import Diverged
from rewardlab.engine.training.order import Delivery, TrainingOrder
from rewardlab.engine.training.policy import Header, Policy
from rewardlab.engine.training.ppo import Ppo, Rollout
from rewardlab.engine.training.rnd import Rnd
from rewardlab.engine.training.trainer import Trainer
from rewardlab.engine.workers.worker import Worker

REHEARSED_LEVELS = range(12)
"""The bank has a solution of each, to compare with."""


def warm_up() -> None:
    """Load and compile all that training uses, so that a fork starts at once."""
    torch.set_num_threads(1)
    stock_environment("MiniGrid-Empty-5x5-v0").reset(seed=0)
    compile_kernel()
    box = Actions(kind="box", shape=(1,), low=(-1,), high=(1,))
    vector = Spaces(parts=(Part(shape=(2,)),), actions=box)
    for method, spaces in ((FAST, grid_spaces()), (PAPER, grid_spaces()), (FAST_GENERAL, vector)):
        _update_once(method.learner, spaces)
    Rnd(1, 1, np.random.default_rng(0)).bonus(np.zeros((2, 1, 1), "f"), np.zeros((2, 1), bool), 0)


def _update_once(learner: Learner, spaces: Spaces) -> None:
    features = np.zeros((2, spaces.width), np.uint8 if spaces.grid else np.float32)
    actions = np.zeros(2, np.int64) if spaces.grid else np.zeros((2, 1), np.float32)
    numbers = np.zeros(2, np.float32)
    ppo = Ppo(ActorCritic(spaces, learner), learner, seed=0)
    ppo.learn(Rollout(features, actions, numbers, numbers, numbers))


def train(payload: dict[str, Any], worker: Worker) -> dict[str, Any]:
    order = TrainingOrder.model_validate(payload)
    random.seed(order.seed)  # An environment may draw from these as it is built.
    np.random.seed(order.seed)
    task = load_task(order.task)
    task.heartbeat = worker.heartbeat
    trainer = Trainer(task, order.brief, order.learner, order.seed)
    episodes = order.evaluation_episodes
    evaluator = Evaluator(task, order.brief.has_success, order.seed, episodes) if episodes else None
    worker.lock_down(task.grants())

    random.seed(order.seed)
    np.random.seed(order.seed)
    program = None if order.source is None else RewardProgram(order.source)
    try:
        ended = trainer.train(
            program, order.budget, worker, lambda point: worker.progress(point.model_dump())
        )
    except Diverged:
        message = "the learner's gradient overflowed; the reward is probably far too large"
        raise RewardFailed(Failure(kind="crash", message=message)) from None

    policy = Policy(Header(spaces=task.spaces, learner=order.learner), trainer.network, order.seed)
    training = Training(
        ended=ended,
        last=None,
        edition=task.edition,
        train_success_rate=trainer.last_hundred_success_rate,
        evaluation=evaluator.evaluate(policy, worker.heartbeat) if evaluator else None,
    )
    rehearsal = task.rehearse(policy.act_on_features, REHEARSED_LEVELS) if order.rehearse else ()
    weights = base64.b64encode(policy.to_bytes())
    delivery = Delivery(training=training, policy=weights, rehearsal=tuple(rehearsal))
    return delivery.model_dump(mode="json")
