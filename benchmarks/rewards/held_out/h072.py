def reward_fn(obs, action, reward, terminated, truncated, info, state):
    pos = np.asarray(info["agent_pos"], dtype=float)
    if "origin" not in state:
        state["origin"] = pos
        state["colours"] = set()

    # the rooms form a chain, so the goal lies far from the spawn point
    displacement = float(np.linalg.norm(pos - state["origin"]))
    outward = 0.06 * math.tanh(displacement / 4.0)  # bounded

    door = 0.0
    if info["event_text"].startswith("opened door"):
        if info["event_text"] not in state["colours"]:
            state["colours"].add(info["event_text"])
            door = 0.05

    return reward + outward + door, state
