PER_CELL = 0.015


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Pay for pushing the frontier outward from the spawn point."""
    x, y = info["agent_pos"]

    if info["step_count"] == 0:
        state["spawn"] = (x, y)
        state["radius"] = 0

    if "spawn" in state:
        sx, sy = state["spawn"]
        radius = max(abs(x - sx), abs(y - sy))
        if radius > state["radius"]:
            state["radius"] = radius
            reward += PER_CELL

    return reward, state
