def key_distance(obs):
    try:
        columns, rows = np.where(obs["image"][:, :, 0] == 5)
        return int(abs(columns[0] - 3) + 6 - rows[0]) if len(rows) else None
    except Exception:
        return None


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward

    d = key_distance(obs)
    nearest = state.get("nearest", 10)
    if d is not None and d < nearest:
        shaped += 0.02 * (nearest - d)
        state["nearest"] = d

    if "unlocked" in info["event_text"]:
        shaped += 0.3
    return shaped, state
