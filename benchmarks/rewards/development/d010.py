DECAY = 0.999
KICK = {"opened box": 0.02, "unlocked": 0.04}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Spread each subgoal's credit over the steps that follow it."""
    trace = DECAY * state.get("trace", 0.0)
    for phrase, kick in KICK.items():
        if phrase in info["event_text"]:
            trace += kick
    state["trace"] = trace

    return reward + trace, state
