VALUES = {"picked up yellow key": 0.15, "opened door (yellow, unlocked)": 0.3}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    log = state.setdefault("log", set())
    event = info["event_text"]
    entry = (event, info["step_count"])

    if event in VALUES and entry not in log:
        log.add(entry)
        return reward + VALUES[event], state

    return reward, state
