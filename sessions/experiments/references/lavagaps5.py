"""Model-written. New cells pay a little, and lava costs."""


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    if event == "stepped in lava":
        reward -= 0.3
    if first(state, info["agent_pos"]):
        reward += 0.01
    return reward, state


def first(state, thing):
    is_new = thing not in state
    state[thing] = True
    return is_new
