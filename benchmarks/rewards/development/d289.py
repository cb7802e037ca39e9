GOAL = 8


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    cols, rows = np.nonzero(obs[:, :, 0] == GOAL)
    bonus = 0.0

    if len(cols) and not state.get("spotted"):
        state["spotted"] = True
        bonus += 0.1

    # homing phase
    if state.get("spotted") and not terminated:
        dist = abs(int(cols[0]) - 3) + 6 - int(rows[0])
        best = state.setdefault("best", dist)
        if dist < best:
            bonus += 0.03 * (best - dist)
            state["best"] = dist

    return reward + bonus, state
