DX = (1, 0, -1, 0)
DY = (0, 1, 0, -1)
PAYOUTS = (0.03, 0.04, 0.05, 0.06, 0.07)  # deeper doors are worth more


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if not info["event_text"].startswith("opened door"):
        return reward, state

    x, y = info["agent_pos"]
    d = info["agent_dir"]
    door = (x + DX[d], y + DY[d])

    opened = state.setdefault("opened", [])
    if door in opened:
        return reward, state

    opened.append(door)
    return reward + PAYOUTS[len(opened) - 1], state
