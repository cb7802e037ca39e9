GOAL = (6, 6)
PER_TILE = 0.08


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Once the key is found, pay for each new closest approach to the goal."""
    event = info["event_text"]
    dist = sum(abs(a - b) for a, b in zip(info["agent_pos"], GOAL))
    bonus = 0.0

    if event.startswith("picked up"):
        # the second phase is measured from wherever the key was
        state["best"] = dist

    if "best" in state and dist < state["best"]:
        bonus += PER_TILE * (state["best"] - dist)
        state["best"] = dist

    if "unlocked" in event:
        bonus += 0.2

    return reward + bonus, state
