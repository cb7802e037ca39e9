"""Model-written. The key, the door and each new cell pay once."""


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    if event.startswith("picked") and event.endswith("key") and first(state, "key"):
        reward += 0.1
    if "unlocked" in event and first(state, "unlocked"):
        reward += 0.2
    if first(state, info["agent_pos"]):
        reward += 0.005
    return reward, state


def first(state, thing):
    is_new = thing not in state
    state[thing] = True
    return is_new
