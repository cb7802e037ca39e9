def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward
    if info["event_text"] == "moved closer":
        shaped += 1.0
    if info["is_success"] and "done" not in state:
        state["done"] = True
        shaped += 2.0
    return shaped, state
