def reward_fn(obs, action, reward, terminated, truncated, info, state):
    doorways = state.setdefault("doorways", set())
    shaped = reward

    # a forward step while an open door was ahead puts the agent in the doorway
    if action == 2 and state.get("open_door_ahead") and info["agent_pos"] not in doorways:
        doorways.add(info["agent_pos"])
        shaped += 0.08

    kind, _, door_state = obs[3, 5]
    state["open_door_ahead"] = bool(kind == 4 and door_state == 0)
    return shaped, state
