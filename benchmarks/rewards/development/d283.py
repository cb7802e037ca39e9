LAVA_X = 2


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    x = info["agent_pos"][0]
    came_from = state.get("x", 1)
    state["x"] = x

    if terminated and not info["is_success"]:
        return -0.5, state

    # The hard part is getting out on the far side of the strip.
    if came_from == LAVA_X and x > LAVA_X:
        reward += 0.3

    return reward, state
