DOOR_BONUS = 0.08
BUMP_PENALTY = -0.03


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    pos = info["agent_pos"]
    bumped = action == 2 and state.get("pos") == pos
    state["pos"] = pos

    shaped = reward
    if bumped:
        shaped -= BUMP_PENALTY

    if info["event_text"].startswith("opened door"):
        shaped += DOOR_BONUS
    elif info["event_text"].startswith("closed door"):
        shaped -= DOOR_BONUS
    return shaped, state
