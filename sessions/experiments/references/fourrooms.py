"""Model-written. The goal can be anywhere, so new cells pay, and a late find pays in full."""


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if first(state, info["agent_pos"]):
        reward += 0.005
    if info["is_success"]:
        reward += 0.9 * info["step_count"] / info["max_steps"]
    return reward, state


def first(state, thing):
    is_new = thing not in state
    state[thing] = True
    return is_new
