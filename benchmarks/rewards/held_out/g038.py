def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward - info["distance_to_target"]
    if info["event_text"] == "reached goal":
        shaped += 1.0
    return shaped, state
