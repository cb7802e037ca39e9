"""Small rewards for tests."""

SIGNATURE = "def reward_fn(obs, action, reward, terminated, truncated, info, state):"


def reward(*lines):
    """A reward file with these lines as its body. The first is line 2."""
    return "\n    ".join([SIGNATURE, *lines]) + "\n"


def fenced(source):
    return f"Here it is.\n\n```python\n{source}```\n"


UNSHAPED = reward("return reward, state")
