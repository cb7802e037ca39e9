W = {"boxes": 0.04, "holding_key": 0.05, "doors": 0.14}


def value(features):
    return sum(W[k] * features.get(k, 0) for k in W)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info.get("event_text", "")
    new_state = {
        "boxes": state.get("boxes", 0) + event.startswith("opened box"),
        "doors": state.get("doors", 0) + ("unlocked" in event),
        "holding_key": int(info.get("carrying", "nothing").endswith("key")),
    }

    shaped = reward + value(new_state) - value(state)
    if not math.isfinite(shaped):
        shaped = reward
    return shaped, new_state
