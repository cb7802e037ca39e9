NEEDS = {
    "lift ball": (),
    "take key": (),
    "unlock": ("take key",),
    "enter": ("unlock", "lift ball"),
}
WORTH = {"lift ball": 0.1, "take key": 0.1, "unlock": 0.2, "enter": 0.1}


def observed(info):
    if "ball" in info["carrying"]:
        yield "lift ball"
    if "key" in info["carrying"]:
        yield "take key"
    if "unlocked" in info["event_text"]:
        yield "unlock"
    if info["agent_pos"][0] >= 6:
        yield "enter"


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    done = state.setdefault("done", set())
    parts = {name: 0.0 for name in WORTH}
    for name in observed(info):
        if name not in done and done.issuperset(NEEDS[name]):
            done.add(name)
            parts[name] = WORTH[name]
    return reward + sum(parts.values()), state, parts
