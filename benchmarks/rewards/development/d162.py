GOAL = (6, 6)
FAR = 12


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    x, y = info["agent_pos"]
    distance = abs(GOAL[0] - x) + abs(GOAL[1] - y)
    shaped = reward

    if event.startswith("picked up"):
        # the trip to the goal starts here
        state["best"] = FAR

    if "best" in state and distance < state["best"]:
        shaped += 0.02 * (state["best"] - distance)
        state["best"] = distance

    if "unlocked" in event:
        shaped += 0.25
    return shaped, state
