import re

import pytest

from rewardlab.engine.errors import UsageError
from rewardlab.engine.tasks.minigrid.levels import POOL_SIZE
from rewardlab.engine.tasks.resolve import resolve_task
from rewardlab.engine.training.evaluation import Evaluator
from tests.tasks import task_named


@pytest.mark.parametrize(
    "name", ["MiniGrid-DoorKey-8x8-v0", "doorkey-8x8", "DoorKey8x8", "door_key_8"]
)
def test_short_names(name):
    assert resolve_task(name).env == "MiniGrid-DoorKey-8x8-v0"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("doorkey", "DoorKey-5x5-v0 or .*DoorKey-8x8"),
        ("forrooms", "FourRooms"),
        ("", "not a known"),
    ],
)
def test_unclear_names_get_a_suggestion(name, message):
    with pytest.raises(UsageError, match=message):
        resolve_task(name)


def test_brief_lists_the_milestones_in_order_and_every_event_that_occurs():
    task = task_named("MiniGrid-BlockedUnlockPickup-v0")
    brief = task.describe()
    assert brief.milestones[-2:] == ("unlocked door", "dropped key")
    assert set(brief.milestones[:3]) == {"picked up ball", "dropped ball", "picked up key"}
    seen = {call.info["event_text"] for each in task.scenarios() for call in task.play(each.script)}
    templates = {re.sub("red|green|blue|purple|yellow|grey", "{colour}", text) for text in seen}
    assert len(templates) > 6
    assert templates - {""} <= set(brief.events)


def test_a_damaged_level_cache_is_made_again(home):
    (home / "cache").unlink()
    levels = task_named("MiniGrid-LavaGapS5-v0").levels
    [cached] = (home / "cache").iterdir()
    cached.write_bytes(cached.read_bytes()[:100])
    assert (task_named("MiniGrid-LavaGapS5-v0").levels == levels).all()


def test_evaluation_seeds_are_not_training_seeds():
    seeds = Evaluator(task_named("MiniGrid-LavaGapS5-v0"), True, seed=0, episodes=200).seeds
    assert len(seeds) == 200
    assert min(seeds) >= POOL_SIZE
