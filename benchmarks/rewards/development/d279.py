PEAK = 0.06
DECAY = 0.5
FLOOR = 0.03
AHEAD = {0: (1, 0), 1: (0, 1), 2: (-1, 0), 3: (0, -1)}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    # Spread each door's credit over the next steps to smooth the value targets.
    doors = state.setdefault("doors", set())
    trace = state.get("trace", 0.0)
    if trace:
        trace = max(trace * DECAY, FLOOR)

    if info["event_text"].startswith("opened door"):
        dx, dy = AHEAD[info["agent_dir"]]
        door = (info["agent_pos"][0] + dx, info["agent_pos"][1] + dy)
        if door not in doors:
            doors.add(door)
            trace = PEAK

    state["trace"] = trace
    return reward + trace, state
