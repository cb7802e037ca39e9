TABLE = {"opened door": 0.2, "closed door": -0.2, "opened box": -0.3}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    verb = info["event_text"].split(" (")[0]
    shaped = reward + TABLE.get(verb, 0.0)

    if info["carrying"].endswith("key") and not state.get("had_key", False):
        state["had_key"] = True
        shaped += 0.15

    return shaped, state
