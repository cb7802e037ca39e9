def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward - 0.001
    if info["loaded"] and not state.get("paid"):
        state["paid"] = True
        shaped += 0.3
    return shaped, state
