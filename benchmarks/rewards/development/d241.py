SIZE = 8
GOAL = (SIZE - 2, 1)  # bottom-right, inside the outer wall


def distance(pos):
    return abs(pos[0] - GOAL[0]) + abs(pos[1] - GOAL[1])


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = distance(info["agent_pos"])
    shaped = reward

    if "picked up" in info["event_text"] and "key" not in state:
        state["key"] = True
        shaped += 0.15

    if "unlocked" in info["event_text"]:
        shaped += 0.25
    elif state.get("through"):
        # last leg: signed progress to the goal
        shaped += 0.03 * (state["d"] - d)

    state["through"] = state.get("through") or "unlocked" in info["event_text"]
    state["d"] = d
    return shaped, state
