HEADINGS = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]], dtype=float)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    pos = np.array(info["agent_pos"], dtype=float)
    origin = state.setdefault("origin", pos)
    offset = pos - origin

    # pay for each new record distance from the start
    radius = float(np.abs(offset).sum())
    outward = 0.01 * max(0.0, radius - state.get("radius", 0.0))
    state["radius"] = max(radius, state.get("radius", 0.0))

    # and lean gently against facing back home
    alignment = HEADINGS[info["agent_dir"]] @ (offset / np.linalg.norm(offset))
    homeward = 0.0005 * (alignment - 1.0)

    return reward + outward + homeward, state
