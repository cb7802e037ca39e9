import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rewardlab.engine.designers.call import REPLY_LIMIT
from rewardlab.engine.designers.interface import Reply
from rewardlab.engine.reward.extraction import extract_reward
from tests.designers.examples import REWARD
from tests.rewards import UNSHAPED

OLD = REWARD.replace("0.25", "9")
USAGE = "state = {}\nreward = 0\nprint(reward_fn(obs, 0, reward, False, False, {}, state))\n"
SKETCH = "def reward_fn(obs, action):\n    ...\n    return shaped, state\n"


def fenced(source, language="python"):
    return f"```{language}\n{source}```\n"


def paying(expression):
    return REWARD.replace("0.25", expression)


def source_of(text):
    source, failure = extract_reward(Reply(text=text))
    assert failure is None
    return source


REPLIES = {
    "bare": REWARD,
    "prose around a fence": f"Here it is:\n\n{fenced(REWARD)}\nIt's simple.",
    "no language": fenced(REWARD, ""),
    "fence with attributes": fenced(REWARD, 'Python title="reward.py"'),
    "tildes": f"~~~py\n{REWARD}~~~",
    "unclosed": f"Sure.\n```python\n{REWARD}",
    "unclosed, then prose": f"```python\n{REWARD}\nThat's all there is to it.",
    "unopened": f"{REWARD}```\nThat's all.",
    "reopened": f"```python\n{OLD}```python\n{REWARD}```",
    "in a list": "1. The code:\n" + textwrap.indent(fenced(REWARD), "    "),
    "opened after prose": f"Here: {fenced(REWARD)}",
    "closed after code": f"```python\n{REWARD.rstrip()}```\nDone, isn't it?",
    "CRLF and BOM": "\ufeff" + fenced(REWARD).replace("\n", "\r\n"),
    "no fence": f"Sure\nHere's my answer:\n\n{REWARD}\n# Why\nNote: untested\nIt's small.",
    "indented, no fence": f"Use this:\n\n{textwrap.indent(REWARD, '    ')}\nIt's small.",
    "old first": f"You had:\n{fenced(OLD)}Try:\n{fenced(REWARD)}",
    "old last": f"{fenced(REWARD)}For comparison, the previous version:\n{fenced(OLD)}",
    "old, mended": f"{fenced(OLD)}The original function, fixed:\n{fenced(REWARD)}",
    "usage after": f"{fenced(REWARD)}Call it so:\n{fenced(USAGE)}",
    "usage within": fenced(f"{REWARD}\nimport gymnasium\n{USAGE}"),
    "main guard": fenced(f"{REWARD}\nif __name__ == '__main__':\n    print(1)\n"),
    "sketch after": f"{fenced(REWARD)}In outline:\n{fenced(SKETCH)}",
    "method after": fenced(REWARD) + fenced("class A:\n" + textwrap.indent(OLD, "    ")),
    "diff after": fenced(REWARD) + fenced(textwrap.indent(OLD, " "), "diff"),
    "shell": fenced("pip install numpy\n", "bash") + fenced(REWARD),
    "reasoning": f"<think>\n```python\n{OLD}</think>\n{fenced(REWARD)}",
    "reasoning after": f"{fenced(REWARD)}<thinking>\n{fenced(OLD)}</thinking>",
    "reasoning opened by the template": f"Hmm.\n```python\n{OLD}</think>\n{REWARD}",
}


@pytest.mark.parametrize("text", REPLIES.values(), ids=REPLIES)
def test_the_reward_is_found_as_written(text):
    assert source_of(text) == REWARD


@pytest.mark.parametrize("wrap", [fenced, "Here you go!\n\n{}\nEnjoy it.".format, str])
def test_a_whole_file_keeps_its_comments_and_layout(wrap):
    source = (
        "# Tuned for DoorKey.\nimport math\nUNUSED = {\n    'a': 1,  # why not\n}\n\n\n"
        '@staticmethod\ndef helper():\n    """Like this:\n\n    ```\nflush left\n    ```\n    """\n'
        "# At the margin.\n    return '\\d'\n\n\n" + REWARD
    )
    assert source_of(wrap(source)) == source


def test_what_the_reward_needs_comes_from_other_blocks():
    source = source_of(
        fenced("from math import sqrt\nimport os\n# Per event.\nPAY = {}\nPAY['key'] = 16\n")
        + "And then:\n"
        + fenced(paying("bonus('key')"))
        + fenced("def bonus(name):\n    return sqrt(PAY[name])\n\ndef unused():\n    pass\n")
        + fenced(USAGE)
    )
    scope = {}
    exec(source, scope)
    assert scope["reward_fn"](None, 0, 1, False, False, {}, {}) == (5, {})
    assert "# Per event." in source
    assert not {"os", "unused", "state", "reward"} & set(scope)


@pytest.mark.parametrize(
    "blocks",
    [
        ["BONUS = 1\n" + OLD, "BONUS = 2\n", paying("BONUS"), "BONUS = 3\n"],
        ["BONUS = 1\n" + OLD, paying("BONUS"), "BONUS = 2\n"],
        ["BONUS = 2\n" + OLD, paying("BONUS")],
        ["BONUS = 1\n", "BONUS = 2\n" + paying("BONUS")],
    ],
)
def test_a_constant_comes_from_the_block_nearest_the_final_version(blocks):
    source = source_of("".join(map(fenced, blocks)))
    assert [line for line in source.split("\n") if line.startswith("BONUS")] == ["BONUS = 2"]
    assert source.count("def reward_fn") == 1


@pytest.mark.parametrize("wrap", [fenced, "Try this one:\n{}\nGood luck!".format])
def test_a_syntax_error_is_left_for_validation_and_no_older_version_stands_in(wrap):
    broken = paying("(0.25")
    assert source_of(fenced(OLD) + wrap(broken)) == broken


def test_a_cut_off_reply_is_shown_but_not_used_though_it_parses():
    source, failure = extract_reward(Reply(text=f"```python\n{REWARD}", ending="cut off"))
    assert source == REWARD
    assert (failure.kind, failure.message) == ("reply", "the reply was cut off before its end")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(text="", ending="refused"), "refused"),
        (Reply(text="", ending="cut off"), "cut off"),
        (Reply(text=" \n"), "empty"),
        (Reply(text="I would write a reward_fn that pays for keys."), "no function named"),
        (Reply(text=fenced(REWARD.replace("reward_fn", "reward_fn2"))), "no function named"),
        (Reply(text=f"<think>\n{fenced(REWARD)}</think>"), "no function named"),
    ],
)
def test_an_unusable_reply_is_called_what_it_is(reply, cause):
    source, failure = extract_reward(reply)
    assert (source, failure.kind) == ("", "reply")
    assert cause in failure.message


@pytest.mark.parametrize(
    "filler", ["`", " ", "(", "-", "a.", "bonus = bonus + 0.1  # and again\n", "```\n", "#\n", "\0"]
)
def test_a_reply_that_degenerates_up_to_the_limit_still_gives_its_reward(filler):
    assert source_of(fenced(REWARD) + filler * (REPLY_LIMIT // len(filler))) == REWARD


FRAGMENTS = [
    REWARD,
    USAGE,
    "```",
    "~~~",
    "python",
    "\n",
    "    ",
    '"""',
    "<think>",
    "\r",
    "\f",
    "\\",
]


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=5)).map("".join))
def test_any_reply_gives_a_reward_or_a_failure(text):
    source, failure = extract_reward(Reply(text=text))
    assert ("reward_fn" in source) == (failure is None)


def test_numpy_may_be_imported_by_its_short_name():
    source, _ = extract_reward(Reply(text=f"```python\nimport np\n\n{UNSHAPED}```"))
    assert source == f"import numpy as np\n\n{UNSHAPED}"
