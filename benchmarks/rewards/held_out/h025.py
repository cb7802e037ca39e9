TABLE = {
    ("picked", "up"): +0.10,
    ("dropped", "yellow"): -0.12,
    ("opened", "door"): +0.20,
    ("closed", "door"): -0.22,
}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    head = tuple(info["event_text"].split()[:2])
    try:
        event_reward = TABLE[head]
    except KeyError:
        event_reward = 0.0  # most steps have no event of interest

    return reward + event_reward, state, {"task": reward, "event": event_reward}
