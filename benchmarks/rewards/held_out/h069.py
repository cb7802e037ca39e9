KEY_ID = 5


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    # the agent's own cell shows the carried object
    holding_key = int(obs[3, 6, 0]) == KEY_ID
    if "unlocked" in info["event_text"]:
        state["door"] = True

    level = 0.4 if state.get("door") else 0.15 if holding_key else 0.0
    delta = level - state.get("level", 0.0)
    state["level"] = level

    return reward + delta, state, {"task": reward, "delta": delta}
