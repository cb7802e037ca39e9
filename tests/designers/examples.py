"""A task, probes and specs for the designers' tests."""

from rewardlab.engine.designers.choose import make_designer
from rewardlab.engine.designers.interface import RewardRequest, Tried
from rewardlab.engine.outcomes import Point, Revision, Training, Trigger
from rewardlab.engine.presets import FAST, PAPER
from rewardlab.engine.spec import SessionSpec
from rewardlab.engine.tasks.brief import TaskBrief

KEY = "sk-test-0123456789abcdef"
REWARD = """\
def reward_fn(obs, action, reward, terminated, truncated, info, state):
    # Nothing clever.

    return reward + 0.25, state
"""
TASK = TaskBrief(
    id="MiniGrid-DoorKey-8x8-v0",
    name="DoorKey-8x8",
    family="MiniGrid",
    goal="Fetch the key, unlock the door and walk to the green square.",
    observation="a 7×7×3 array of what lies ahead.",
    actions="0 left, 1 right, 2 forward, 3 pick up, 4 drop, 5 toggle.",
    task_reward="up to 1 at the goal, otherwise 0.",
    info={"agent_pos": "tuple of int, the agent's cell", "event_text": "str, what just happened"},
    events=("picked up {colour} key", "reached goal"),
    milestones=("key", "door"),
    max_steps=640,
    has_success=True,
    reward_scale=1.0,
)
REQUEST = RewardRequest(task=TASK, feedback="evidence")
TRIGGERS = (
    Trigger(name="reward hacking", state="fired", detail="shaping 7.25 > 0.5", meaning="It farms."),
    Trigger(name="plateau", state="clear", detail="gain 0.30 ≥ 0.05", meaning="It is stuck."),
)


def training(success=0.12, **changes):
    last = Point(
        steps=400_000,
        episodes=1_234,
        successes=99,
        seconds=3.0,
        success_rate=success,
        task_return=0.087,
        shaped_return=7.34,
        funnel={"key": 0.96, "door": 0.44},
        entropy=1.0,
        approx_kl=0.0,
        explained_variance=0.5,
    )
    return Training(**{"ended": "budget", "last": last, "triggers": TRIGGERS, **changes})


def revision(id=0, source=REWARD, **changes):
    return Revision(id=id, source=source, author="designer", **changes)


def tried(id=0, source=REWARD, **changes):
    return Tried(revision=revision(id, source), probe=training(**changes))


def designer(model, base_url=None, preset="fast"):
    return make_designer(
        SessionSpec(
            task=TASK.id,
            model=model,
            base_url=base_url,
            preset=preset,
            method=FAST if preset == "fast" else PAPER,
        )
    )
