def reward_fn(obs, action, reward, terminated, truncated, info, state):
    log = state.setdefault("log", set())
    shaped = 2.0 * reward

    if info["event_text"].startswith("opened door"):
        # colours repeat, so the colour alone does not identify a door
        entry = (info["event_text"], info["agent_pos"], info["step_count"])
        if entry not in log:
            log.add(entry)
            shaped += 0.1

    return shaped, state
