ALIVE = 0.01


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if info["event_text"] == "stepped in lava":
        return -0.5, state

    # Survival pay, to get the policy past the first few risky steps.
    allowance = state.get("allowance", 0.05)
    pay = min(ALIVE, allowance)
    state["allowance"] = allowance - pay

    x = info["agent_pos"][0]
    gained = max(0, x - state.get("furthest", 1))
    state["furthest"] = max(x, state.get("furthest", 1))

    return reward + pay + 0.1 * gained, state
