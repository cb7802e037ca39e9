DIRS = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
GOAL = np.array([3, 3])


def score(pos, heading):
    to_goal = GOAL - np.asarray(pos)
    facing_goal = float(DIRS[heading] @ to_goal > 0)
    return -0.06 * float(np.abs(to_goal).sum()) + 0.02 * facing_goal


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if "lava" in info["event_text"]:
        return -0.6, state

    now = score(info["agent_pos"], info["agent_dir"])
    before = state.get("score", score((1, 1), 0))
    state["score"] = now
    return reward + now - before, state
