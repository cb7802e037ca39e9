# One table for all of our MiniGrid experiments.
EVENT_REWARDS = {
    "picked up": 0.15,
    "opened door": 0.25,
    "opened box": 0.1,
    "stepped in lava": -1.0,
    "reached goal": 0.2,
}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    text = info.get("event_text") or ""
    hits = [p for p in EVENT_REWARDS if text.startswith(p) and p not in state]
    for prefix in hits:
        state[prefix] = info["step_count"]
    return reward + sum(EVENT_REWARDS[p] for p in hits), state
