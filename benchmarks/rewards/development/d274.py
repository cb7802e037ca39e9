TILE_BONUS = 0.1
TILES_PER_ROOM = 6


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Each room gets a small exploration allowance of its own."""
    tiles = state.setdefault("tiles", set())

    if info["event_text"].startswith("opened door"):
        tiles.clear()  # on to the next room

    pos = info["agent_pos"]
    moved = pos != state.get("pos", pos)
    state["pos"] = pos

    if moved and pos not in tiles and len(tiles) < TILES_PER_ROOM:
        tiles.add(pos)
        reward += TILE_BONUS

    return reward, state
