STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    # Set up tracking on the first call
    if "doors" not in state:
        state["doors"] = []
        state["history"] = []
        state["closings"] = 0

    event = info.get("event_text", "")
    pos = info.get("agent_pos", None)
    heading = info.get("agent_dir", None)
    step = info.get("step_count", 0)
    max_steps = info.get("max_steps", 120)

    shaped = reward

    # Later doors are harder to reach, so they are worth more
    if "open" in event and pos is not None and heading in range(4):
        door = (pos[0] + STEPS[heading][0], pos[1] + STEPS[heading][1])
        if door not in state["doors"]:
            state["doors"].append(door)
            shaped += 0.04 + 0.02 * len(state["doors"])

    # Closing a door undoes work
    if "closed" in event or "shut" in event:
        state["closings"] += 1
        shaped -= 0.02 / state["closings"]

    # Oscillation between the same few cells
    state["history"] = (state["history"] + [pos])[-10:]
    if len(state["history"]) == 10 and len(set(state["history"])) <= 2:
        shaped -= 0.003

    # Late-game urgency
    if step > max_steps * 0.75:
        shaped -= 0.002

    if terminated and reward > 0:
        shaped += 1.0

    return shaped, state
