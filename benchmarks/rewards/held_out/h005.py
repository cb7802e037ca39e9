PATIENCE = 10
NEW_TILE = 0.002
STUCK = 0.002


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    try:
        tiles = state["tiles"]
    except KeyError:
        tiles = state["tiles"] = set()
        state["last_new"] = 0

    now = info["step_count"]
    if info["agent_pos"] not in tiles:
        tiles.add(info["agent_pos"])
        state["last_new"] = now
        return reward + NEW_TILE, state

    if now - state["last_new"] > PATIENCE:
        return reward - STUCK, state
    return reward, state
