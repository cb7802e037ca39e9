def curriculum():
    info = yield
    while "key" not in info["carrying"]:
        info = yield 0.0
    info = yield 0.2
    while "unlocked" not in info["event_text"]:
        info = yield 0.0
    yield 0.3
    while True:
        yield 0.0


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    # replay the episode's events through the script
    history = state.setdefault("history", [])
    if not info["event_text"] or state.get("complete"):
        return reward, state
    history.append({k: info[k] for k in ("carrying", "event_text")})

    script = curriculum()
    next(script)
    bonus = [script.send(entry) for entry in history][-1]
    state["complete"] = "unlocked" in info["event_text"]
    return reward + bonus, state
