"""Model-written. Each door and each new cell pays once."""


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    if event.startswith("opened door") and first(state, door_ahead(info)):
        reward += 0.1
    if first(state, info["agent_pos"]):
        reward += 0.005
    return reward, state


def door_ahead(info):
    x, y = info["agent_pos"]
    dx, dy = ((1, 0), (0, 1), (-1, 0), (0, -1))[info["agent_dir"]]
    return "door", x + dx, y + dy


def first(state, thing):
    is_new = thing not in state
    state[thing] = True
    return is_new
