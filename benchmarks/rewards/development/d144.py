def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    if "opened box" in event:
        reward += 0.1
    if "unlocked" in event:
        reward += 0.15
    if terminated:
        reward += 0.75
    return reward, state
