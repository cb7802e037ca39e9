HEADING = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
TO_GOAL = np.array([1, 1]) / np.sqrt(2)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    # cosine between the heading and the direction of the goal corner
    alignment = float(HEADING[info["agent_dir"]] @ TO_GOAL)

    terms = {
        "task": reward,
        "heading": 0.04 * alignment,
        "lava": -0.6 if info["event_text"] == "stepped in lava" else 0.0,
    }
    return sum(terms.values()), state, terms
