OFFSETS = ((1, 0), (0, 1), (-1, 0), (0, -1))


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    (x, y), (dx, dy) = info["agent_pos"], OFFSETS[info["agent_dir"]]
    front = (x + dx, y + dy)
    bonus = 0.0

    if event.endswith("ball"):
        if event.startswith("picked up"):
            state["ball_from"] = front
        elif front != state["ball_from"]:
            # Putting it straight back doesn't clear the door, so that earns nothing.
            bonus += 0.15
    elif event.endswith("key") and "key" not in state:
        state["key"] = True
        bonus += 0.15
    elif "unlocked" in event:
        bonus += 0.25

    return reward + bonus, state
