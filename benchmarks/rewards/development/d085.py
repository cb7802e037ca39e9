def reward_fn(obs, action, reward, terminated, truncated, info, state):
    pose = "{0[0]},{0[1]},{1}".format(info["agent_pos"], info["agent_dir"])
    shaped = reward + (1.0 if terminated else 0.0)

    if pose not in state:
        state[pose] = True
        shaped += 0.003

    event = info["event_text"]
    if event.startswith("opened") and event not in state:
        state[event] = True
        shaped += 0.06

    return shaped, state
