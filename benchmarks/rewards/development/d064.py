def reward_fn(obs, action, reward, terminated, truncated, info, state):
    heading = info["agent_dir"]
    shaped = reward

    # the goal lies to the east, so reward correcting the heading
    if heading == 0 and state.get("heading", 0) != 0:
        shaped += 0.1
    state["heading"] = heading

    if terminated and not info["is_success"]:
        shaped -= 0.5

    return shaped, state
