GOAL = np.array([3.0, 3.0])


def cosine(a, b):
    return np.dot(a, b) / (np.linalg.norm(a) * np.linalg.norm(b))


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    pos = np.array(info["agent_pos"], dtype=float)
    prev = state.get("pos", np.array([1.0, 1.0]))
    state["pos"] = pos

    if info["event_text"] == "stepped in lava":
        return reward - 1.0, state

    # Charge for moves in proportion to how far off the goal bearing they are.
    if action == 2:
        reward -= 0.01 * (1.0 - cosine(pos - prev, GOAL - prev))

    return float(reward), state
