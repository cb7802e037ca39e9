def reward_fn(obs, action, reward, terminated, truncated, info, state):
    times = state.setdefault("times", {})
    now = info["step_count"]
    count = len(times)

    if info["carrying"].endswith("key"):
        times.setdefault("key", now)
    if "unlocked" in info["event_text"]:
        times.setdefault("door", now)
    if "door" in times and info["carrying"] == "nothing":
        times.setdefault("free", now)
    shaped = reward + 0.12 * (len(times) - count)

    if info["is_success"]:
        # the box is behind the door, so the door's time is known
        shaped += 0.3 * math.exp(-(now - times["door"]) / 30)
    return shaped, state
