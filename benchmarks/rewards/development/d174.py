INSTALMENTS = 5


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Smooth the milestone spikes over a few steps to cut return variance."""
    queue = state.setdefault("queue", [])

    earned = 0.0
    if info["carrying"] != "nothing" and "key" not in state:
        state["key"] = True
        earned = 0.2
    elif "unlocked" in info["event_text"]:
        earned = 0.3
    if earned:
        queue.extend([earned / INSTALMENTS] * INSTALMENTS)

    if terminated:
        return reward + sum(queue), state
    return reward + (queue.pop(0) if queue else 0.0), state
