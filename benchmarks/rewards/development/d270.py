KEY, DOOR = 5, 4


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    kinds, _, status = obs.transpose(2, 1, 0)  # channel, row, column
    front, own = (5, 3), (6, 3)

    facts = [
        kinds[front] == KEY,
        kinds[own] == KEY,
        kinds[front] == DOOR and status[front] == 0,
    ]
    known = state.get("known", np.zeros(3, dtype=bool))
    new = np.array(facts) & ~known
    state["known"] = known | new

    return reward + float(new @ np.array([0.05, 0.15, 0.3])), state
