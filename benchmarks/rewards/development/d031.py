DIRS = {0: (1, 0), 1: (0, 1), 2: (-1, 0), 3: (0, -1)}


def front(info):
    dx, dy = DIRS[info["agent_dir"]]
    return info["agent_pos"][0] + dx, info["agent_pos"][1] + dy


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    shaped = reward

    if event.endswith("ball"):
        if event.startswith("picked up"):
            state["ball_from"] = front(info)
        elif front(info) != state["ball_from"]:
            # putting it back where it was clears nothing
            shaped += 0.15

    if event.endswith("key") and not state.get("key"):
        state["key"] = True
        shaped += 0.15
    if "unlocked" in event:
        shaped += 0.25

    return shaped, state
