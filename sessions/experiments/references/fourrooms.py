"""Model-written. The goal can be anywhere, so only new cells pay."""


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if first(state, info["agent_pos"]):
        reward += 0.005
    return reward, state


def first(state, thing):
    is_new = thing not in state
    state[thing] = True
    return is_new
