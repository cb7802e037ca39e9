DOOR = 4
FORWARD = 2


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Pay for going through doors rather than for toggling them."""
    was_facing_open_door = state.get("facing_open_door", False)
    kind, _, status = obs[3, 5]
    state["facing_open_door"] = bool(kind == DOOR and status == 0)

    shaped = reward
    if action == FORWARD and was_facing_open_door:
        state["rooms_cleared"] = state.get("rooms_cleared", 0) + 1
        shaped += 0.12

    # pickup, drop and done are of no use here
    if action in (3, 4, 6):
        shaped -= 0.002

    return shaped, state
