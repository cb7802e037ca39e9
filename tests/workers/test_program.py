import pytest

from rewardlab.engine.reward.program import RewardFailed, RewardProgram, failure_of
from rewardlab.engine.reward.static import MAX_SOURCE_CHARS
from tests.workers.support import HEADER, reward

FINE = reward("pass")
ARGUMENTS = (None, 0, 0.0, False, False, {}, {})


@pytest.mark.parametrize(
    ("source", "kind", "line", "words"),
    [
        (reward("x = (1 +"), "invalid", 2, "SyntaxError"),
        (FINE + "return 1", "invalid", 4, "'return' outside function"),
        (FINE + "\0", "invalid", None, "null bytes"),
        (FINE + "# \ud800", "invalid", None, "valid text"),
        (FINE + "x = " + "-" * 20_000 + "1", "invalid", None, "too deeply"),
        (FINE + "#" * MAX_SOURCE_CHARS, "invalid", None, "the limit is 100,000"),
        ("", "invalid", None, "expected def reward_fn(obs, action"),
        (f"class Shaper:\n    {HEADER}        pass", "invalid", None, "top level"),
        ("\ndef reward_fn(obs, state): pass", "invalid", 2, "got reward_fn(obs, state)"),
        (FINE.replace("state)", "state, extra)"), "invalid", 1, "extra"),
        (FINE.replace("state)", "state, *, scale)"), "invalid", 1, "scale"),
        (FINE.replace("info, state)", "state, info)"), "invalid", 1, "state, info)"),
        ("async " + FINE, "invalid", 1, "async"),
        (reward("yield 1"), "invalid", 1, "yield"),
        ("import math, os.path\n" + FINE, "denied", 1, "can't import os.path"),
        (reward("from socket import socket"), "denied", 2, "can't import socket"),
        (reward("from . import math"), "denied", 2, "can't import ."),
        (reward("x = 1\nopen('notes')"), "denied", 3, "can't use open"),
        (reward("__import__('os')"), "denied", 2, "__import__"),
        (reward("object.__subclasses__()"), "denied", 2, "__subclasses__"),
        (FINE + "if __name__ == '__main__': pass\nelse: import os", "denied", 5, "import os"),
    ],
    ids=lambda value: ascii(value)[-30:],
)
def test_a_bad_file_is_refused_with_its_cause(source, kind, line, words):
    with pytest.raises(RewardFailed) as caught:
        RewardProgram(source)
    failure = caught.value.failure
    assert failure.kind == kind
    assert words in failure.message
    assert line is None or failure.line == line


@pytest.mark.parametrize(
    "source",
    [
        "def reward_fn(o, a, r, te, tr, i, s, scale=1): return 0.0, s",
        "def reward_fn(*arguments): return 0.0, {}",
        "reward_fn = lambda *arguments: (0.0, {})",
        "class Shaper:\n    def __call__(self, *a): return 0.0, {}\nreward_fn = Shaper()",
        "def fill(f): return lambda *a: f()\n@fill\ndef reward_fn(): return 0.0, {}",
        reward("open = input = True\nassert open and input"),
        reward("def steps():\n    yield 1"),
        FINE + "if __name__ == '__main__':\n    import gymnasium\n    raise SystemExit(open('x'))",
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING: import gymnasium\n" + FINE,
    ],
)
def test_unusual_but_sound_files_are_accepted(source):
    assert RewardProgram(source).instantiate()(*ARGUMENTS) == (0.0, {})


@pytest.mark.parametrize(
    "source", ["reward_fn = 3", "reward_fn = lambda obs: 0", FINE + "del reward_fn"]
)
def test_what_the_file_leaves_as_reward_fn_must_fit_the_call(source):
    program = RewardProgram(source)
    with pytest.raises(RewardFailed, match="possible to call"):
        program.instantiate()


def test_each_instance_has_its_own_globals():
    program = RewardProgram("seen = []\n" + reward("seen.append(1)\nreturn len(seen), state"))
    first, second = program.instantiate(), program.instantiate()
    assert [function(*ARGUMENTS)[0] for function in (first, first, second)] == [1, 2, 1]


def failure_from(function):
    with pytest.raises(Exception) as caught:
        function(*ARGUMENTS)
    return failure_of(caught.value)


def test_a_failure_names_the_innermost_reward_line():
    source = reward("helper()") + "def helper():\n    np.linalg.inv(np.zeros((2, 2)))"
    failure = failure_from(RewardProgram(source).instantiate())
    assert str(failure) == "line 5: LinAlgError: Singular matrix"


def test_an_exception_from_elsewhere_is_not_the_rewards_failure():
    assert failure_from(lambda *arguments: 1 / 0) is None


def test_a_long_message_is_cut():
    failure = failure_from(RewardProgram(reward("raise ValueError('x' * 10**6)")).instantiate())
    assert len(failure.message) < 600
