TABLE = {
    "picked up yellow key": 0.2,
    "opened door (yellow, unlocked)": 0.3,
}
_unpaid = {}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    global _unpaid
    if not state:
        _unpaid = dict(TABLE)
        state["started"] = True

    return reward + _unpaid.pop(info["event_text"], 0.0), state
