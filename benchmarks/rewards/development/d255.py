WEIGHTS = {"ball": 0.05, "key": 0.1, "door": 0.2}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    terms = state.setdefault("terms", {})
    done = state.setdefault("done", set())
    terms["task"] = reward

    checks = {
        "ball": info["carrying"].endswith("ball"),
        "key": info["carrying"].endswith("key"),
        "door": "unlocked" in info["event_text"],
    }
    for name, met in checks.items():
        if met and name not in done:  # first time only
            done.add(name)
            terms[name] = WEIGHTS[name]

    return sum(terms.values()), state, dict(terms)
