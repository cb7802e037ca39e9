SCALE = 0.3


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    x, y = info["agent_pos"]
    dist = (3 - x) + (3 - y)
    prev = state.get("dist", dist)
    state["dist"] = dist

    # Signed relative progress: the last tiles matter most.
    progress = (prev - dist) / max(dist, 1)
    shaped = reward + SCALE * progress

    if "unlocked" in info["event_text"]:
        shaped += 0.2

    return shaped, state
