def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward
    if info["loaded"] and "paid" not in state:
        state["paid"] = True
        shaped += 0.5
    return shaped, state
