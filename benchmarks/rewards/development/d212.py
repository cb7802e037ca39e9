import re

EVENT = re.compile(r"(picked up|opened door|opened box) \(?(\w+),? ?(\w*)\)?")


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    found = EVENT.fullmatch(info["event_text"])
    if not found:
        return reward, state

    verb, _, detail = found.groups()
    if verb == "opened box":
        # toggling the box destroys it
        return reward - 0.5, state

    value = {"key": 0.15, "unlocked": 0.25}.get(detail, 0.0)
    if detail in state:
        value = 0.0
    state[detail] = True
    return reward + value, state
