from types import SimpleNamespace

import pytest
import torch

from rewardlab.engine.presets import FAST, PAPER
from rewardlab.engine.reward.program import RewardProgram
from rewardlab.engine.spec import Budget
from rewardlab.engine.training.trainer import Trainer
from tests.rewards import reward
from tests.tasks import task_named

NEVER_STOPS = SimpleNamespace(heartbeat=lambda: None, stop_requested=lambda: False)


def train(task, source=None, learner=FAST.learner, seed=0, **budget):
    torch.set_num_threads(1)
    task, curve = task_named(f"MiniGrid-{task}-v0"), []
    trainer = Trainer(task, task.describe(), learner, seed)
    program = RewardProgram(source) if source else None
    ended = trainer.train(program, Budget(**{"unit": "steps", **budget}), NEVER_STOPS, curve.append)
    return ended, [point.model_copy(update={"seconds": 0}) for point in curve]


def test_the_same_seed_gives_the_same_run():
    first, again, other = (train("DoorKey-5x5", seed=seed, amount=12_000) for seed in (1, 1, 2))
    assert first == again
    assert first != other


def test_the_learner_follows_the_shaped_reward_and_is_scored_by_the_task():
    ended, curve = train("LavaGapS5", amount=300_000, stop_at_success=0.95)
    assert ended == "solved"
    assert curve[-1].success_rate >= 0.95

    loves_lava = reward("return float('lava' in info['event_text']), state")
    _, curve = train("LavaGapS5", loves_lava, amount=50_000)
    assert curve[-1].shaped_return > 0.9
    assert curve[-1].detours["stepped in lava"] > 0.9
    assert curve[-1].success_rate < 0.1


def test_early_successes_alone_do_not_make_a_rate():
    # No episode can have timed out yet, so all that have ended succeeded.
    ended, [*_, last] = train("DoorKey-5x5", amount=16_000, stop_at_success=0.9)
    assert last.successes == last.episodes > 0
    assert last.success_rate < 0.3
    assert ended == "budget"


def test_the_funnel_narrows():
    _, [*_, last] = train("DoorKey-5x5", amount=33_000)
    assert list(last.funnel) == ["picked up key", "unlocked door", "solved"]
    assert last.funnel["picked up key"] > last.funnel["unlocked door"] > last.funnel["solved"] > 0


def test_the_paper_preset_counts_episodes():
    ended, curve = train("LavaGapS5", learner=PAPER.learner, amount=60, unit="episodes")
    assert ended == "budget"
    assert curve[-1].episodes >= 60 > curve[0].episodes
    assert curve[-1].steps % 512 == 0
    assert curve[0].entropy == pytest.approx(1.946, abs=0.01)
