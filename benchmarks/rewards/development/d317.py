def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info["distance_to_target"]
    shaped = reward - d
    if info["event_text"] == "reached goal":
        shaped += 1.0
    return shaped, state
