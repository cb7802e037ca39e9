GOAL = np.array([3, 3])


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = int(np.abs(GOAL - info["agent_pos"]).sum())
    closer = state.get("d", 4) - d
    state["d"] = d

    parts = {
        "task": reward,
        "progress": 0.06 * closer,
        "time": -0.002,
        "lava": -0.8 if info["event_text"] == "stepped in lava" else 0.0,
    }
    return sum(parts.values()), state, parts
