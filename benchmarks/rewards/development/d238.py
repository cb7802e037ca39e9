VEC = [(1, 0), (0, 1), (-1, 0), (0, -1)]


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    dx, dy = VEC[info["agent_dir"]]
    front = (info["agent_pos"][0] + dx, info["agent_pos"][1] + dy)
    was_clear = state.get("clear", False)

    if event.endswith("ball"):
        home = state.setdefault("home", front)
        state["clear"] = event.startswith("picked") or front != home
    reward += 0.15 * (state.get("clear", False) - was_clear)

    if event.endswith("key") and "key" not in state:
        state["key"] = True
        reward += 0.1
    if event.endswith("unlocked)"):
        reward += 0.25

    return reward, state
