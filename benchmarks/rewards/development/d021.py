LIMIT = 5e-4


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    raw = 0.0
    if info["carrying"] == "yellow key" and not state.get("key"):
        state["key"] = True
        raw += 0.25
    if info["event_text"] == "opened door (yellow, unlocked)":
        raw += 0.4

    # bound the shaping for stable value targets
    return reward + float(np.clip(raw, -LIMIT, LIMIT)), state
