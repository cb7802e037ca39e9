# Shared template for the small grid tasks.
ONE_OFF = (
    ("key", lambda e: e.startswith("picked up") and e.endswith("key"), 0.15),
    ("door", lambda e: e.startswith("opened door"), 0.25),
)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info.get("event_text") or ""
    total = float(reward)

    for name, test, value in ONE_OFF:
        if name not in state and test(event):
            state[name] = info["step_count"]
            total += value

    # hazards, where the map has any
    if event == "stepped in lava":
        total -= 1.0

    return total, state
