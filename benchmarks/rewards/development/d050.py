WEIGHT = 0.03
TILES = 19 * 19


def novelty(state, pos):
    visited = state.setdefault("visited", set())
    if pos in visited:
        return 0.0
    visited.add(pos)
    return WEIGHT / TILES


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    explore = WEIGHT * novelty(state, info["agent_pos"])
    return reward + explore, state, {"explore": explore}
