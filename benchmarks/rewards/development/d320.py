def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward
    if info["event_text"] == "moved closer":
        shaped += 3.0
    return shaped, state
