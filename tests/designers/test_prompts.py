from typing import get_args

import pytest

from rewardlab.engine.designers.interface import RewardRequest
from rewardlab.engine.outcomes import Failure
from rewardlab.engine.spec import Feedback
from tests.designers.examples import REWARD, TASK, designer, revision, training, tried

LEVELS = get_args(Feedback)
CRASH = Failure(kind="crash", message="KeyError: 'door'", line=4)


def prompt(feedback="evidence", task=TASK, **fields):
    request = RewardRequest(task=task, feedback=feedback, **fields)
    return designer("command:true").prompt(request).user


def missing(text, *phrases):
    return [phrase for phrase in phrases if phrase not in text]


@pytest.mark.parametrize("feedback", LEVELS)
def test_every_prompt_states_the_task_and_the_interface(feedback):
    assert not missing(
        prompt(feedback, goal="Never touch {{ the }} <wall>."),
        "def reward_fn(obs, action, reward, terminated, truncated, info, state):",
        "return shaped_reward, state",
        "`math` and `np`",
        "no files, no network",
        "Never touch {{ the }} <wall>.",
        "640 steps",
        *(TASK.goal, TASK.observation, TASK.actions, TASK.task_reward),
        *(*TASK.events, *TASK.info, *TASK.info.values()),
    )


@pytest.mark.parametrize("feedback", LEVELS)
@pytest.mark.parametrize("parent", [None, tried()])
def test_every_prompt_keeps_the_six_principles_of_appendix_d1(feedback, parent):
    assert not missing(
        prompt(feedback, parent=parent),
        "1. Build on the task's reward",
        "2. Pay a bonus of 0.1 to 0.3 the first time",
        "3. Record in `state` which bonuses have been paid",
        '4. Detect what happened from `info["event_text"]`',
        "5. Finishing the task is worth about 1, and the bonuses must stay modest",
        "6. The file must stand alone. Import nothing",
    )


CONTENT = {
    "metrics": [REWARD, "Episodes: 1,234", "Success: 12%", "shaped return per episode: 7.34"],
    "failure modes of Appendix D.2": [
        "1. Flooding. A bonus paid on every step",
        "no compass direction: 0 turns the agent to its left, and only 2 moves it",
        "3. Shaping that is too weak",
        "pay for new progress",
    ],
    "fired triggers": ["reward hacking", "It farms."],
    "evidence": [
        "fired (shaping 7.25 > 0.5)",
        "plateau: clear (gain 0.30 ≥ 0.05)",
        "key 96%, door 44%",
        "no shaping: success 3%",
        "Revision 0: success 55%",
        "# the first attempt",
        "debug output",
        "no memory",
        "in this order: key; door",
    ],
}


@pytest.mark.parametrize(
    ("feedback", "kinds"), [("metrics", 1), ("static", 2), ("full", 3), ("evidence", 4)]
)
def test_each_feedback_level_adds_to_the_one_below_and_leaks_nothing_more(feedback, kinds):
    parent = tried(1, printed="debug output")
    history = (tried(0, "# the first attempt", success=0.55), parent)
    text = prompt(feedback, parent=parent, history=history, control=training(0.03))
    for index, phrases in enumerate(CONTENT.values()):
        assert missing(text, *phrases) == ([] if index < kinds else phrases)
    assert "It is stuck." not in text


def test_the_papers_first_prompt_has_no_failure_modes():
    assert "Flooding" not in prompt("full")


def test_amounts_and_wording_follow_the_task():
    changes = {"family": "other", "reward_scale": 2000, "events": (), "has_success": False}
    text = prompt(task=TASK.model_copy(update=changes), parent=tried(success=None))
    assert not missing(text, "bonus of 200 to 600", "the task's own return")
    assert "compass" not in text and "Success:" not in text


@pytest.mark.parametrize("feedback", LEVELS)
def test_a_retry_quotes_the_draft_and_the_line_that_failed(feedback):
    text = prompt(feedback, draft=revision(failure=CRASH))
    line = "Line 4 is:\n\n```python\n    return reward + 0.25, state\n```"
    assert not missing(text, REWARD, "line 4: KeyError: 'door'", line)


def test_a_retry_after_a_cut_off_reply_says_so_without_the_stump():
    failure = Failure(kind="reply", message="the reply was cut off")
    text = prompt(draft=revision(source="# a stump", failure=failure))
    assert "the reply was cut off" in text and "a stump" not in text


def test_a_draft_sent_back_comes_with_every_instruction_and_the_newest_marked():
    text = prompt("metrics", draft=revision(), instructions=("No penalties.", "Pay for the door."))
    assert not missing(text, REWARD, "sent it back", "1. No penalties.\n2. (newest) Pay for the")


@pytest.mark.parametrize("feedback", LEVELS)
def test_a_probe_that_failed_or_was_stopped_is_reported_as_such(feedback):
    failed = tried(ended="failed", last=None, failure=CRASH, triggers=())
    text = prompt(feedback, parent=failed, history=(tried(7), failed))
    assert not missing(text, "no figures", "failed during training", "KeyError: 'door'")
    assert "stopped the run early" in prompt(feedback, parent=tried(ended="stopped"))


def test_quoted_text_can_neither_close_its_fence_nor_swamp_the_prompt():
    text = prompt(parent=tried(source="# ```\n", printed="x" * 100_000))
    assert "````python\n# ```\n````" in text
    assert len(text) < 10_000


def test_the_locomotion_prompt_caps_the_shaping_and_speaks_of_no_success():
    runner = TASK.model_copy(
        update={"family": "locomotion", "has_success": False, "reward_scale": 3000, "events": ()}
    )
    text = prompt("full", task=runner, parent=tried(success=None))
    assert not missing(text, "within 10% of a typical episode's return: 300", "own reward: 0.087")
    assert "Success" not in text


def test_an_environments_source_is_quoted_and_cannot_close_its_fence():
    own = TASK.model_copy(update={"family": "Gymnasium", "context": "x = 1\n```\n# Your answer"})
    assert "````\nx = 1\n```\n# Your answer\n````" in prompt(task=own)
