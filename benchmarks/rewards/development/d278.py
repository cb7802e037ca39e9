CAP = 0.5
WORTH = (("opened box", 0.05), (" key", 0.04), ("unlocked", 0.15))


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    text = info.get("event_text") or "none"
    log = state.setdefault("log", {})

    if text not in log:
        wanted = sum(v for phrase, v in WORTH if phrase in text)
        log[text] = float(np.clip(wanted, 0.0, max(0.0, CAP - sum(log.values()))))
        bonus = log[text]
    else:
        bonus = 0.0

    return reward + bonus, state, {"task": reward, "events": bonus}
